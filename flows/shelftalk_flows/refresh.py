"""What the schedule runs: today's exports to titles, and to a retraining if they give a reason."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from prefect import flow, get_run_logger
from prefect import task as prefect_task
from prefect.cache_policies import NO_CACHE

from shelftalk.catalog.read import Source
from shelftalk.catalog.rows import CATALOG
from shelftalk.catalog.snapshot import Snapshot
from shelftalk.errors import InputError
from shelftalk.gate.history import Champions
from shelftalk.gate.rereview import review_changed_champion
from shelftalk.memo import Memo
from shelftalk.progress import tell
from shelftalk.refresh.changes import KINDS, Changes, compare
from shelftalk.refresh.export import Export
from shelftalk.refresh.inspection import Finding, Inspection, hold_or_accept
from shelftalk.refresh.products import sample_of
from shelftalk.refresh.state import Standing, State
from shelftalk.registry.references import best_reference, load_reference
from shelftalk.storage.s3 import Place
from shelftalk.system import Task
from shelftalk.tasks import TASKS
from shelftalk.text.clean import one_line
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.cores import on_the_cores
from shelftalk_flows.exports import REPORT, open_exports, report_heading, report_refusal, write_report
from shelftalk_flows.generate import crew_for
from shelftalk_flows.ingest import ingest
from shelftalk_flows.keys import model_key
from shelftalk_flows.retrain import TO_DRAW_FROM, Retraining
from shelftalk_flows.titles import Written, write_titles
from shelftalk_flows.train import finish


@dataclass(frozen=True)
class Titled:
    model: str  # its name
    key: str
    changes: Changes
    written: Written
    computed: int


@flow(name="refresh")
def refresh_flow(
    catalog: str | None = None,
    listings: str | None = None,
    output: str | None = None,
    setup: Setup = DEFAULT,
    accept: bool = False,
) -> str:
    """Writes titles for the new and changed products, and retrains if there is a reason. It promotes nothing.

    Args:
        accept: Publish an export that was held back, this once.
    """
    with flow_run("refresh", setup) as context:
        with _tagging_a_refusal(context):
            exports, folder = open_exports(context.config, catalog, listings, output)
        state = State(context.workspace)
        snapshots: dict[str, Snapshot] = {}
        try:
            with _tagging_a_refusal(context), _reporting_a_refusal(context, folder):
                # All are judged before any is used.
                findings = {}
                for name, export in exports.items():
                    snapshots[name], findings[name] = _inspect(context, state, name, export)
                faults = {exports[name].path: finding.faults for name, finding in findings.items()}
                report = [report_heading()]
                if accepted := hold_or_accept(faults, accept):
                    report += ["", *(f"Accepted: {fault}" for fault in accepted)]
                    context.parent.tag("accepted", "; ".join(accepted))

                titled = {}
                for name, snapshot in snapshots.items():
                    titled[name] = title(context, name, exports[name], snapshot, folder)
                    report += ["", *_describe(name, exports[name], snapshot, titled[name], state.tasks[name])]
                    _remember(state.tasks[name], snapshot, titled[name], findings[name])
                    state.save()
            write_report(folder, report)  # now too, as training may take hours

            by_table = {TASKS[name].table.name: snapshot.path for name, snapshot in snapshots.items()}
            retrainings = [
                Retraining(context, state, task, by_table[task.table.name], by_table.get(CATALOG.name))
                for task in TASKS.values()
                if context.config.refresh.retrain and task.table.name in by_table
            ]
            for each in retrainings:
                each.run(titled[each.task.name].written if each.task.name in titled else None)
                report += ["", *each.report]
            for task in TASKS.values():
                if task.table.name in by_table:
                    report += _review_if_changed(context, task, by_table[task.table.name])
            text = write_report(folder, report)
            context.parent.log_text(REPORT, text)
            get_run_logger().info("%s", text)
            finish(context, [each.outcome for each in retrainings if each.outcome])
            return text
        finally:
            State(context.workspace).prune({snapshot.set_aside for snapshot in snapshots.values()})


def _review_if_changed(context: Context, task: Task, snapshot: Place) -> list[str]:
    size = getattr(context.config.review, task.name)
    todays_rows = partial(sample_of, snapshot, TO_DRAW_FROM)
    lines = review_changed_champion(Champions(task, context.workspace), size, context.config.seed, todays_rows)
    return ["", *lines] if lines else []


def _inspect(context: Context, state: State, name: str, export: Export) -> tuple[Snapshot, Finding]:
    standing = state.tasks[name]
    inspection = Inspection(TASKS[name], export, standing.reference, state.snapshot(standing.last))
    snapshot = ingest(context, export, state.snapshots)
    return snapshot, inspection.finish(snapshot.path, context.config.refresh.least_kept, datetime.now(UTC).date())


@contextmanager
def _tagging_a_refusal(context: Context) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        context.parent.tag("not_refreshed", str(error))
        raise


@contextmanager
def _reporting_a_refusal(context: Context, folder: Place) -> Iterator[None]:
    """Under a schedule, nobody sees the command's message."""
    try:
        yield
    except InputError as error:
        context.parent.log_text(REPORT, report_refusal(folder, error))
        raise


@prefect_task(cache_policy=NO_CACHE, task_run_name="{name} titles")
def title(context: Context, name: str, source: Source, snapshot: Snapshot, folder: Place) -> Titled:
    task, state, config = TASKS[name], State(context.workspace), context.config
    changes = compare(task, state.snapshot(state.tasks[name].last), snapshot.path)
    reference = best_reference(task, context.workspace, ["champion"])
    model = load_reference(task, reference, context.workspace, config.lexicon(task) if config.own_lists(task) else None)
    tell(f"Writing {name} titles with {model.name}")
    memo = Memo(state.titles(key := model_key(model)))
    count = int(snapshot.metrics["rows"] + snapshot.metrics["set_aside"])
    with on_the_cores(model, count, config.processes) as cores:  # which start only when they are given work
        written = write_titles(model, source, count, folder / f"{name}.csv", memo, crew_for(context, model) or cores)
    memo.drop_unused()
    counts = {kind: changes.counts[kind] for kind in KINDS} | {"computed": memo.added, **written.statuses}
    context.parent.log_metrics({f"{name}_{kind}": value for kind, value in counts.items()})
    context.parent.tag(f"{name}_model", model.name)
    by = model.name if reference == "champion" else f"{model.name}, as there is no champion"
    return Titled(by, key, changes, written, memo.added)


def _remember(standing: Standing, snapshot: Snapshot, titled: Titled, finding: Finding) -> None:
    if standing.model != titled.key:
        standing.fallback = titled.written.fallback_share
    standing.last = snapshot.path.name
    standing.reference = finding.reference
    standing.model = titled.key
    standing.baseline = standing.baseline or standing.last


def _describe(name: str, source: Source, snapshot: Snapshot, titled: Titled, before: Standing) -> list[str]:
    changes, all_again = titled.changes, before.model not in ("", titled.key)
    return [
        f"{name}.csv, from {source.path}",
        f"  Products: {', '.join(f'{changes.counts[kind]:,} {kind}' for kind in KINDS)}",
        *(
            f"    {kind}: {', '.join(one_line(key)[:60] for key in ids)}{', ...' * (changes.counts[kind] > len(ids))}"
            for kind, ids in changes.examples.items()
            if before.last
        ),
        *(f"  Unusable: {count:,} {reason}" for reason, count in snapshot.reasons.items()),
        f"  Model: {titled.model}",
        f"  Titles computed: {titled.computed:,}{' (the model has changed)' * all_again}",
        f"  Output: {titled.written}",
    ]
