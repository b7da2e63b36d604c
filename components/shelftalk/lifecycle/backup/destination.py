"""Where a backup may be written."""

import os
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.backup.layout import MANIFEST
from shelftalk.storage.s3 import Place, S3Path
from shelftalk.storage.workspace import Workspace

_FREE_FOLDERS = (".", "backups")  # of a store. Shelftalk keeps no zip archive of its own in them.


def check_destination(file: Place, workspace: Workspace) -> None:
    """Raises if the backup cannot be written there, or would replace something else."""
    for store in (workspace.root, workspace.store):
        inside = _place_in(store, file)
        if inside is not None and (str(inside.parent) not in _FREE_FOLDERS or inside.suffix != ".zip"):
            raise InputError(f"{file} is among the workspace's own files: write the backup outside {store}")
    if isinstance(file, S3Path):
        if not file.key:
            raise InputError(f"{file} is a bucket: name a file in it, such as {file / 'shelftalk.zip'}")
        file.check_bucket()
    else:
        _check_on_disk(file)


def _place_in(store: Place, file: Place) -> PurePosixPath | None:
    """None if the file is outside the store."""
    is_local = isinstance(file, Path)
    path = PurePosixPath(os.path.realpath(str(file)) if is_local else str(file))
    return path.relative_to(str(store)) if path.is_relative_to(str(store)) else None


def _check_on_disk(file: Path) -> None:
    if file.is_dir():
        raise InputError(f"{file} is a folder: name a file in it, such as {file / 'shelftalk.zip'}")
    if file.exists() and not _may_be_replaced(file):
        raise InputError(f"{file} exists and is no backup: choose another name, or delete it")
    nearest_existing = next(place for place in file.absolute().parents if place.exists())
    if not nearest_existing.is_dir():
        raise InputError(f"cannot write {file}: a part of its path is a file")
    if not os.access(nearest_existing, os.W_OK):
        raise InputError(f"cannot write {file}: you may not write in {nearest_existing}")


def _may_be_replaced(file: Path) -> bool:
    if not file.is_file():  # a device or a pipe
        return False
    if not file.stat().st_size:  # as `mktemp` makes it
        return True
    try:
        with ZipFile(file) as packed:
            return MANIFEST in packed.namelist()
    except (BadZipFile, OSError):
        return False
