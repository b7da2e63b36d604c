"""All settings in one tree: the components' defaults, then a profile or file, then `--set`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings, merge, read_yaml, unknown
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.serving.api.settings import Serving
from shelftalk.storage.files import check_format
from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk_flows.runtime.services import Ports

FORMAT = 1
PROFILES = {path.stem: path for path in sorted(Path(__file__).with_name("configs").glob("*.yaml"))}


class Config(LifecycleSettings):
    synthetic_products: int = Field(default=600, ge=1)  # that get listings when `run` is given no file
    ports: Ports = Ports()
    team: Team = Field(default_factory=Team)
    serve: Serving = Serving()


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
