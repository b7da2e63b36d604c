"""The cache of finished stages. A stage's key is a digest of all that it depends on.

A team's stages are in its bucket, with a copy on each machine that uses them.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from shelftalk.storage.files import atomic_write, draft_in, fetched, publish, remove
from shelftalk.storage.permissions import follow_umask
from shelftalk.storage.s3 import Place

_RESULT = "result.json"
_KEPT = "kept"  # an empty file that protects its stage from pruning
_SECONDS_PER_DAY = 24 * 3600


class Stage(NamedTuple):
    folder: Path
    result: dict[str, Any]
    reused: bool


@dataclass(frozen=True)
class Stages:
    root: Path
    shared: Place | None = None  # the team's bucket

    def finished(self, name: str, key: str) -> Stage | None:
        """From this machine, or else from the team's bucket."""
        folder = self._folder(name, key)
        archive = self._archive(name, key)
        if not folder.exists() and archive and archive.exists():
            _unpack(archive, folder)
        return _reuse(folder)

    def run(self, name: str, key: str, work: Callable[[Path], dict[str, Any]], *, share: bool = False) -> Stage:
        """Run `work` in a new folder, unless it has run before. Only with `share` does it use the team's bucket."""
        folder = self._folder(name, key)
        stage = self.finished(name, key) if share else _reuse(folder)
        if not stage:
            with _new_folder(folder) as draft:
                stage = Stage(folder, work(draft), reused=False)
                (draft / _RESULT).write_text(json.dumps(stage.result))
        # The upload comes last, so that an outage does not cost the work.
        archive = self._archive(name, key)
        if share and archive and not archive.exists():
            _pack(folder, archive)
        return stage

    @contextmanager
    def checkpoint(self, name: str, key: str) -> Iterator[Path]:
        """Where a stage keeps its training's state, on this machine. It stays only if the block does not finish."""
        folder = self.root / "checkpoints" / f"{name}-{key}"
        yield folder / "training.safetensors"
        remove(folder)

    def prune(self, days: float) -> None:
        """Removes what nothing on this machine has used for `days`. A version has its own copy of its files."""
        for folder in (*self.root.glob("stages/*"), *self.root.glob("checkpoints/*")):
            days_unused = (time.time() - folder.stat().st_mtime) / _SECONDS_PER_DAY
            if days_unused > days and not (folder / _KEPT).exists():
                remove(folder)

    @staticmethod
    def keep(stage: Path) -> None:
        """Protects a stage from pruning, because a user has been told to use its folder."""
        (stage / _KEPT).touch()

    def _folder(self, name: str, key: str) -> Path:
        return self.root / "stages" / f"{name}-{key}"

    def _archive(self, name: str, key: str) -> Place | None:
        return self.shared / "stages" / f"{name}-{key}.zip" if self.shared else None


def _reuse(folder: Path) -> Stage | None:
    if not folder.exists():
        return None
    os.utime(folder)  # so that it is not pruned
    return Stage(folder, json.loads((folder / _RESULT).read_text()), reused=True)


def _pack(folder: Path, archive: Place) -> None:
    """As one object, so that it arrives whole."""
    with atomic_write(archive) as draft, ZipFile(draft, "w") as packed:
        for file in folder.rglob("*"):
            packed.write(file, file.relative_to(folder))


def _unpack(archive: Place, folder: Path) -> None:
    with _new_folder(folder) as draft, fetched(archive) as file:
        shutil.unpack_archive(file, draft, "zip")


@contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    with draft_in(folder.parent) as draft:
        draft.mkdir()
        yield draft
        follow_umask(draft)
        try:
            publish(draft, folder)
        except OSError:
            if not folder.exists():  # or another process has made the same meanwhile
                raise
