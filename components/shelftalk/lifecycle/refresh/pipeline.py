"""The order of a refresh: inspect the exports, publish their titles, retrain, and open rounds. It promotes nothing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.data.rows import Table
from shelftalk.inference.cluster import ClusterExecutor
from shelftalk.inference.executors import Executor
from shelftalk.inference.garbage import rare_collections
from shelftalk.inference.processes import on_the_cores
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.rereview import review_changed_champion
from shelftalk.lifecycle.loading.references import best_reference, load_reference
from shelftalk.lifecycle.refresh.files import Files, open_files
from shelftalk.lifecycle.refresh.inspection import hold_or_accept
from shelftalk.lifecycle.refresh.products import sample_of
from shelftalk.lifecycle.refresh.publishing import Inspected, Published, inspect_export, publish_titles
from shelftalk.lifecycle.refresh.report import REPORT, report_heading, report_refusal, write_report
from shelftalk.lifecycle.refresh.retraining import TO_DRAW_FROM, Retraining
from shelftalk.lifecycle.refresh.state import RefreshState
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.registry.tracking import Run
from shelftalk.storage.s3 import Place
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.context import RunContext
from shelftalk.training.outcome import Outcome
from shelftalk.training.runner import Runner


def refresh(
    runner: Runner,
    settings: LifecycleSettings,
    catalog: str | None = None,
    listings: str | None = None,
    output: str | None = None,
    *,
    accept: bool = False,
) -> tuple[str, list[Outcome]]:
    """Gives the report, and the outcomes of any retrainings. `accept` publishes an export that looks broken."""
    context = runner.context
    with _tagging_a_refusal(context.run):
        files = open_files(settings, catalog, listings, output)
    state = RefreshState(context.workspace)
    inspected: list[Inspected] = []
    try:
        with _tagging_a_refusal(context.run), _reporting_a_refusal(context.run, files.folder), rare_collections():
            # All are inspected before any is published.
            for name, export in files.exports.items():
                least_kept = settings.refresh.least_kept
                inspected.append(
                    runner.run(f"inspect {export.path.name}", inspect_export, state, TASKS[name], export, least_kept)
                )
            report = [report_heading(), *_hold_or_accept(context.run, inspected, accept)]
            # A feed is refused if it would be empty. It comes first, so that nothing has been published by then.
            feed_first = sorted(inspected, key=lambda each: not files.outputs[each.task.name].feed)
            published = {each.task.name: _publish(runner, settings, state, each, files) for each in feed_first}
        for each in inspected:
            report += ["", *published[each.task.name].report]
        write_report(files.folder, report)  # now too, as training may take hours

        snapshots = {each.task.table: each.snapshot.path for each in inspected}
        lines, outcomes = _retrain_and_review(runner, settings, state, snapshots, published)
        text = write_report(files.folder, report + lines)
        context.run.log_text(REPORT, text)
        return text, outcomes
    finally:
        RefreshState(context.workspace).prune({each.snapshot.set_aside for each in inspected})


def _hold_or_accept(run: Run, inspected: Sequence[Inspected], accept: bool) -> list[str]:
    accepted = hold_or_accept({each.export.path: each.finding.faults for each in inspected}, accept)
    if not accepted:
        return []
    run.tag("accepted", "; ".join(accepted))
    return ["", *(f"Accepted: {fault}" for fault in accepted)]


def _publish(
    runner: Runner, settings: LifecycleSettings, state: RefreshState, inspected: Inspected, files: Files
) -> Published:
    task = inspected.task
    workspace = runner.context.workspace
    reference = best_reference(task, workspace, ["champion"])
    model = load_reference(task, reference, workspace, settings.own_lexicon(task))
    if task is VOICE:
        model = model.with_max_words(settings.refresh.max_words)
    executing: AbstractContextManager[Executor]
    if workspace.team.dask:
        executing = nullcontext(ClusterExecutor(runner, model))
    else:
        executing = on_the_cores(model, inspected.rows, settings.processes)
    with executing as executor:
        name = f"publish {task.name} titles"
        return runner.run(name, publish_titles, state, inspected, model, executor, files.outputs[task.name])


def _retrain_and_review(
    runner: Runner,
    settings: LifecycleSettings,
    state: RefreshState,
    snapshots: Mapping[Table, Place],
    published: Mapping[str, Published],
) -> tuple[list[str], list[Outcome]]:
    tasks = [task for task in TASKS.values() if task.table in snapshots]
    report: list[str] = []
    outcomes = []
    for task in tasks if settings.refresh.retrain else ():
        retraining = Retraining(runner, settings, state, task, snapshots)
        retraining.run(published.get(task.name))
        report += ["", *retraining.report]
        if retraining.outcome:
            outcomes.append(retraining.outcome)
    for task in tasks:
        size = settings.review[task.name]
        if lines := runner.run(f"check the {task.name} champion", check_champion, task, size, snapshots[task.table]):
            report += ["", *lines]
    return report, outcomes


def check_champion(context: RunContext, task: Task, size: RoundSize, snapshot: Place) -> list[str]:
    todays_rows = partial(sample_of, snapshot, TO_DRAW_FROM)
    return review_changed_champion(Champions(task, context.workspace), size, context.settings.seed, todays_rows)


@contextmanager
def _tagging_a_refusal(run: Run) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        run.tag("not_refreshed", str(error))
        raise


@contextmanager
def _reporting_a_refusal(run: Run, folder: Place) -> Iterator[None]:
    """Under a schedule, nobody sees the command's message."""
    try:
        yield
    except InputError as error:
        run.log_text(REPORT, report_refusal(folder, error))
        raise
