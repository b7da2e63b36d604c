"""The labelled rows of a retraining: today's, and those that the models in use were trained on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset, with_label
from shelftalk.data.label_source import is_pinned
from shelftalk.data.rows import Row, Rows
from shelftalk.data.snapshot import SnapshotRows
from shelftalk.storage.s3 import Place


class NewLabels(NamedTuple):
    labels: int
    corrections: int  # how many of them are pinned titles


def labelled_in(snapshot: Place | str, task: Task) -> Rows:
    return with_label(SnapshotRows(snapshot), task.label)


def earlier_labels(dataset: Dataset, task: Task) -> Rows:
    """Those that a version was made from, but for its pins: each training takes the pins of its own day."""
    return [row for row in labelled_in(dataset.data, task) if not is_pinned(row, task.label)]


def count_new(task: Task, today: Rows, earlier: Iterable[Dataset], pins: Mapping[str, str]) -> NewLabels:
    """Counts the labels that no earlier dataset has."""

    def content(item: Row) -> tuple[object, ...]:
        return tuple(item.get(column) for column in (*task.inputs, task.label))

    snapshots = {snapshot for dataset in earlier for snapshot in dataset.snapshots()}
    known = {content(item) for snapshot in snapshots for item in task.examples(labelled_in(snapshot, task))}
    new = {content(item): item for item in task.examples(today) if content(item) not in known}
    corrections = [item for item in new.values() if pins and pins.get(task.item_kind.source(item)) == item[task.label]]
    return NewLabels(len(new), len(corrections))


def join(task: Task, parts: Sequence[Rows]) -> Rows:
    """The rows of all parts. A product that is in several parts is taken from the first."""
    joined: Rows = []
    for rows in parts:
        earlier_products = {task.item_kind.product_key(row) for row in joined}
        earlier_ids = {row["id"] for row in joined}
        for row in rows:
            if task.item_kind.product_key(row) not in earlier_products:
                # Two files may give one id to different products. A snapshot gives a new id to a row that has none.
                joined.append(row | {"id": ""} if row["id"] in earlier_ids else row)
    return joined
