"""The folder that holds everything Shelftalk stores."""

import json
import os
import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from filelock import FileLock, Timeout

from shelftalk.errors import InputError
from shelftalk.files import remove, whole
from shelftalk.progress import tell

_RESULT, _KEPT = "result.json", "kept"
_DAY = 24 * 3600


class Stage(NamedTuple):
    folder: Path
    result: dict[str, Any]
    reused: bool


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def at(cls, folder: str | Path | None = None) -> Self:
        root = Path(folder or os.environ.get("SHELFTALK_WORKSPACE") or ".shelftalk").expanduser().resolve()
        if not next(place for place in (root, *root.parents) if place.exists()).is_dir():
            raise InputError(f"the workspace {root} is not a folder")
        if {"?", "%", "#"}.intersection(str(root)):
            raise InputError(f"the workspace's path becomes part of a URI, so it cannot hold ?, % or #: {root}")
        return cls(root)

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def database(self) -> Path:
        return self.root / "mlflow.db"

    @property
    def tracking_uri(self) -> str:
        return f"sqlite:///{self.database}"

    @property
    def reviews(self) -> Path:
        return self.root / "reviews.db"

    def flag(self) -> str:
        """What a suggested command needs in order to find this workspace."""
        return "" if self == Workspace.at() else f" --workspace {shlex.quote(str(self.root))}"

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / f"{name}.lock")
        try:
            lock.acquire(timeout=1)
        except Timeout:
            if not wait:
                raise InputError(f"`shelftalk {name}` is already running in the workspace {self.root}") from None
            tell("Waiting for another command in this workspace")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def finished(self, name: str, key: str) -> Stage | None:
        folder = self._stage_folder(name, key)
        if not folder.exists():
            return None
        os.utime(folder)  # so that it is not pruned
        return Stage(folder, json.loads((folder / _RESULT).read_text()), True)

    def stage(self, name: str, key: str, work: Callable[[Path], dict[str, Any]]) -> Stage:
        """Run `work` in a new folder, unless it has run before. `key` is a digest of all that it depends on."""
        if stage := self.finished(name, key):
            return stage
        folder = self._stage_folder(name, key)
        with whole(folder) as draft:
            draft.mkdir()
            result = work(draft)
            (draft / _RESULT).write_text(json.dumps(result))
        return Stage(folder, result, False)

    @contextmanager
    def checkpoint(self, name: str, key: str) -> Iterator[Path]:
        """Where a stage keeps its training's state. It stays only if the block does not finish."""
        folder = self.root / "checkpoints" / f"{name}-{key}"
        yield folder / "training.safetensors"
        remove(folder)

    def prune(self, days: float) -> None:
        """Stages and checkpoints that nothing has used for so long. A version has its own copy of its files."""
        for folder in (*self.root.glob("stages/*"), *self.root.glob("checkpoints/*")):
            if time.time() - folder.stat().st_mtime > days * _DAY and not (folder / _KEPT).exists():
                remove(folder)

    @staticmethod
    def keep(stage: Path) -> None:
        """For one whose folder a user has been told to use."""
        (stage / _KEPT).touch()

    def _stage_folder(self, name: str, key: str) -> Path:
        return self.root / "stages" / f"{name}-{key}"
