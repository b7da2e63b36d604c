"""The places where a version or a snapshot takes up space."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sqlalchemy import inspect

from shelftalk.registry import snapshots
from shelftalk.registry.removal.files import RunFiles
from shelftalk.registry.removal.journal import Removal
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.version import PACKAGE_FOLDER
from shelftalk.storage import postgres
from shelftalk.storage.files import digest, draft_in, remove
from shelftalk.storage.s3 import Place
from shelftalk.storage.s3_client import client_for
from shelftalk.storage.workspace import Workspace


class Copy(Protocol):
    """It may be missing, and then has the size 0."""

    def size(self) -> int: ...

    def delete(self) -> None: ...


@dataclass(frozen=True)
class _Stages:
    folder: Path
    names: tuple[str, ...]

    def size(self) -> int:
        return sum(file.stat().st_size for stage in self._found() for file in stage.rglob("*") if file.is_file())

    def delete(self) -> None:
        # Out of sight first, because a stage that exists counts as complete. A killed prune's draft goes here too.
        with draft_in(self.folder) as hidden:
            hidden.mkdir()
            for stage in self._found():
                stage.rename(hidden / stage.name)

    def _found(self) -> list[Path]:
        return [stage for stage in self.folder.glob("*") if stage.name in self.names]


@dataclass(frozen=True)
class _Snapshot:
    file: Place

    def size(self) -> int:
        if not self.file.exists():
            return 0
        if isinstance(self.file, Path):
            return self.file.stat().st_size
        with client_for(str(self.file)) as client:
            return client.head_object(Bucket=self.file.bucket, Key=self.file.key)["ContentLength"]

    def delete(self) -> None:
        remove(self.file)


def package_of(tracker: Tracker, removal: Removal) -> RunFiles:
    """The run's metrics, tables and charts lie beside it, and stay."""
    return RunFiles(tracker.run(removal.run_id), PACKAGE_FOLDER)


def copies_of_version(tracker: Tracker, removal: Removal) -> list[Copy]:
    """Its package, and what training or downloading it has left on this machine."""
    package = package_of(tracker, removal)
    names = (f"{removal.system}-{removal.digest}", f"version-{digest(str(package))}")
    return [package, _Stages(tracker.workspace.root / "stages", names)]


def copies_of_snapshot(tracker: Tracker, name: str) -> list[Copy]:
    workspace = tracker.workspace
    copies: list[Copy] = []
    if workspace.team.mlflow:
        copies += [RunFiles(run, name) for run in tracker.runs_with_key(snapshots.KEY)]
    if not _has_a_second_registry(workspace):
        copies.append(_Snapshot(workspace.snapshots / name))
    return copies


def _has_a_second_registry(workspace: Workspace) -> bool:
    """A store that was used before it was given a server. Its own versions may need the same snapshots."""
    team = workspace.team
    if not team.mlflow:
        return False
    if not team.database:
        return workspace.file("mlflow").exists()
    with postgres.connect(team.database) as connection:
        return inspect(connection).has_table("model_versions", schema="mlflow")
