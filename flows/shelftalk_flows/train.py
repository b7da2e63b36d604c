"""Ingest, pretrain, train each system, and make the best on validation the challenger."""

from collections.abc import Sequence
from dataclasses import dataclass

from prefect import flow

from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.evaluation.leaderboard import leaderboard, plot
from shelftalk.progress import tell
from shelftalk.registry.versions import Registry
from shelftalk.system import Task
from shelftalk.tasks import get_task
from shelftalk_flows.config import Config
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.ingest import ingest_all
from shelftalk_flows.pretrain import Encoder, pretrain
from shelftalk_flows.systems import Trained, best_judge, train_system


@dataclass(frozen=True)
class Outcome:
    task: str
    systems: list[Trained]
    challenger: Trained


def train_task(
    context: Context,
    task: Task,
    dataset: Dataset,
    descriptions: str | None = None,
    named: Sequence[str] = (),
    catalog: Dataset | None = None,
) -> Outcome:
    """Pretraining reads the file `descriptions`, or else `catalog`, or else `dataset`."""
    names = _trainable(task, dataset, context.config.chosen_systems(task, named), insist=bool(named))
    if (judged := [name for name in names if task.system(name).uses_judge]) and not best_judge(context):
        why = "there is no quality model to pick titles: run `shelftalk train quality` first"
        if named or judged == names:
            raise InputError(f"cannot train {judged[0]}: {why}")
        tell(f"Skipping {' and '.join(judged)}, as {why}")
        names = [name for name in names if name not in judged]
    encoder = Encoder(context.config.encoder, "")
    if any(task.system(name).uses_ebert for name in names):
        encoder = pretrain(context, descriptions, catalog or dataset)
    systems = [train_system(context, task.name, name, dataset, encoder) for name in names]
    # A model that always falls back ties with the baseline, and must not win.
    best = max(systems, key=lambda t: (t.metrics.get(f"val_{task.main_metric}", 0), -t.metrics.get("val_fallback", 0)))
    Registry(context.tracker, task).set_challenger(best.version)
    # A reused system has no child in this run, so the parent says where each one is.
    for trained in systems:
        context.parent.tag(trained.system, trained.run_id)
    context.parent.tag(f"{task.name}_challenger", f"{best.system}:{best.version}")
    for side in ("val", "test"):
        if f"{side}_rows" in best.metrics:
            table = leaderboard(task, {trained.system: trained.metrics for trained in systems}, side)
            context.parent.log_table(f"{task.name}_{side}_leaderboard", table)
            context.parent.log_figure(f"{task.name}_{side}_leaderboard", plot(task, table, side))
    return Outcome(task.name, systems, best)


def _trainable(task: Task, dataset: Dataset, names: list[str], insist: bool) -> list[str]:
    counts = {side: len(task.examples(rows)) for side, rows in dataset.labelled(task.label).items()}
    tell(f"Labelled for {task.name}: {', '.join(f'{count:,} {side}' for side, count in counts.items())}")
    if set(names) <= set(task.untrained) or (counts["train"] and counts["val"]):
        return names
    why = f"training needs rows with a {task.label} on both the train and val sides"
    if insist or not task.untrained:
        raise InputError(f"{why}; there are {counts['train']} and {counts['val']}")
    tell(f"Only {task.untrained[0]} can be registered: {why}")
    return [task.untrained[0]]


@flow(name="train")
def train_flow(
    task: str,
    data: str,
    config: Config,
    val: str | None = None,
    test: str | None = None,
    descriptions: str | None = None,
    systems: Sequence[str] = (),
    workspace: str | None = None,
) -> Outcome:
    with flow_run(f"train {task}", config, workspace) as context:
        dataset = ingest_all(context, get_task(task).table, data, val, test)
        return train_task(context, get_task(task), dataset, descriptions, systems)
