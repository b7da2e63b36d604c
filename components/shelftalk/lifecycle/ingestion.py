"""The stage that stores a file as a snapshot, with people's pins as its labels."""

from collections.abc import Iterable

from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data import bundled
from shelftalk.data.dataset import Dataset
from shelftalk.data.read import Source
from shelftalk.data.rows import SAMPLE, Table
from shelftalk.data.snapshot import Snapshot, take_snapshot
from shelftalk.lifecycle.label_file import LabelFile
from shelftalk.lifecycle.loading.references import load_pins
from shelftalk.lifecycle.pinned_labels import add_pins
from shelftalk.lifecycle.review.corrections import with_pins
from shelftalk.storage.s3 import Place
from shelftalk.tasks.table import TASKS
from shelftalk.training.context import RunContext


def ingest_dataset(
    context: RunContext,
    table: Table,
    data: str,
    val: str | None = None,
    test: str | None = None,
    only: Task | None = None,
    labels: str | None = None,
) -> Dataset:
    """To train on, with the pinned products that `data` lacks: those of all the table's tasks, or of `only` one.

    `labels` is a file of that one task's labels, for rows of `data`.
    """

    def store(file: str, label_file: LabelFile | None = None) -> str:
        return str(ingest(context, Source(file, context.settings, table=table), label_file=label_file).path)

    label_file = LabelFile(only, Source(labels, context.settings, table=table)) if only and labels else None
    val_snapshot = store(val) if val else None
    test_snapshot = store(test) if test else None
    dataset = Dataset(store(data, label_file), val_snapshot, test_snapshot)
    for task in [only] if only else _tasks_of(table):
        dataset = add_pins(context, task, dataset)
    return dataset


def ingest(
    context: RunContext, source: Source, folder: Place | None = None, label_file: LabelFile | None = None
) -> Snapshot:
    """Into `folder`, or else among the workspace's snapshots."""
    split = context.settings.split
    with context.child_run(f"ingest {source.path.name}") as run:
        rows: Iterable[dict[str, str]] = source
        if source.path == SAMPLE:
            rows = (row | bundled.MARK for row in rows)
        if label_file:
            rows = label_file.lay_over(rows)
            run.log_settings({"labels": label_file.path})
        corrected: set[str] = set()
        for task in _tasks_of(source.table):
            rows = with_pins(task, rows, load_pins(task, context.workspace), corrected)
        snapshot = take_snapshot(rows, split, folder or context.workspace.snapshots, source.table)
        run.log_settings({"file": source.path, "table": source.table.name})
        run.log_settings({"columns": source.columns, "split": split.model_dump()})
        run.log_data("snapshot", snapshot.path.stem, str(snapshot.path))
        run.log_metrics({**snapshot.metrics, "corrected": len(corrected)})
        if snapshot.model_labelled:
            run.tag("model_labelled", snapshot.model_labelled)
        if snapshot.set_aside:
            run.tag("set_aside", snapshot.set_aside)
    _tell_counts(source, snapshot, len(corrected))
    return snapshot


def _tasks_of(table: Table) -> list[Task]:
    return [task for task in TASKS.values() if task.table == table]


def _tell_counts(source: Source, snapshot: Snapshot, corrected: int) -> None:
    counts = snapshot.metrics
    tell(f"Ingested {source.path.name}: {counts['rows']:,} rows, {counts['labelled']:,} labelled")
    tell(f"  {source.mapping()}")
    if snapshot.model_labelled:
        tell(f"  {snapshot.model_labelled}")
    if corrected:
        tell(f"  {corrected:,} of the labels are pinned titles")
    if snapshot.set_aside:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in snapshot.reasons.items())
        tell(f"  set aside {counts['set_aside']:,} ({reasons}) in {snapshot.set_aside}")
