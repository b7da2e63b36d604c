"""Digests, and writing that either happens whole or not at all."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from shelftalk.errors import InputError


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


def code_version(*parts: str) -> str:
    """Of these files and folders of the library, so that a result is not reused after its code has changed."""
    return digest_files(*(Path(__file__).parent / part for part in parts))


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A place to write a file or folder, which becomes `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def check_format(found: object, supported: int, what: object) -> None:
    if str(found) != str(supported):
        raise InputError(f"{what} has format {found}, and this Shelftalk reads format {supported}: upgrade it")
