"""The settings that training reads, and which systems they choose."""

import difflib
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings, merge, refuse_unknown, unknown
from shelftalk.core.plugins import PluginError
from shelftalk.core.task import Task
from shelftalk.data.settings import FileSettings
from shelftalk.data.split import Split
from shelftalk.nn.settings import Hardware
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon, load_lexicon
from shelftalk.training.pretraining.settings import Pretraining

_LIKE_A_TYPO = 0.8  # how alike two names are, from 0 to 1


class TrainingSettings(FileSettings):
    seed: int = Field(default=0, ge=0, lt=2**32)
    words: str | None = None  # a file that extends the word lists
    terms: str | None = None  # a file that replaces the lists of sellers' terms
    policy: str | None = None  # a marketplace's rules for titles: google (the default), amazon or a file
    split: Split = Split()
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    hardware: Hardware = Hardware()
    pretraining: Pretraining = Pretraining()
    train: dict[str, list[str]] = {}  # for a task, the systems to train when none is named; our own by default
    systems: dict[str, dict[str, Any]] = {}
    plugin_profile: Literal["smoke", "quick", "cpu", "paper"] = "cpu"  # which of its `profiles` a plug-in takes
    bundled_products: int | None = Field(default=None, ge=0)  # the most to learn from; all by default
    refuse_collapsed: bool = True  # a model that writes one title for every product
    folds: int = Field(default=3, ge=2)  # of a search's cross-validation
    keep_days: float = Field(default=14, gt=0)  # a stage or checkpoint that nothing uses

    @field_validator("train")
    @classmethod
    def _known_tasks_to_train(cls, train: dict[str, list[str]]) -> dict[str, list[str]]:
        refuse_unknown(train, TASKS)
        return train

    @field_validator("systems")
    @classmethod
    def _no_typos(cls, systems: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Any other unknown name stops only a training: a team's file may name a plug-in that this machine lacks."""
        for name in _unknown_systems(systems, info.data.get("train", {})):
            if difflib.get_close_matches(name, _installed_systems(), cutoff=_LIKE_A_TYPO):
                raise ValueError(_why_unknown(name))
        return systems

    def system_settings(self, task: Task, name: str) -> Settings:
        settings = task.system(name).settings_type.parse(self._given(task, name), f"systems.{name}")
        if plugin := task.plugin(name):
            plugin.check_settings(settings)
        return settings

    def _given(self, task: Task, name: str) -> dict[str, Any]:
        """What the profile and the user set for a system."""
        return merge(task.system(name).profiles.get(self.plugin_profile, {}), self.systems.get(name, {}))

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
        for name in _unknown_systems(self.systems, self.train):
            raise InputError(f"setting systems: {_why_unknown(name)}")
        chosen = []
        for name in named or self.train.get(task.name) or default_systems(task):
            _check_for_a_clash(task, name)
            if earlier := task.system(name).starts_from:
                chosen.append(earlier)
            chosen.append(name)
        return list(dict.fromkeys(chosen))

    def searched_settings(self, task: Task, name: str) -> list[str]:
        """A setting that the user has given is held fixed."""
        if not getattr(self.system_settings(task, name), "trials", 0):
            return []
        return [key for key in task.system(name).space if key not in self._given(task, name)]

    def searchable(self, task: Task, named: Sequence[str]) -> list[str]:
        names = [name for name in self.chosen_systems(task, named) if self.searched_settings(task, name)]
        if not names or set(named) - set(names):
            idle = next((name for name in named if name not in names), "this profile")
            raise InputError(f"{idle} has nothing to search: forests and BiLSTMs do, unless their `trials` is 0")
        return names


def default_systems(task: Task) -> list[str]:
    """Those that are trained when none is named. Installing a plug-in does not add it to them."""
    return [name for name in task.systems if task.baseline or name not in task.untrained]


def _installed_systems() -> list[str]:
    return [name for task in TASKS.values() for name in task.system_names()]


def _unknown_systems(names: Collection[str], train: Mapping[str, list[str]]) -> list[str]:
    """A name under `train` is no typo that could go unnoticed, as that task's training stops at it."""
    ours = {name for task in TASKS.values() for name in task.systems}
    to_train = {name for listed in train.values() for name in listed}
    others = set(names) - ours - to_train
    # Looking for plug-ins takes time, and most settings name none.
    return sorted(others.difference(_installed_systems())) if others else []


def _why_unknown(name: str) -> str:
    advice = "If it is a plug-in, install its package, or list it under train.TASK to do without it here"
    return f"{unknown('key', name, _installed_systems())}. {advice}"


def _check_for_a_clash(task: Task, name: str) -> None:
    """Our own names are taken in every task, because `systems.NAME` does not say the task."""
    for plugin in task.plugins(name):
        if name in task.systems:
            warnings.warn(f"{plugin} is not used, as Shelftalk has a system of that name: rename it", stacklevel=1)
        elif owner := next((other for other in TASKS.values() if name in other.systems), None):
            raise PluginError(f"{plugin} needs another name: Shelftalk has a {owner.name} system named {name}")
