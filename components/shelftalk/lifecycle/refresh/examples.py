"""The labelled rows of a retraining: today's, and those that the models in use were trained on."""

from collections.abc import Iterable, Mapping, Sequence

from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.data.rows import Row, Rows, source_digest
from shelftalk.data.snapshot import snapshot_rows
from shelftalk.storage.s3 import Place


def labelled_in(snapshot: Place | str, task: Task) -> Rows:
    """With the other listings of their products, which a model reads too."""
    products = {row["product_id"] for row in snapshot_rows(snapshot) if row[task.label]} - {""}
    return [row for row in snapshot_rows(snapshot) if row[task.label] or row["product_id"] in products]


def count_new(task: Task, today: Rows, earlier: Iterable[Dataset], pins: Mapping[str, str]) -> tuple[int, int]:
    """The labels that no earlier dataset has, and how many of those are raters' corrections."""

    def content(item: Row) -> tuple[object, ...]:
        return tuple(item.get(column) for column in (*task.inputs, task.label))

    snapshots = {snapshot for dataset in earlier for snapshot in dataset.snapshots()}
    known = {content(item) for snapshot in snapshots for item in task.examples(labelled_in(snapshot, task))}
    new = {content(item): item for item in task.examples(today) if content(item) not in known}
    return len(new), sum(pins.get(task.unit.source(item)) == item[task.label] for item in new.values()) if pins else 0


def join(task: Task, parts: Sequence[Rows]) -> Rows:
    """Each product from the first part that has it."""

    def product(row: Mapping[str, str]) -> str:
        return row["product_id"] or source_digest([row], task.inputs)

    joined: Rows = []
    for rows in parts:
        products, ids = {product(row) for row in joined}, {row["id"] for row in joined}
        # Two files may give one id to different products. A row without one gets a digest.
        joined += [row | {"id": ""} if row["id"] in ids else row for row in rows if product(row) not in products]
    return joined
