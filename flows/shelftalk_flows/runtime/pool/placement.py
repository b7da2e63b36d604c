"""What a worker must be told, so that a run has the settings, files and store of the command that deployed."""

import json
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from shelftalk.common.errors import InputError
from shelftalk.common.settings import merge
from shelftalk.storage.files import atomic_write, digest
from shelftalk.storage.s3 import locate
from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.config import PROFILES, Config, Setup, as_assignments, read_values
from shelftalk_flows.runtime.pool.worker import MARK, STEP, read_mark

STORE_TAG = "shelftalk-store-"  # and then a digest
_DIGITS_IN_A_TAG = 12
_DEFAULTS = "cpu"  # the profile that changes nothing
_REGISTRY_VARIABLES = ("SHELFTALK_MLFLOW", "SHELFTALK_PREFIX")

Step = dict[str, dict[str, Any]]  # a pull step, as Prefect stores it: a function's path, and its arguments


@dataclass(frozen=True)
class Placement:
    workspace: Workspace
    setup: Setup  # for the runs. It names no config file, and no relative path.
    paths: dict[str, Path]  # the settings that name a file or folder, as they were written
    folder: Path | None  # that the runs start in, if they need this machine's files
    mark: str | None  # of a workspace that is the store

    @property
    def store_tag(self) -> str:
        """The same for all deployments that share their ratings and their state of `refresh`."""
        team = self.workspace.team
        if team.database:
            database = urlsplit(team.database)  # without the user, which may differ within a team
            store = digest(database.hostname, database.path, team.bucket)
        else:
            store = digest(str(self.workspace.root), self.mark)
        return STORE_TAG + store[:_DIGITS_IN_A_TAG]

    @property
    def step(self) -> Step:
        # Variables, because a run that is given a `setup` of its own loses all of the deployment's.
        # One that is not set is empty, or the worker's own value would count.
        variables = {f"SHELFTALK_{key.upper()}": value or "" for key, value in self.workspace.team}
        if self.setup.workspace:
            variables["SHELFTALK_WORKSPACE"] = self.setup.workspace
        folder = str(self.folder) if self.folder else None
        return {STEP: {"variables": variables, "folder": folder, "mark": self.mark}}

    def has_registry_of(self, steps: list[Step]) -> bool:
        """Whether the deployment with these steps keeps its models where this one would."""
        ours = self.step[STEP]["variables"]
        theirs: dict[str, str] = next((step[STEP]["variables"] for step in steps if STEP in step), {})
        return all(theirs.get(name) == ours[name] for name in _REGISTRY_VARIABLES)

    def write_mark(self) -> None:
        if self.mark:
            with atomic_write(self.workspace.root / MARK) as draft:
                draft.write_text(f"{self.mark}\n")

    def check_containers(self, pool: str, kind: str) -> None:
        """For a pool whose runs each get a disk of their own, which ends with them."""
        cause = f"the pool {pool} is of type {kind}, so its runs do not have this machine's files"
        if not self.workspace.team.database:
            raise InputError(
                f"{cause}, such as the workspace: set team.database and team.bucket, or use a process pool"
            )
        if "refresh.output" in self.paths:
            raise InputError(f"{cause}, and their titles would be lost: set refresh.output to an s3:// address")
        for key, path in self.paths.items():
            if not path.is_absolute():
                place = "an s3:// address" if key.startswith("refresh.") else "its absolute path in the pool's image"
                raise InputError(f"{cause}, such as {path}: set {key} to {place}")


def place(given: Setup, config: Config, workspace: Workspace) -> Placement:
    """`given` is the command's own setup."""
    paths = _paths(config)
    is_the_store = not workspace.team.database
    needs_this_machine = is_the_store or not all(path.is_absolute() for path in paths.values())
    # A team's workspace is only a cache, so a worker elsewhere may use its own.
    root = str(workspace.root) if needs_this_machine or given.workspace else None
    mark = (read_mark(workspace.root) or uuid.uuid4().hex) if is_the_store else None
    setup = _self_contained(given, config.team, paths, root)
    placement = Placement(workspace, setup, paths, Path.cwd() if needs_this_machine else None, mark)
    if "{{" in json.dumps(placement.step):
        raise InputError("Prefect takes '{{' for a template, so it cannot be in this folder's path or the workspace's")
    return placement


def _paths(config: Config) -> dict[str, Path]:
    named = {
        "refresh.catalog": config.refresh.catalog,
        "refresh.listings": config.refresh.listings,
        "refresh.output": config.refresh.output,
        "words": config.words,
        "terms": config.terms,
        "pronunciations": config.pronunciations,
    }
    # These two may also be names: of a built-in policy, and of a model on the hub.
    if config.policy and (Path(config.policy).suffix or Path(config.policy).is_file()):
        named["policy"] = config.policy
    if config.encoder.startswith((".", "/", "~")) or Path(config.encoder).is_dir():
        named["encoder"] = config.encoder
    return {key: Path(text) for key, text in named.items() if text and isinstance(locate(text), Path)}


def _self_contained(given: Setup, team: Team, paths: dict[str, Path], root: str | None) -> Setup:
    """A config file's settings are copied, since the worker may not have the file."""
    if given.config in PROFILES:
        profile = given.config
        values = read_values(_DEFAULTS, given.settings)
    else:
        profile = _DEFAULTS
        values = read_values(given.config, given.settings)
    absolute = [f"{key}={path.expanduser().absolute()}" for key, path in paths.items()]
    values = merge(values, read_values(_DEFAULTS, absolute))
    values["team"] = team.model_dump()  # with what the variables gave
    return Setup(config=profile, settings=as_assignments(values), workspace=root)
