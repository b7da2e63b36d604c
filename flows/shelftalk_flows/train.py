"""Ingest, pretrain, train each system, and make the best on validation the challenger."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from prefect import flow

from shelftalk.catalog.bundled import Bundled
from shelftalk.catalog.sides import Dataset
from shelftalk.challenger import choose_challenger
from shelftalk.errors import InputError
from shelftalk.evaluation.leaderboard import leaderboard, plot
from shelftalk.gate.comparison import losses
from shelftalk.nn.encoder_files import check_encoder
from shelftalk.progress import tell
from shelftalk.registry.references import find_version
from shelftalk.registry.versions import Registry
from shelftalk.storage.outage import raise_outage
from shelftalk.system import Task
from shelftalk.tasks import TaskName, get_task
from shelftalk.trainable import find_trainable
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.ingest import ingest_all
from shelftalk_flows.pretrain import Encoder, pretrain
from shelftalk_flows.systems import BUNDLED, Trained, begin_system, best_judge


@dataclass(frozen=True)
class Outcome:
    task: str
    systems: list[Trained]
    challenger: Trained | None
    failures: dict[str, Exception]  # by what failed
    validated_on_bundled: bool = False
    losses: list[str] = field(default_factory=list)  # sentences on the versions that beat the challenger


class PartlyFailedError(Exception):
    """Ends a flow as failed, with the results that it got all the same."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.outcomes = outcomes
        self.failures = {name: error for outcome in outcomes for name, error in outcome.failures.items()}
        super().__init__("\n  ".join(f"{name} failed: {error}" for name, error in self.failures.items()))


def finish(context: Context, outcomes: list[Outcome]) -> list[Outcome]:
    if (error := PartlyFailedError(outcomes)).failures:
        context.parent.tag("failed", ", ".join(error.failures))
        raise error from next(iter(error.failures.values()))
    return outcomes


def train_task(
    context: Context,
    task: Task,
    dataset: Dataset,
    descriptions: str | None = None,
    named: Sequence[str] = (),
    catalog: Dataset | None = None,
) -> Outcome:
    """Pretraining reads the file `descriptions`, or else `catalog`, or else `dataset`."""
    chosen = context.config.chosen_systems(task, named)
    trainable = find_trainable(task, dataset.sides(), chosen, context.config.bundled_products, insist=bool(named))
    for note in trainable.notes:
        tell(note)
    if trainable.bundled.val:
        context.parent.tag(f"{task.name}_validated_on", BUNDLED)
    names = trainable.systems
    if (judged := [name for name in names if task.system(name).uses_judge]) and not best_judge(context):
        why = "there is no quality model to pick titles: run `shelftalk train quality` first"
        if named or judged == names:
            raise InputError(f"cannot train {judged[0]}: {why}")
        tell(f"Skipping {' and '.join(judged)}, as {why}")
        names = [name for name in names if name not in judged]
    if any(task.system(name).uses_bert or task.system(name).uses_ebert for name in names):
        check_encoder(context.config.encoder)
    make_ebert = partial(pretrain, context, descriptions, catalog or dataset)
    systems, failures = _train_each(context, task, names, dataset, trainable.bundled, make_ebert)
    if not systems:
        return Outcome(task.name, [], None, failures)
    metrics = {trained.system: trained.metrics for trained in systems}
    winner = choose_challenger(task, metrics)
    best = next(trained for trained in systems if trained.system == winner)
    its_losses = _make_challenger(context, task, best.version)
    # A reused system has no child in this run, so the parent says where each one is.
    for trained in systems:
        context.parent.tag(trained.system, trained.run_id)
    context.parent.tag(f"{task.name}_challenger", f"{best.system}:{best.version}")
    for side in ("val", "test"):
        if f"{side}_rows" in best.metrics:
            table = leaderboard(task, metrics, side)
            context.parent.log_table(f"{task.name}_{side}_leaderboard", table)
            context.parent.log_figure(f"{task.name}_{side}_leaderboard", plot(task, table, side))
    return Outcome(
        task.name, systems, best, failures, validated_on_bundled=bool(trainable.bundled.val), losses=its_losses
    )


def _make_challenger(context: Context, task: Task, number: int) -> list[str]:
    """Returns a sentence for each of the champion and the challenger before it that scores higher."""
    registry = Registry(context.tracker, task)
    earlier = registry.aliases()
    registry.set_challenger(number)
    sentences = losses(task, registry, find_version(task, str(number), registry), earlier)
    if sentences:
        context.parent.tag(f"{task.name}_warning", " ".join(sentences))
    for sentence in sentences:
        tell(sentence)
    return sentences


def _train_each(
    context: Context,
    task: Task,
    names: Sequence[str],
    dataset: Dataset,
    bundled: Bundled,
    make_ebert: Callable[[], Encoder],
) -> tuple[list[Trained], dict[str, Exception]]:
    """A failure costs only the systems that depend on it."""
    begun: dict[str, Callable[[], Trained]] = {}
    done: dict[str, Trained] = {}
    failures: dict[str, Exception] = {}

    @contextmanager
    def attempt(name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise_outage(error, context.config.team)  # the rest would fail too
            tell(f"  {name} failed, and the rest goes on")
            failures[name] = _without_frames(error)

    def begin(name: str) -> None:
        kind = task.system(name)
        if (needed := kind.starts_from or (kind.uses_ebert and "pretraining")) in failures:
            failures[name] = InputError(f"it needs {needed}")
            return
        with attempt(name):
            start = done[kind.starts_from].version if kind.starts_from else None
            begun[name] = begin_system(context, task, name, dataset, bundled, ebert, start)

    ebert = None
    if any(task.system(name).uses_ebert for name in names):
        with attempt("pretraining"):
            ebert = make_ebert()
    # On a cluster these now run side by side. Without one, each runs when it is waited for.
    for name in names:
        if not task.system(name).starts_from:
            begin(name)
    for name in names:
        if task.system(name).starts_from:
            begin(name)
        if name in begun:
            with attempt(name):
                done[name] = begun.pop(name)()
                if context.cluster.address:  # a worker's own progress goes to its log
                    tell(f"{name} is version {done[name].version}")
    return list(done.values()), failures


def _without_frames(error: Exception) -> Exception:
    """A traceback's frames would keep the failed network in memory, and the next one might not fit. Its text stays."""
    error.add_note("".join(traceback.format_exception(error)))
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)


@flow(name="train")
def train_flow(
    task: TaskName,
    data: str,
    val: str | None = None,
    test: str | None = None,
    descriptions: str | None = None,
    systems: Sequence[str] = (),
    setup: Setup = DEFAULT,
) -> Outcome:
    """Trains a task's systems, and registers the best as the challenger."""
    with flow_run(f"train {task}", setup) as context:
        dataset = ingest_all(context, get_task(task).table, data, val, test)
        return finish(context, [train_task(context, get_task(task), dataset, descriptions, systems)])[0]
