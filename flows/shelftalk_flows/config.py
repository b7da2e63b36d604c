"""All settings in one tree: the components' defaults, then a profile or file, then `--set`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, field_validator

from shelftalk.catalog.settings import FileSettings
from shelftalk.catalog.split import Split
from shelftalk.errors import InputError
from shelftalk.files import check_format
from shelftalk.gate.settings import GateSettings
from shelftalk.nn.settings import Hardware
from shelftalk.pretraining.settings import Pretraining
from shelftalk.refresh.settings import Refresh
from shelftalk.review.settings import Review
from shelftalk.serving.settings import Serving
from shelftalk.settings import Settings, merge, read_yaml, refuse_unknown, unknown
from shelftalk.storage.settings import Team
from shelftalk.system import Task
from shelftalk.tasks import TASKS
from shelftalk.text.lexicon import Lexicon, load_lexicon
from shelftalk.trainable import default_systems
from shelftalk.workspace import Workspace
from shelftalk_flows.services import Ports

FORMAT = 1
PROFILES = {path.stem: path for path in sorted(Path(__file__).with_name("configs").glob("*.yaml"))}
_SYSTEMS = [name for task in TASKS.values() for name in task.systems]


class Config(FileSettings):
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
    synthetic_products: int = Field(default=600, ge=1)  # that get listings when `run` is given no file
    review: Review = Review()
    gate: GateSettings = GateSettings()
    refresh: Refresh = Refresh()
    ports: Ports = Ports()
    team: Team = Field(default_factory=Team)
    serve: Serving = Serving()
    processes: int | None = Field(default=None, ge=1)  # that write titles; one for each core by default
    keep_days: float = Field(default=14, gt=0)  # a stage or checkpoint that nothing uses

    @field_validator("train", "systems")
    @classmethod
    def _known_names(cls, values: dict[str, Any], info: Any) -> dict[str, Any]:
        refuse_unknown(values, TASKS if info.field_name == "train" else _SYSTEMS)
        return values

    def system_settings(self, task: Task, name: str) -> Settings:
        return task.system(name).settings_type.parse(self.systems.get(name, {}), f"systems.{name}")

    def own_lists(self, task: Task) -> dict[str, str]:
        """The user's files that the task reads, by their settings."""
        return {name: file for name in task.word_lists if (file := getattr(self, name))}

    def lexicon(self, task: Task) -> Lexicon:
        return load_lexicon(**self.own_lists(task))

    def chosen_systems(self, task: Task, named: Sequence[str] = ()) -> list[str]:
        """One that another starts from is chosen too, and comes before it."""
        names = named or self.train.get(task.name) or default_systems(task)
        return list(dict.fromkeys(each for name in names for each in (task.system(name).starts_from, name) if each))

    def searched_settings(self, task: Task, name: str) -> list[str]:
        """A setting that the user has given is held fixed."""
        trials = getattr(self.system_settings(task, name), "trials", 0)
        return [key for key in task.system(name).space if trials and key not in self.systems.get(name, {})]

    def searchable(self, task: Task, named: Sequence[str]) -> list[str]:
        names = [name for name in self.chosen_systems(task, named) if self.searched_settings(task, name)]
        if not names or set(named) - set(names):
            idle = next((name for name in named if name not in names), "this profile")
            raise InputError(f"{idle} has nothing to search: forests and BiLSTMs do, unless their `trials` is 0")
        return names


class Setup(Settings):
    """What --config, --set and --workspace give a command."""

    config: str = Field(default="quick", description="quick, cpu, paper, smoke or a file")
    settings: list[str] = Field(default=[], description="each as key=value")
    workspace: str | None = None

    def load(self) -> tuple[Config, Workspace]:
        config = load_config(self.config, self.settings)
        return config, Workspace.at(self.workspace, config.team)

    def flags(self) -> list[str]:
        workspace = [f"--workspace={self.workspace}"] if self.workspace else []
        return [f"--config={self.config}", *(f"--set={each}" for each in self.settings), *workspace]


DEFAULT = Setup()


def load_config(name: str = "quick", assignments: Sequence[str] = ()) -> Config:
    values = _read(name)
    for assignment in assignments:
        values = merge(values, _parse(assignment))
    config = Config.parse(values)
    # A system's settings live beside its code, which imports torch, so those of a bare profile are left to the tests.
    if name not in PROFILES or any(assignment.startswith("systems") for assignment in assignments):
        for task in TASKS.values():
            for system in config.systems.keys() & task.systems.keys():
                config.system_settings(task, system)
    return config


def _read(name: str) -> dict[str, Any]:
    if name not in PROFILES and not Path(name).suffix and not Path(name).is_file():
        raise InputError(unknown("profile", name, PROFILES))
    values = read_yaml(PROFILES.get(name, Path(name)))
    check_format(values.pop("format", 1), FORMAT, name)
    base = values.pop("extends", None)
    if base is not None and str(base) not in PROFILES:
        raise InputError(f"{name}: {unknown('profile to extend', str(base), PROFILES)}")
    return merge(_read(base), values) if base else values


def _parse(assignment: str) -> dict[str, Any]:
    key, equals, text = assignment.partition("=")
    if not equals or not key:
        raise InputError(f"--set takes key=value, not '{assignment}'")
    try:
        # Anything else stays text until its setting gives it a type: a column may be called "no" or "007".
        value: Any = yaml.safe_load(text) if text.startswith(("[", "{")) or text == "null" else text
    except yaml.YAMLError:
        raise InputError(f"--set {key}: '{text}' is not a YAML list or mapping") from None
    first, *inner = key.split(".")
    for part in reversed(inner):
        value = {part: value}
    return {first: value}
