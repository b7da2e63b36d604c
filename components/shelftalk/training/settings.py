"""The settings that training reads, and which systems they choose."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings, refuse_unknown
from shelftalk.core.task import Task
from shelftalk.data.settings import FileSettings
from shelftalk.data.split import Split
from shelftalk.nn.settings import Hardware
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon, load_lexicon
from shelftalk.training.pretraining.settings import Pretraining


class TrainingSettings(FileSettings):
    seed: int = Field(default=0, ge=0, lt=2**32)
    words: str | None = None  # a file that extends the word lists
    terms: str | None = None  # a file that replaces the lists of sellers' terms
    policy: str | None = None  # a marketplace's rules for titles: google (the default), amazon or a file
    split: Split = Split()
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    hardware: Hardware = Hardware()
    pretraining: Pretraining = Pretraining()
    train: dict[str, list[str]] = {}  # for a task, the systems to train when none is named; all by default
    systems: dict[str, dict[str, Any]] = {}
    bundled_products: int | None = Field(default=None, ge=0)  # the most to learn from; all by default
    refuse_collapsed: bool = True  # a model that writes one title for every product
    folds: int = Field(default=3, ge=2)  # of a search's cross-validation
    keep_days: float = Field(default=14, gt=0)  # a stage or checkpoint that nothing uses

    @field_validator("train", "systems")
    @classmethod
    def _known_names(cls, values: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        systems = [name for task in TASKS.values() for name in task.systems]
        refuse_unknown(values, TASKS if info.field_name == "train" else systems)
        return values

    def system_settings(self, task: Task, name: str) -> Settings:
        return task.system(name).settings_type.parse(self.systems.get(name, {}), f"systems.{name}")

    def own_lists(self, task: Task) -> dict[str, str]:
        """The user's files that the task reads, by their settings."""
        return {name: file for name in task.word_lists if (file := getattr(self, name))}

    def lexicon(self, task: Task) -> Lexicon:
        return load_lexicon(**self.own_lists(task))

    def own_lexicon(self, task: Task) -> Lexicon | None:
        """None if the user has changed none of the task's lists."""
        return self.lexicon(task) if self.own_lists(task) else None

    def chosen_systems(self, task: Task, named: Sequence[str] = ()) -> list[str]:
        """One that another starts from is chosen too, and comes before it."""
        chosen = []
        for name in named or self.train.get(task.name) or default_systems(task):
            if earlier := task.system(name).starts_from:
                chosen.append(earlier)
            chosen.append(name)
        return list(dict.fromkeys(chosen))

    def searched_settings(self, task: Task, name: str) -> list[str]:
        """A setting that the user has given is held fixed."""
        if not getattr(self.system_settings(task, name), "trials", 0):
            return []
        return [key for key in task.system(name).space if key not in self.systems.get(name, {})]

    def searchable(self, task: Task, named: Sequence[str]) -> list[str]:
        names = [name for name in self.chosen_systems(task, named) if self.searched_settings(task, name)]
        if not names or set(named) - set(names):
            idle = next((name for name in named if name not in names), "this profile")
            raise InputError(f"{idle} has nothing to search: forests and BiLSTMs do, unless their `trials` is 0")
        return names


def default_systems(task: Task) -> list[str]:
    """Those that are trained when none is named."""
    return [name for name in task.systems if task.baseline or name not in task.untrained]
