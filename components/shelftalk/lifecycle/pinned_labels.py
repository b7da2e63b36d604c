"""Makes each pin a label of the next training, even if the file that is trained on lacks its product."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import PurePath

from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.data.label_source import LABEL_SOURCE, is_pinned, pinned_source
from shelftalk.data.rows import CATALOG, COLUMNS, Row, Rows
from shelftalk.data.snapshot import read_snapshot, take_snapshot
from shelftalk.data.split import group
from shelftalk.lifecycle.review.correction_check import correction_faults
from shelftalk.lifecycle.review.queries import ReviewQueries
from shelftalk.lifecycle.review.tables import Pin
from shelftalk.training.context import RunContext
from shelftalk.training.evaluation.paired import FEWEST_TO_MEASURE
from shelftalk.training.settings import TrainingSettings


class _Use(StrEnum):
    """What becomes of a pin, in the words that follow a count."""

    IN_THE_DATA = "to train on"
    ADDED = "to train on, for products that the data lacks"
    HELD_OUT = "not trained on, as the product or a variant of it is on the val or test side"
    FORCED = "not added, as the title was forced past the fact check"
    OTHER_LISTINGS = "not added, as the product has other listings today"
    OTHER_GROUPING = "not added, as either the data or the pin has no product_id"
    NO_ROWS = "not added, as an earlier release did not store the product: pin it again"


def add_pins(context: RunContext, task: Task, dataset: Dataset) -> Dataset:
    """The dataset with the task's pins in a new snapshot of its `data`. Its `val` and `test` stay as they are."""
    workspace = context.workspace
    pins = ReviewQueries(workspace, task).pins_with_rows() if workspace.has("reviews") else []
    if not pins:
        return dataset
    data = _PinnedData(task, dataset, pins, context.settings)
    snapshot = take_snapshot(data.rows, context.settings.split, workspace.snapshots, task.table, data.to_train)
    tell(f"Pinned {task.name} titles: {len(pins):,}")
    for use in _Use:
        if data.uses[use]:
            tell(f"  {data.uses[use]:,} {use}")
    earlier_digest = PurePath(dataset.data).stem
    if snapshot.path.stem == earlier_digest:
        return dataset
    with context.child_run(f"ingest {task.name} pins") as run:
        run.log_settings({"without_pins": earlier_digest})
        run.log_data("snapshot", snapshot.path.stem, str(snapshot.path))
        run.log_metrics({**snapshot.metrics, "pins_added": data.uses[_Use.ADDED]})
    return replace(dataset, data=str(snapshot.path))


class _PinnedData:
    def __init__(self, task: Task, dataset: Dataset, pins: Sequence[Pin], settings: TrainingSettings) -> None:
        """`pins` has the newest first."""
        self._task = task
        self._lexicon = settings.lexicon(task)
        self.rows = read_snapshot(dataset.data)
        self.to_train: set[str] = set()  # groups, whatever side the split gives them
        self.uses: Counter[_Use] = Counter()

        groups_by_source = self._label_rows({pin.source_digest: pin.title for pin in pins})
        own_files = [row for path in (dataset.val, dataset.test) if path for row in read_snapshot(path)]
        self._held_out = set(map(group, own_files))
        bundled_can_validate = task.table == CATALOG and settings.bundled_products != 0
        for side in dataset.sides_from_the_split():
            self._hold_out_or_train(side, bundled_can_validate)

        self._ids = {row["id"] for row in self.rows}
        self._product_ids = {row["product_id"] for row in self.rows} - {""}
        self._has_product_ids = bool(self._product_ids)
        for pin in pins:
            if pin.source_digest not in groups_by_source:
                self.uses[self._add(pin)] += 1
            elif groups_by_source[pin.source_digest] in self._held_out:
                self.uses[_Use.HELD_OUT] += 1
            else:
                self.uses[_Use.IN_THE_DATA] += 1

    def _label_rows(self, titles_by_source: dict[str, str]) -> dict[str, str]:
        """Returns the group of each pinned product that the data has."""
        kind = self._task.item_kind
        titles_by_key = {}
        groups_by_source = {}
        for item in self._task.items(self.rows):
            source = kind.source(item)
            if source in titles_by_source:
                titles_by_key[item[kind.key]] = titles_by_source[source]
                groups_by_source[source] = group(kind.rows_read(item)[0])
        for row in self.rows:
            if title := titles_by_key.get(row[kind.key] or row["id"]):
                row.update(self._pinned_cells(row, title))
        return groups_by_source

    def _hold_out_or_train(self, side: str, bundled_can_validate: bool) -> None:
        """A few pins alone would measure nothing on a side, and would keep the bundled products from validating."""
        labels = self._task.table.labels
        labelled = [row for row in self.rows if row["split"] == side and any(row[label] for label in labels)]
        has_only_pins = all(is_pinned(row, self._task.label) for row in labelled)
        if bundled_can_validate and has_only_pins and len(labelled) < FEWEST_TO_MEASURE:
            self.to_train.update(map(group, labelled))
        else:
            self._held_out.update(map(group, labelled))

    def _add(self, pin: Pin) -> _Use:
        """Adds the pin's own rows, unless there is a reason not to."""
        if not pin.rows:
            return _Use.NO_ROWS
        rows: Rows = [dict.fromkeys(COLUMNS, "") | row for row in pin.rows]
        product_id = rows[0]["product_id"]
        if product_id in self._product_ids:
            return _Use.OTHER_LISTINGS
        if group(rows[0]) in self._held_out:
            return _Use.HELD_OUT
        if bool(product_id) != self._has_product_ids:  # among rows that have one, a row with none is rejected
            return _Use.OTHER_GROUPING
        if pin.reason and correction_faults(self._task, pin.title, pin.rows, self._lexicon):
            return _Use.FORCED  # it would teach a model to state what its input does not

        for row in rows:
            # Another product may have the id. A snapshot gives a new id to a row that has none.
            row["id"] = "" if row["id"] in self._ids else row["id"]
            self._ids.add(row["id"])
            self.rows.append(row | self._pinned_cells(row, pin.title))
        if product_id:
            self._product_ids.add(product_id)
        self.to_train.add(group(rows[0]))
        return _Use.ADDED

    def _pinned_cells(self, row: Row, title: str) -> dict[str, str]:
        return {self._task.label: title, LABEL_SOURCE: pinned_source(row)}
