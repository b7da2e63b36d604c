"""The stages that take one export to its titles: inspecting it, and writing them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.snapshot import Snapshot
from shelftalk.inference.executors import Executor
from shelftalk.inference.neighbor_cache import with_neighbor_cache
from shelftalk.inference.output_file import Outputs, Written, write_output
from shelftalk.inference.title_cache import TitleCache, model_key
from shelftalk.lifecycle.current_titles.recording import recording
from shelftalk.lifecycle.ingestion import ingest
from shelftalk.lifecycle.refresh.changes import KINDS, Changes, compare
from shelftalk.lifecycle.refresh.export import Export
from shelftalk.lifecycle.refresh.inspection import Inspection, InspectionResult
from shelftalk.lifecycle.refresh.state import RefreshState, TaskState
from shelftalk.text.clean import one_line
from shelftalk.training.context import RunContext

_LONGEST_ID = 60  # in the report


@dataclass(frozen=True)
class Inspected:
    task: Task
    export: Export
    snapshot: Snapshot
    finding: InspectionResult

    @property
    def rows(self) -> int:
        return int(self.snapshot.metrics["rows"] + self.snapshot.metrics["set_aside"])


@dataclass(frozen=True)
class Published:
    written: Written
    report: list[str]


def inspect_export(
    context: RunContext, state: RefreshState, task: Task, export: Export, least_kept: float
) -> Inspected:
    before = state.tasks[task.name]
    inspection = Inspection(task, export, before.reference, state.snapshot(before.last))
    snapshot = ingest(context, export, state.snapshots)
    finding = inspection.finish(snapshot.path, least_kept, datetime.now(UTC).date())
    return Inspected(task, export, snapshot, finding)


def publish_titles(
    context: RunContext, state: RefreshState, inspected: Inspected, model: Model, executor: Executor, outputs: Outputs
) -> Published:
    """Only the titles that the model has not written before are computed."""
    name = inspected.task.name
    before = state.tasks[name]
    changes = compare(inspected.task, state.snapshot(before.last), inspected.snapshot.path)
    tell(f"Writing {name} titles with {model.name}")
    key = model_key(model)
    cache = TitleCache(state.titles(key))
    assert outputs.table
    with (
        recording(context.workspace, model, "refresh", inspected.export.path, outputs.table) as observer,
        with_neighbor_cache(model, state.titles(key) / "neighbors") as caching_model,
    ):
        written = write_output(caching_model, inspected.export, inspected.rows, outputs, executor, cache, observer)
    cache.drop_unused()

    counts = {kind: changes.counts[kind] for kind in KINDS} | {"computed": cache.added, **written.statuses}
    context.run.log_metrics({f"{name}_{kind}": value for kind, value in counts.items()})
    context.run.tag(f"{name}_model", model.name)
    is_champion = model.version is not None and model.version == context.registry(model.task).aliases().get("champion")
    report = [
        f"{outputs.table.name}, from {inspected.export.path}",
        *_describe_changes(changes, with_ids=bool(before.last)),
        *(f"  Unusable: {count:,} {reason}" for reason, count in inspected.snapshot.reasons.items()),
        f"  Model: {model.name}{'' if is_champion else ', as there is no champion'}",
        f"  Titles computed: {cache.added:,}{'' if before.model in ('', key) else ' (the model has changed)'}",
        f"  Output: {written}",
    ]
    if outputs.feed and written.feed:
        summary, *details = written.feed.lines()
        report += [f"  Feed: {outputs.feed.path.name}, {summary}", *(f"    {line}" for line in details)]
        context.run.log_metrics({"feed_offers": written.feed.offers, "feed_left_out": written.feed.left_out.total()})
    _remember(before, inspected, key, written)
    state.save()
    return Published(written, report)


def _describe_changes(changes: Changes, *, with_ids: bool) -> Iterator[str]:
    yield f"  Products: {', '.join(f'{changes.counts[kind]:,} {kind}' for kind in KINDS)}"
    if not with_ids:
        return
    for kind, ids in changes.examples.items():
        shown = [one_line(key)[:_LONGEST_ID] for key in ids]
        if changes.counts[kind] > len(ids):
            shown.append("...")
        yield f"    {kind}: {', '.join(shown)}"


def _remember(state: TaskState, inspected: Inspected, model: str, written: Written) -> None:
    if state.model != model:
        state.fallback = written.fallback_share
    state.last = inspected.snapshot.path.name
    state.reference = inspected.finding.reference
    state.model = model
    state.baseline = state.baseline or state.last
