"""Which folders an export may take the place of, and how it does so."""

import os
import shutil
from pathlib import Path, PurePosixPath

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.lifecycle.handover.readme import README
from shelftalk.registry.exported import CONTENTS, ExportedModel, is_litter
from shelftalk.storage.files import checksum, draft_in, publish
from shelftalk.storage.s3 import locate


def find_destination(output: str, task: Task) -> Path:
    """The folder that `output` names. If that is a link, the link stays and its target is replaced."""
    named = locate(output)
    if not output or not isinstance(named, Path):
        raise InputError("-o takes a folder on this machine. To put an export on S3, copy the folder there afterwards")
    folder = Path(os.path.realpath(named))
    try:
        _check_place(folder)
        _check_replaceable(folder, task)
    except OSError as error:
        raise cannot_write(folder, error) from None
    return folder


def cannot_write(folder: Path, error: OSError) -> InputError:
    return InputError(f"cannot write the folder {folder}: {error.strerror or error}")


def _check_place(folder: Path) -> None:
    if Path.cwd().is_relative_to(folder):
        raise InputError(f"an export replaces the whole of {folder}, and you are in it: name a new folder")
    if folder.is_mount():  # such as a container's volume, which cannot be renamed
        raise InputError(f"an export replaces the whole of {folder}, which is a mount point: name a folder inside it")
    nearest_existing = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest_existing.is_dir():
        raise InputError(f"cannot write the folder {folder}: {nearest_existing} is a file")


def put_in_place(draft: Path, folder: Path, task: Task) -> None:
    if not folder.exists():
        publish(draft, folder)
        return
    _check_replaceable(folder, task)  # again, as somebody may have saved a file there meanwhile
    shutil.copymode(folder, draft)  # a private folder stays private
    with draft_in(folder.parent) as whole, draft_in(folder.parent) as earlier:
        publish(draft, whole)  # it waits for the disk, which must not happen between the two renames
        try:
            folder.rename(earlier)
            whole.rename(folder)
        finally:
            if earlier.exists() and not folder.exists():
                earlier.rename(folder)


def _check_replaceable(folder: Path, task: Task) -> None:
    """It must be missing, empty, or an export of this task to which nothing was added."""
    if not folder.exists() or all(map(is_litter, folder.iterdir())):
        return
    advice = "name a new or empty folder"
    if not (folder / CONTENTS).is_file():
        raise InputError(f"{folder} holds files that are not an export: {advice}")
    try:
        earlier = ExportedModel.open(folder).contents
    except InputError:
        raise InputError(f"{folder} holds an export that is damaged or from a newer Shelftalk: {advice}") from None
    if earlier.task != task.name:
        raise InputError(f"{folder} holds a {earlier.task} model, and a folder takes only one model: {advice}")

    files = [PurePosixPath(name) for name in (CONTENTS, *earlier.files)]
    own = {*files, *(parent for file in files for parent in file.parents)}
    for path in folder.rglob("*"):
        inside = PurePosixPath(path.relative_to(folder))
        if inside not in own and not is_litter(path):
            raise InputError(f"{folder} holds {inside}, which is no part of the export: move it away, or {advice}")
    if (folder / README).is_file() and checksum(folder / README) != earlier.files.get(README):
        raise InputError(f"{folder / README} was edited after the export: move it away, or {advice}")
