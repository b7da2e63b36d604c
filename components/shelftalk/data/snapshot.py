"""Snapshots: a file's usable rows as Parquet that never changes, named by a digest of what it holds."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.common.errors import InputError
from shelftalk.data.label_source import LABEL_SOURCE
from shelftalk.data.model_labels import ModelLabels
from shelftalk.data.rows import CATALOG, COLUMNS, Rows, Table, screened
from shelftalk.data.split import SIDES, Split, group
from shelftalk.data.statistics import MEASURED_COLUMNS, listing_statistics, word_statistics
from shelftalk.storage.files import check_format, digest, draft_in, fetched, publish
from shelftalk.storage.s3 import Place, locate

FORMAT = 1
_FORMAT_KEY = b"shelftalk.format"


@dataclass(frozen=True)
class Snapshot:
    path: Place
    set_aside: Place | None  # the unusable rows, if there were any
    reasons: dict[str, int]  # how many rows were set aside for each
    metrics: dict[str, float]
    model_labelled: str = ""  # how many of its labels a model wrote, in words


class _Writer:
    def __init__(self, draft: Path, columns: Sequence[str]) -> None:
        self._draft = draft
        self._schema = pa.schema([(name, "string") for name in columns], {_FORMAT_KEY: str(FORMAT)})
        self._file = pq.ParquetWriter(draft, self._schema)
        self._waiting: Rows = []
        # The sum of the rows' hashes, so that the same rows in another order do not make a new snapshot.
        self._sum = 0

    def add(self, row: dict[str, str]) -> None:
        # An empty label_source is left out: older snapshots lack the column, and the same rows must keep their name.
        hashed = {column: text for column, text in row.items() if text or column != LABEL_SOURCE}
        self._sum += int.from_bytes(hashlib.sha256(json.dumps(hashed).encode()).digest())
        self._waiting.append(row)
        if len(self._waiting) == ROWS_AT_ONCE:
            self._flush()

    def store(self, folder: Place) -> Place:
        self._flush()
        self.close()
        path = folder / f"{digest(FORMAT, self._sum)}.parquet"
        if not path.exists():
            self._draft.chmod(0o444)
            publish(self._draft, path)
        return path

    def close(self) -> None:
        self._file.close()

    def _flush(self) -> None:
        self._file.write_table(pa.Table.from_pylist(self._waiting, self._schema))
        self._waiting.clear()


def take_snapshot(
    items: Iterable[Mapping[str, str]],
    split: Split,
    folder: Place,
    table: Table = CATALOG,
    to_train: Set[str] = frozenset(),
) -> Snapshot:
    """The groups in `to_train` get the train side, whatever the split says."""
    names = ("rows", "set_aside", "labelled", "model_labelled", *(f"{side}_rows" for side in SIDES))
    counts = dict.fromkeys(names, 0)
    written_by = ModelLabels()
    reasons: Counter[str] = Counter()
    first_reason = ""
    with (
        draft_in(folder) as draft,
        draft_in(folder) as aside_draft,
        closing(_Writer(draft, (*table.columns, "split"))) as usable,
        closing(_Writer(aside_draft, (*table.columns, "item", "reason"))) as aside,
    ):
        for number, (row, reason) in enumerate(_distinct(items, table), start=1):
            if reason:
                aside.add({**row, "item": str(number), "reason": reason})
                reasons[reason.partition(":")[0]] += 1
                counts["set_aside"] += 1
                first_reason = first_reason or reason
            else:
                its_group = group(row)
                side = "train" if its_group in to_train else split.side(its_group)
                usable.add({**row, "split": side})
                counts["rows"] += 1
                counts[f"{side}_rows"] += 1
                written_by.add(row, *table.labels)
        if not counts["rows"]:
            example = f"; the first: {first_reason}" if first_reason else ""
            raise InputError(f"the file has no usable row{example}")
        path = usable.store(folder)
        set_aside = aside.store(folder / "set-aside") if reasons else None
    counts |= {"labelled": written_by.labels, "model_labelled": written_by.count}
    measure = word_statistics if table == CATALOG else listing_statistics
    statistics = measure(snapshot_rows(path, MEASURED_COLUMNS))
    return Snapshot(path, set_aside, dict(reasons), {**counts, **statistics}, written_by.in_words("labels"))


def _distinct(items: Iterable[Mapping[str, str]], table: Table) -> Iterator[tuple[dict[str, str], str]]:
    """Screens the items. Equal rows with no id get the same digest for one, so those are rejected or numbered."""
    uses: Counter[str] = Counter()
    for row, reason in screened(items, table):
        if not reason:
            uses[row["id"]] += 1
            if uses[row["id"]] > 1 and table == CATALOG:
                reason = "duplicate: an earlier item is the same"
            elif uses[row["id"]] > 1:  # several sellers may use one title, and how many do is evidence
                row["id"] += f"-{uses[row['id']]}"
        yield row, reason


def snapshot_rows(path: str | Place, columns: Sequence[str] = ()) -> Iterator[dict[str, str]]:
    """Its rows, read a few at a time. Their order is not defined.

    They have every column, unless `columns` names some, which is faster.
    """
    with fetched(locate(path)) as copy, pq.ParquetFile(copy) as file:
        check_format(file.schema_arrow.metadata[_FORMAT_KEY].decode(), FORMAT, path)
        stored = file.schema_arrow.names
        names = list(dict.fromkeys(columns or (*COLUMNS, *stored)))
        for batch in file.iter_batches(ROWS_AT_ONCE, columns=[name for name in names if name in stored]):
            cells = [batch[name].to_pylist() if name in stored else [""] * len(batch) for name in names]
            yield from (dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True))


@dataclass(frozen=True)
class SnapshotRows:
    """For code that loops over rows more than once. Each loop reads the snapshot anew, and holds none of it."""

    path: str | Place

    def __iter__(self) -> Iterator[dict[str, str]]:
        return snapshot_rows(self.path)


def read_snapshot(path: str | Place) -> Rows:
    return sorted(snapshot_rows(path), key=lambda row: row["id"])
