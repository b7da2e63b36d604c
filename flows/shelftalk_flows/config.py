"""All settings in one tree: the components' defaults, then a profile or file, then `--set`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, Field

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


def _path_as_text(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


# Python may pass a Path. As a union with Path, Prefect's form would ask which of the two is meant.
PathText = Annotated[str, BeforeValidator(_path_as_text)]


class Deploy(Settings):
    gate_cron: str | None = "*/10 * * * *"  # when a deployed shop looks for complete rounds; None for never


class Config(LifecycleSettings):
    synthetic_products: int = Field(default=600, ge=1)  # that get listings when `run` is given no file
    ports: Ports = Ports()
    team: Team = Field(default_factory=Team)
    serve: Serving = Serving()
    deploy: Deploy = Deploy()


class Setup(Settings):
    """The settings and the workspace, as --config, --set and --workspace give them."""

    config: PathText = Field(default="quick", description="A profile (quick, cpu, paper or smoke), or a YAML file.")
    settings: list[str] = Field(default=[], description="Changes to it, each as key=value. A later one wins.")
    workspace: PathText | None = Field(
        default=None, description="Shelftalk's folder. By default $SHELFTALK_WORKSPACE, or else ./.shelftalk."
    )

    def load(self) -> tuple[Config, Workspace]:
        config = load_config(self.config, self.settings)
        return config, Workspace.at(self.workspace, config.team)

    def flags(self) -> list[str]:
        workspace = [f"--workspace={self.workspace}"] if self.workspace else []
        return [f"--config={self.config}", *(f"--set={each}" for each in self.settings), *workspace]


DEFAULT = Setup()


def load_config(name: str = "quick", assignments: Sequence[str] = ()) -> Config:
    config = Config.parse(read_values(name, assignments))
    # A system's settings live beside its code, which imports torch, so those of a bare profile are left to the tests.
    if name not in PROFILES or any(assignment.startswith("systems") for assignment in assignments):
        for task in TASKS.values():
            for system in config.systems.keys() & task.systems.keys():
                config.system_settings(task, system)
    return config


def read_values(name: str, assignments: Sequence[str] = ()) -> dict[str, Any]:
    """What a profile or file and the assignments lay over the defaults."""
    values = _read(name)
    for assignment in assignments:
        values = merge(values, _parse(assignment))
    return values


def as_assignments(values: dict[str, Any]) -> list[str]:
    """One for each key at the top, as --set takes them."""
    assignments = []
    for key, value in values.items():
        if isinstance(value, str) and _is_yaml(value):
            raise InputError(f"setting {key}: a deployment cannot hold '{value}', which --set would not read as text")
        assignments.append(f"{key}={_as_text(value)}")
    return assignments


def _as_text(value: object) -> str:
    if isinstance(value, dict | list):
        return yaml.safe_dump(value, default_flow_style=True, allow_unicode=True, width=sys.maxsize).strip()
    return "null" if value is None else str(value)


def _is_yaml(text: str) -> bool:
    """Anything else stays text until its setting gives it a type: a column may be called "no" or "007"."""
    return text.startswith(("[", "{")) or text == "null"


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
        value: Any = yaml.safe_load(text) if _is_yaml(text) else text
    except yaml.YAMLError:
        raise InputError(f"--set {key}: '{text}' is not a YAML list or mapping") from None
    first, *inner = key.split(".")
    for part in reversed(inner):
        value = {part: value}
    return {first: value}
