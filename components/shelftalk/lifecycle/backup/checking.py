"""Opens a backup and checks all of it, so that a restore never begins with one that it cannot finish."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.backup import layout
from shelftalk.lifecycle.backup.archive import ArchiveReader, DamagedError, open_archive
from shelftalk.lifecycle.backup.encoders import encoder_keys
from shelftalk.lifecycle.backup.layout import Contents, PortableSearch
from shelftalk.lifecycle.backup.ratings import BackedUpRatings, load_ratings
from shelftalk.lifecycle.backup.scratch import scratch_folder
from shelftalk.lifecycle.refresh import state
from shelftalk.lifecycle.review.database import newest_format
from shelftalk.registry.transfer.portable import PortableModel, PortableRun
from shelftalk.storage.files import check_format, fetched
from shelftalk.storage.s3 import Place
from shelftalk.tasks.table import TASKS


class Backup(NamedTuple):
    archive: ArchiveReader
    contents: Contents
    ratings: BackedUpRatings

    def runs(self) -> Iterator[PortableRun]:
        for run_id in self.contents.runs:
            yield self.archive.record(layout.run_record(run_id), PortableRun)

    def searches(self) -> Iterator[PortableSearch]:
        for name in self.archive.names_in(layout.SEARCHES):
            yield self.archive.record(f"{layout.SEARCHES}/{name}", PortableSearch)


@contextmanager
def open_backup(file: Place) -> Iterator[Backup]:
    _check_is_a_file(file)
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(open_archive(stack.enter_context(fetched(file)), str(file)))
            contents = archive.record(layout.CONTENTS, Contents)
            _check_is_not_newer(archive, contents, file)
            scratch = stack.enter_context(scratch_folder(Path(tempfile.gettempdir())))
            ratings = stack.enter_context(load_ratings(archive, contents, scratch / "reviews.db"))
            backup = Backup(archive, contents, ratings)
            _check_parts(backup)
        except DamagedError as error:
            raise InputError(f"{file} is no Shelftalk backup, or is damaged or cut off: {error}") from None
        yield backup


def _check_is_a_file(file: Place) -> None:
    if not isinstance(file, Path):
        return
    if file.is_dir():
        raise InputError(f"{file} is a folder: name the file that `shelftalk backup` wrote")
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    if not os.access(file, os.R_OK):
        raise InputError(f"you may not read {file}: at first, only the user who wrote a backup may")


def _check_is_not_newer(archive: ArchiveReader, contents: Contents, file: Place) -> None:
    check_format(contents.reviews_format, newest_format(), f"the reviews database in {file}")
    if archive.has(name := f"{layout.STORE}/{layout.REFRESH_STATE}"):
        check_format(_read_object(archive, name).get("format"), state.FORMAT, f"the state of `refresh` in {file}")
    for task, model in contents.models.items():
        if task not in TASKS and model.last_number:
            raise InputError(f"{file} has versions for the task '{task}', which this Shelftalk does not: upgrade it")


def _check_parts(backup: Backup) -> None:
    archive = backup.archive
    if [run.id for run in backup.runs()] != backup.contents.runs:
        raise DamagedError("a run lies under another's id")
    list(backup.searches())  # which reads each
    for model in backup.contents.models.values():
        _check_model(model, backup)
    for place in archive.names_in(layout.STORE):
        if place != layout.REFRESH_STATE and not layout.SNAPSHOT.fullmatch(place):
            raise DamagedError(f"{layout.STORE}/{place} is no snapshot")
    for key in encoder_keys(archive):
        _read_object(archive, f"{layout.ENCODERS}/{key}/{layout.STAGE_RESULT}")


def _check_model(model: PortableModel, backup: Backup) -> None:
    numbers = [version.number for version in model.versions]
    if len(set(numbers)) < len(numbers) or max(numbers, default=0) > model.last_number:
        raise DamagedError(f"the numbers of {model.name}'s versions do not fit together")
    for alias, number in model.aliases.items():
        if number not in numbers:
            raise DamagedError(f"it does not have version {number}, the {alias} of {model.name}")
    for version in model.versions:
        has_files = backup.archive.has(layout.package_description(version.run_id))
        if not has_files or version.run_id not in backup.contents.runs:
            raise DamagedError(f"it does not have the files of version {version.number} of {model.name}")


def _read_object(archive: ArchiveReader, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads(archive.read(name)))
    except (TypeError, ValueError):
        raise DamagedError(f"{name} cannot be read") from None
