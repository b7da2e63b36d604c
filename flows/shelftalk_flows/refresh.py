"""What the schedule runs: today's exports to titles, and to a retraining if they give a reason."""

from dataclasses import dataclass
from datetime import UTC, datetime

from prefect import flow, get_run_logger
from prefect import task as prefect_task
from prefect.cache_policies import NO_CACHE

from shelftalk.catalog.read import Source
from shelftalk.catalog.rows import CATALOG
from shelftalk.catalog.snapshot import Snapshot
from shelftalk.errors import InputError
from shelftalk.files import whole
from shelftalk.memo import Memo
from shelftalk.progress import tell
from shelftalk.refresh.changes import KINDS, Changes, compare, refuse_shrunken
from shelftalk.refresh.state import Standing, State
from shelftalk.registry.references import best_reference, load_reference
from shelftalk.storage.s3 import Place
from shelftalk.tasks import TASKS
from shelftalk.text.clean import one_line
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.cores import on_the_cores
from shelftalk_flows.exports import REPORT, open_exports
from shelftalk_flows.generate import crew_for
from shelftalk_flows.ingest import ingest
from shelftalk_flows.keys import model_key
from shelftalk_flows.retrain import Retraining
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
    catalog: str | None = None, listings: str | None = None, output: str | None = None, setup: Setup = DEFAULT
) -> str:
    """Writes titles for the new and changed products, and retrains if there is a reason. It promotes nothing."""
    with flow_run("refresh", setup) as context:
        sources, folder = open_exports(context.config, catalog, listings, output)
        state = State(context.workspace)
        snapshots: dict[str, Snapshot] = {}
        try:
            # All are checked before any is used.
            snapshots = {name: _accept(context, state, name, source) for name, source in sources.items()}
            report = [f"Refreshed at {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"]
            titled = {}
            for name, snapshot in snapshots.items():
                titled[name] = title(context, name, sources[name], snapshot, folder)
                report += ["", *_describe(name, sources[name], snapshot, titled[name], state.tasks[name])]
                _remember(state.tasks[name], snapshot, titled[name])
                state.save()
            _write_report(folder, report)  # now too, as training may take hours

            by_table = {TASKS[name].table.name: snapshot.path for name, snapshot in snapshots.items()}
            retrainings = [
                Retraining(context, state, task, by_table[task.table.name], by_table.get(CATALOG.name))
                for task in TASKS.values()
                if context.config.refresh.retrain and task.table.name in by_table
            ]
            for each in retrainings:
                each.run(titled[each.task.name].written if each.task.name in titled else None)
                report += ["", *each.report]
            text = _write_report(folder, report)
            context.parent.log_text(REPORT, text)
            get_run_logger().info("%s", text)
            finish(context, [each.outcome for each in retrainings if each.outcome])
            return text
        finally:
            State(context.workspace).prune({snapshot.set_aside for snapshot in snapshots.values()})


def _accept(context: Context, state: State, name: str, source: Source) -> Snapshot:
    try:
        snapshot = ingest(context, source, state.snapshots)
        least = context.config.refresh.least_kept
        refuse_shrunken(source.path, int(snapshot.metrics["rows"]), state.tasks[name].rows, least)
    except InputError as error:
        raise InputError(f"{error}. Nothing was refreshed") from None
    return snapshot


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


def _remember(standing: Standing, snapshot: Snapshot, titled: Titled) -> None:
    if standing.model != titled.key:
        standing.fallback = titled.written.fallback_share
    standing.last, standing.rows, standing.model = snapshot.path.name, int(snapshot.metrics["rows"]), titled.key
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


def _write_report(folder: Place, lines: list[str]) -> str:
    with whole(folder / REPORT) as draft:
        draft.write_text(text := "\n".join(lines) + "\n", encoding="utf-8")
    return text
