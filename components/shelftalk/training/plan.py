"""What a task's training will do: which systems, on which data, and from which models."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.bundled import Bundled
from shelftalk.data.dataset import Dataset
from shelftalk.registry.version import Version
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon
from shelftalk.training.context import RunContext
from shelftalk.training.encoders import Encoder, base_encoder
from shelftalk.training.sides import BUNDLED
from shelftalk.training.trainable import find_trainable


@dataclass(frozen=True)
class TrainingPlan:
    """It holds all that a worker cannot look up itself, or that must not change if another worker starts over."""

    task_name: str
    systems: list[str]
    dataset: Dataset
    bundled: Bundled
    lexicon: Lexicon
    encoder: Encoder | None  # before any pretraining; None if no system uses one
    judges: dict[str, Version]  # for each system that is `judged_by` another task

    @property
    def task(self) -> Task:
        return TASKS[self.task_name]


def plan_training(context: RunContext, task: Task, dataset: Dataset, named: Sequence[str] = ()) -> TrainingPlan:
    """A system that cannot be trained is an error if it is `named`, and is otherwise left out."""
    settings = context.settings
    chosen = settings.chosen_systems(task, named)
    trainable = find_trainable(
        task, dataset.sides(), chosen, settings.bundled_products, insist=bool(named), has_val_file=bool(dataset.val)
    )
    for note in trainable.notes:
        tell(note)
    if trainable.bundled.val:
        context.run.tag(f"{task.name}_validated_on", BUNDLED)

    judged = {name: by for name in trainable.systems if (by := task.system(name).judged_by)}
    judges = {name: version for name, by in judged.items() if (version := _best_version(context, TASKS[by]))}
    lacking = [name for name in judged if name not in judges]
    systems = [name for name in trainable.systems if name not in lacking]
    if lacking:
        by = judged[lacking[0]]
        why = f"there is no {by} model to pick titles: run `shelftalk train {by}` first"
        if named or not systems:
            raise InputError(f"cannot train {lacking[0]}: {why}")
        tell(f"Skipping {' and '.join(lacking)}, as {why}")

    uses_ebert = any(task.system(name).uses_ebert for name in systems)
    uses_encoder = uses_ebert or any(task.system(name).uses_bert for name in systems)
    encoder = base_encoder(context, uses_ebert=uses_ebert) if uses_encoder else None
    return TrainingPlan(task.name, systems, dataset, trainable.bundled, settings.lexicon(task), encoder, judges)


def _best_version(context: RunContext, task: Task) -> Version | None:
    registry = context.registry(task)
    aliases = registry.aliases()
    return registry.get(aliases.get("champion", aliases.get("challenger")))
