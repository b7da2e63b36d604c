"""Finished work, by a digest of all that it depends on. A team's is in its bucket, with a copy where it is used."""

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

_RESULT, _KEPT = "result.json", "kept"
_DAY = 24 * 3600


class Stage(NamedTuple):
    folder: Path
    result: dict[str, Any]
    reused: bool


@dataclass(frozen=True)
class Stages:
    root: Path
    shared: Place | None = None

    def finished(self, name: str, key: str) -> Stage | None:
        folder, archive = self._places(name, key)
        if not folder.exists() and archive and archive.exists():
            with _new_folder(folder) as draft, fetched(archive) as file:
                shutil.unpack_archive(file, draft, "zip")
        if not folder.exists():
            return None
        os.utime(folder)  # so that it is not pruned
        return Stage(folder, json.loads((folder / _RESULT).read_text()), True)

    def run(self, name: str, key: str, work: Callable[[Path], dict[str, Any]], *, share: bool = False) -> Stage:
        """Run `work` in a new folder, unless it has run before."""
        folder, archive = self._places(name, key)
        if not (stage := (self if share else Stages(self.root)).finished(name, key)):
            with _new_folder(folder) as draft:
                stage = Stage(folder, work(draft), False)
                (draft / _RESULT).write_text(json.dumps(stage.result))
        # Only now, so that an outage does not cost the work. As one object, so that it arrives whole.
        if share and archive and not archive.exists():
            with atomic_write(archive) as draft, ZipFile(draft, "w") as packed:
                for file in folder.rglob("*"):
                    packed.write(file, file.relative_to(folder))
        return stage

    @contextmanager
    def checkpoint(self, name: str, key: str) -> Iterator[Path]:
        """Where a stage keeps its training's state, on this machine. It stays only if the block does not finish."""
        folder = self.root / "checkpoints" / f"{name}-{key}"
        yield folder / "training.safetensors"
        remove(folder)

    def prune(self, days: float) -> None:
        """Those on this machine that nothing has used for so long. A version has its own copy of its files."""
        for folder in (*self.root.glob("stages/*"), *self.root.glob("checkpoints/*")):
            if time.time() - folder.stat().st_mtime > days * _DAY and not (folder / _KEPT).exists():
                remove(folder)

    @staticmethod
    def keep(stage: Path) -> None:
        """For one whose folder a user has been told to use."""
        (stage / _KEPT).touch()

    def _places(self, name: str, key: str) -> tuple[Path, Place | None]:
        return self.root / "stages" / f"{name}-{key}", self.shared and self.shared / "stages" / f"{name}-{key}.zip"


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
