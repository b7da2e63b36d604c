"""Digests, and writing that either happens whole or not at all, on a disk or on S3."""

import hashlib
import json
import os
import platform
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from shelftalk.common.errors import InputError
from shelftalk.storage.s3 import Place, S3Path


def digest(*values: Any) -> str:
    """Of JSON values. 32 characters, because MLflow takes at most 36."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def digest_files(*paths: Path) -> str:
    """Of files and whole folders, wherever they lie."""
    found = []
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and "__pycache__" not in file.parts:
                with file.open("rb") as stream:
                    found.append((file.relative_to(path).as_posix(), hashlib.file_digest(stream, "sha256").hexdigest()))
    return digest(found)


@contextmanager
def atomic_write(path: Place) -> Iterator[Path]:
    """A place to write a file or folder, which becomes `path` only if the block finishes."""
    if isinstance(path, Path) and path.is_symlink():
        path = Path(os.path.realpath(path))  # the link stays, and what it points to is replaced
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(f"cannot write through a link to {path}, which is a device or a pipe")
    with draft_in(path if isinstance(path, S3Path) else path.parent) as draft:
        yield draft
        publish(draft, path)


@contextmanager
def draft_in(folder: Place) -> Iterator[Path]:
    """A hidden name that is gone after the block. What a killed process left under such a name goes now."""
    if isinstance(folder, S3Path):
        with draft_in(Path(tempfile.gettempdir())) as private:
            private.mkdir(0o700)
            yield private / (folder.name or "draft")
        return
    folder.mkdir(parents=True, exist_ok=True)
    prefix = f".shelftalk-{digest(platform.node())[:8]}-"
    for left in folder.glob(f"{prefix}*.partial*"):
        if not psutil.pid_exists(int(left.name.split("-")[2])):
            remove(left)
    draft = folder / f"{prefix}{os.getpid()}-{uuid.uuid4().hex}.partial"
    try:
        yield draft
    finally:
        remove(draft)


@contextmanager
def fetched(path: Place) -> Iterator[Path]:
    """The file on this machine, for the length of the block."""
    if isinstance(path, Path):
        yield path
        return
    with draft_in(path) as copy:
        path.download(copy)
        yield copy


def publish(draft: Path, path: Place) -> None:
    if isinstance(path, S3Path):
        path.upload(draft)
        return
    # Or a power cut could leave the new name with none of its content.
    for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
        with file.open("rb") as stream:
            os.fsync(stream)
    path.parent.mkdir(exist_ok=True)
    draft.replace(path)


def remove(path: Place) -> None:
    if isinstance(path, S3Path):
        path.unlink()
    elif path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def check_format(found: object, newest: int, what: object) -> None:
    """Every format since the first stays readable."""
    if str(found) not in map(str, range(1, newest + 1)):
        raise InputError(f"{what} has format {found}, and this Shelftalk reads up to format {newest}: upgrade it")
