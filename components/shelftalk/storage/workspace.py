"""Where Shelftalk stores things: one folder, or a team's database and bucket with the folder as a cache.

With either, the runs and versions may be on an MLflow server.
"""

import os
import shlex
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Literal, Self

from filelock import FileLock, Timeout

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.storage.s3 import Place, check_one_endpoint, locate
from shelftalk.storage.settings import Team
from shelftalk.storage.stages import Stages

Database = Literal["mlflow", "optuna", "reviews"]
SECONDS_TO_WAIT = 60  # for a SQLite file that another command is writing


@dataclass(frozen=True)
class Workspace:
    root: Path
    team: Team = field(default_factory=Team)

    @classmethod
    def at(cls, folder: str | Path | None = None, team: Team | None = None) -> Self:
        """With no `team`, the environment's."""
        named = locate(folder or os.environ.get("SHELFTALK_WORKSPACE") or ".shelftalk")
        if not isinstance(named, Path):
            raise InputError("the workspace is a folder on this machine: for S3, set team.bucket and team.database")
        root = named.resolve()
        team = team or Team.parse({}, "team")
        nearest_existing = next(place for place in (root, *root.parents) if place.exists())
        if not nearest_existing.is_dir():
            raise InputError(f"the workspace {root} is not a folder")
        if {"?", "%", "#"}.intersection(str(root)):
            raise InputError(f"the workspace's path becomes part of a URI, so it cannot hold ?, % or #: {root}")
        if (team.database or team.bucket or team.dask) and not (team.database and team.bucket):
            raise InputError("a team needs both team.database and team.bucket (SHELFTALK_DATABASE, SHELFTALK_BUCKET)")
        if team.prefix and not team.mlflow:
            raise InputError("team.prefix (SHELFTALK_PREFIX) is for names on a shared server: set team.mlflow too")
        if team.bucket and not team.mlflow:
            check_one_endpoint()
        return cls(root, team)

    def __str__(self) -> str:
        return self.team.database or str(self.root)

    @property
    def store(self) -> Place:
        """For files that must last."""
        return locate(self.team.bucket or self.root)

    @property
    def snapshots(self) -> Place:
        return self.store / "snapshots"

    @property
    def artifacts(self) -> Place:
        """Without an MLflow server."""
        return self.store / "artifacts"

    def files_of_run(self, run_id: str) -> Place:
        """Without an MLflow server."""
        return self.artifacts / run_id / "artifacts"

    @property
    def stages(self) -> Stages:
        return Stages(self.root, self.store if self.team.bucket else None)

    def file(self, database: Database) -> Path:
        """Without a team."""
        return self.root / f"{database}.db"

    def is_remote(self, database: Database) -> bool:
        return bool(self.team.database or (database == "mlflow" and self.team.mlflow))

    def has(self, database: Database) -> bool:
        return self.is_remote(database) or self.file(database).exists()

    def url(self, database: Database) -> str:
        if database == "mlflow" and self.team.mlflow:
            return self.team.mlflow
        if not self.team.database:
            return f"sqlite:///{self.file(database)}"
        from shelftalk.storage import postgres  # only a team waits for SQLAlchemy's import

        return postgres.url_of(self.team.database, database)

    def flag(self) -> str:
        """What a suggested command needs in order to find this workspace."""
        words = [] if self.root == Workspace.at(team=self.team).root else ["--workspace", str(self.root)]
        for key in ("database", "bucket", "mlflow", "prefix"):
            value = getattr(self.team, key)
            if value != getattr(Team(), key):
                words += ["--set", f"team.{key}={value or 'null'}"]
        return f" {shlex.join(words)}".rstrip()

    def lock(self, name: str, *, wait: bool = True) -> AbstractContextManager[None]:
        """Among all who share the store."""
        if not self.team.database:
            return self.lock_folder(name, wait=wait)
        from shelftalk.storage import postgres  # only a team waits for SQLAlchemy's import

        return postgres.lock(self.team.database, name, partial(self._before_waiting, name, wait))

    @contextmanager
    def lock_folder(self, name: str, *, wait: bool = True) -> Iterator[None]:
        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / f"{name}.lock")
        try:
            lock.acquire(timeout=1)
        except Timeout:
            self._before_waiting(name, wait)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _before_waiting(self, name: str, wait: bool) -> None:
        if not wait:
            raise InputError(f"`shelftalk {name}` is already running in the workspace {self}") from None
        tell("Waiting for another command in this workspace")


@cache
def tell_if_mlflow_variable_is_unused(workspace: Workspace) -> None:
    """Once. A variable that was set for another program must not send a catalog to a server."""
    theirs = os.environ.get("MLFLOW_TRACKING_URI", "").rstrip("/")
    if theirs and not workspace.team.mlflow and theirs != workspace.url("mlflow"):
        # Without its value, which may hold a password.
        tell("MLFLOW_TRACKING_URI is not used: to keep runs and models on that server, set SHELFTALK_MLFLOW to it")
