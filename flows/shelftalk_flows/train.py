"""Ingest, pretrain, train each system, and make the best on validation the challenger."""

from collections.abc import Sequence
from dataclasses import dataclass

from prefect import flow

from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.progress import tell
from shelftalk.registry.versions import Registry
from shelftalk.system import Task
from shelftalk.tasks import get_task
from shelftalk_flows.config import Config
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.ingest import ingest
from shelftalk_flows.pretrain import Encoder, pretrain
from shelftalk_flows.systems import Trained, train_system


@dataclass(frozen=True)
class Outcome:
    task: str
    systems: list[Trained]
    challenger: Trained


def train_task(
    context: Context, task: Task, dataset: Dataset, descriptions: str | None = None, named: Sequence[str] = ()
) -> Outcome:
    names = _trainable(task, dataset, context.config.chosen_systems(task, named), insist=bool(named))
    encoder = Encoder(context.config.encoder, "")
    if any(task.system(name).uses_ebert for name in names):
        encoder = pretrain(context, descriptions, dataset)
    systems = [train_system(context, task.name, name, dataset, encoder) for name in names]
    # A model that always falls back ties with the baseline, and must not win.
    best = max(systems, key=lambda t: (t.metrics.get(f"val_{task.main_metric}", 0), -t.metrics.get("val_fallback", 0)))
    Registry(context.tracker, task).set_challenger(best.version)
    # A reused system has no child in this run, so the parent says where each one is.
    for trained in systems:
        context.parent.tag(trained.system, trained.run_id)
    context.parent.tag(f"{task.name}_challenger", f"{best.system}:{best.version}")
    return Outcome(task.name, systems, best)


def _trainable(task: Task, dataset: Dataset, names: list[str], insist: bool) -> list[str]:
    counts = {side: len(rows) for side, rows in dataset.labelled(task.label).items()}
    tell(f"Labelled rows: {', '.join(f'{count:,} {side}' for side, count in counts.items())}")
    if names == [task.baseline] or (counts["train"] and counts["val"]):
        return names
    why = f"training needs rows with a {task.label} on both the train and val sides"
    if insist:
        raise InputError(f"{why}; there are {counts['train']} and {counts['val']}")
    tell(f"Only {task.baseline} can be registered: {why}")
    return [task.baseline]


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
        held_out = {side: str(ingest(context, file).path) for side, file in (("val", val), ("test", test)) if file}
        dataset = Dataset(str(ingest(context, data).path), **held_out)
        return train_task(context, get_task(task), dataset, descriptions, systems)
