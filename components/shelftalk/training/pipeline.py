"""The order of a training's stages: plan, pretrain, search, train, evaluate, and choose the challenger."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shelftalk.common.errors import InputError
from shelftalk.common.futures import Future
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.data.rows import CATALOG, Table
from shelftalk.tasks.table import TASKS
from shelftalk.training.challenger import choose_challenger
from shelftalk.training.context import RunContext
from shelftalk.training.encoders import Encoder
from shelftalk.training.evaluation.stage import evaluate_version
from shelftalk.training.failures import Failures
from shelftalk.training.outcome import Outcome, PartlyFailedError, Trained
from shelftalk.training.plan import TrainingPlan, plan_training
from shelftalk.training.pretraining.stage import pretrain
from shelftalk.training.registering import Registered, train_system
from shelftalk.training.runner import Runner
from shelftalk.training.search.stage import search_if_needed

_PRETRAINING = "pretraining"  # its name among the failures


def train_every_task(runner: Runner, datasets: Mapping[Table, Dataset]) -> list[Outcome]:
    """Those that the datasets allow. All start from the catalog's eBERT, if there is a catalog."""
    outcomes = []
    for task in TASKS.values():
        dataset = datasets.get(task.table)
        if dataset is None:
            continue
        if task.baseline or any(dataset.labelled(task.label).values()):
            outcomes.append(train_task(runner, task, dataset, catalog=datasets.get(CATALOG)))
        else:
            tell(f"Skipping {task.name}: no listing has a '{task.label}' label")
    return outcomes


def train_task(
    runner: Runner,
    task: Task,
    dataset: Dataset,
    named: Sequence[str] = (),
    *,
    descriptions: str | None = None,
    catalog: Dataset | None = None,
) -> Outcome:
    """Pretraining reads the file `descriptions`, or else `catalog`, or else `dataset`."""
    plan = runner.run(f"plan {task.name}", plan_training, task, dataset, named)
    failures = Failures(runner.context.workspace.team)
    ebert = None
    if plan.encoder and any(task.system(name).uses_ebert for name in plan.systems):
        with failures.catching(_PRETRAINING):
            ebert = pretrain(runner, plan.encoder, descriptions, catalog or dataset)
    systems = _train_each(runner, plan, ebert, failures)
    if not systems:
        return Outcome(task.name, [], None, failures.errors)
    outcome = runner.run(f"choose the {task.name} challenger", choose_challenger, plan, systems)
    return replace(outcome, failures=failures.errors)


def raise_failures(context: RunContext, outcomes: Sequence[Outcome]) -> None:
    error = PartlyFailedError(outcomes)
    if error.failures:
        context.run.tag("failed", ", ".join(error.failures))
        raise error from next(iter(error.failures.values()))


def _train_each(runner: Runner, plan: TrainingPlan, ebert: Encoder | None, failures: Failures) -> list[Trained]:
    task = plan.task
    submitted: dict[str, Future[Registered]] = {}
    registered: dict[str, Registered] = {}

    def submit(name: str) -> None:
        kind = task.system(name)
        needed = kind.starts_from or (_PRETRAINING if kind.uses_ebert else None)
        if needed in failures.errors:
            failures.errors[name] = InputError(f"it needs {needed}")
            return
        with failures.catching(name):
            found = search_if_needed(runner, task, name, plan.dataset)
            start = registered[kind.starts_from] if kind.starts_from else None
            encoder = ebert if kind.uses_ebert else None
            submitted[name] = runner.submit(f"train {name}", train_system, plan, name, encoder, found, start)

    # On a cluster these now run side by side. Without one, each runs when its result is asked for.
    for name in plan.systems:
        if not task.system(name).starts_from:
            submit(name)

    systems = []
    for name in plan.systems:
        if task.system(name).starts_from:
            submit(name)
        if name not in submitted:
            continue
        with failures.catching(name):
            registered[name] = submitted.pop(name).result()
            systems.append(runner.submit(f"evaluate {name}", evaluate_version, registered[name]).result())
            if runner.context.workspace.team.dask:  # a worker's own progress goes to its log
                tell(f"{name} is version {systems[-1].version}")
    return systems
