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

_DIGEST_LENGTH = 32  # MLflow takes at most 36 characters
_JSON = json.JSONEncoder(sort_keys=True)  # `json.dumps` would make one for each digest


def digest(*values: Any) -> str:
    """A hash of JSON values."""
    return hashlib.sha256(_JSON.encode(values).encode()).hexdigest()[:_DIGEST_LENGTH]


def digest_files(*paths: Path) -> str:
    """A hash of files and whole folders, which does not depend on where they lie."""
    hashes = []
    for path in paths:
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        for file in files:
            if file.is_file() and "__pycache__" not in file.parts:
                hashes.append((file.relative_to(path).as_posix(), checksum(file)))
    return digest(hashes)


def checksum(file: Path) -> str:
    """Its SHA-256."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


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
    """A hidden path to write to, which is removed after the block. For S3 it is in a temporary folder."""
    if isinstance(folder, S3Path):
        with draft_in(Path(tempfile.gettempdir())) as private:
            private.mkdir(0o700)
            yield private / (folder.name or "draft")
        return
    folder.mkdir(parents=True, exist_ok=True)
    machine = digest(platform.node())[:8]  # a folder may be shared, and a process id means nothing on another machine
    prefix = f".shelftalk-{machine}-"
    _remove_drafts_of_killed_processes(folder, prefix)
    draft = folder / f"{prefix}{os.getpid()}-{uuid.uuid4().hex}.partial"
    try:
        yield draft
    finally:
        remove(draft)


def _remove_drafts_of_killed_processes(folder: Path, prefix: str) -> None:
    for draft in folder.glob(f"{prefix}*.partial*"):
        process_id = draft.name.removeprefix(prefix).partition("-")[0]
        if not psutil.pid_exists(int(process_id)):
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
    # Without fsync, a power cut could leave the new name with none of its content.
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
