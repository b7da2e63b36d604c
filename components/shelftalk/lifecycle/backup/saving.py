"""Writes a backup while others are at work.

The ratings, the history, the versions and the aliases are read at one moment, under the gate's locks. The files are
copied afterwards with no lock: those of a version never change. If one is deleted meanwhile, the backup starts over.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.lifecycle.backup import layout
from shelftalk.lifecycle.backup.archive import ArchiveWriter, new_archive
from shelftalk.lifecycle.backup.destination import check_destination
from shelftalk.lifecycle.backup.encoders import add_encoder
from shelftalk.lifecycle.backup.layout import Contents
from shelftalk.lifecycle.backup.ratings import dump_tables, highest_version_named
from shelftalk.lifecycle.backup.scratch import scratch_folder
from shelftalk.lifecycle.backup.searches import read_searches
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.database import Reviews, newest_format
from shelftalk.registry.client import Registry
from shelftalk.registry.snapshots import fetch_snapshots
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.transfer.portable import PortableModel, PortableRun, snapshots_of
from shelftalk.registry.transfer.reading import RunWithFiles, StoreReader
from shelftalk.storage.files import atomic_write, fetched
from shelftalk.storage.s3 import MissingError, Place
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS

_TRIES = 3
_RUNS_BETWEEN_REPORTS = 200
_PRUNED = re.compile(r"(?P<model>\S+) .*:(?P<number>\d+)")  # the tag that `prune` leaves on a version's run
_SNAPSHOT_NAME = re.compile(r'"(\w+\.parquet)"')  # in the state of `refresh`, whatever its format


class _ChangedError(Exception):
    """Something that the backup names was deleted before it was copied."""


def save_backup(workspace: Workspace, file: Place) -> Contents:
    check_destination(file, workspace)
    if not workspace.has("mlflow") and not workspace.has("reviews"):  # an empty workspace stays empty
        raise _nothing_in(workspace)
    for _ in range(_TRIES):
        try:
            with atomic_write(file) as draft, new_archive(draft) as archive:
                return _Saving(workspace, archive).save()
        except _ChangedError as error:
            tell(f"Starting over, because {error}")
    raise InputError(f"files in {workspace} keep being deleted, so no backup was written: run the command again")


def _nothing_in(workspace: Workspace) -> InputError:
    return InputError(f"{workspace} has no version, run or rating to back up: is it the workspace that you meant?")


class _Saving:
    def __init__(self, workspace: Workspace, archive: ArchiveWriter) -> None:
        self._workspace = workspace
        self._archive = archive
        self._tracker = Tracker(workspace)
        self._reader = StoreReader(self._tracker)
        self._models: dict[str, PortableModel] = {}  # by task
        self._last_numbers: dict[str, int] = {}  # likewise
        self._runs: list[str] = []

    def save(self) -> Contents:
        self._add_refresh_state()  # before the versions, as it may name one
        rows = self._read_models_and_add_ratings()
        with self._watching_versions():
            self._add_runs()
            self._check_versions_have_files()
            self._add_snapshots()
        if not self._runs and not any(rows.values()):
            raise _nothing_in(self._workspace)
        for number, search in enumerate(read_searches(self._workspace), start=1):
            self._archive.add_record(f"{layout.SEARCHES}/{number}.json", search)
        models = {
            task: model.model_copy(update={"last_number": self._last_numbers[task]})
            for task, model in self._models.items()
        }
        contents = Contents(models=models, runs=self._runs, reviews_format=newest_format(), reviews_rows=rows)
        self._archive.add_record(layout.CONTENTS, contents)
        return contents

    def _read_models_and_add_ratings(self) -> dict[str, int]:
        """Gives each table's count of rows."""
        for task in TASKS.values():
            with Champions(task, self._workspace).locked():
                pass  # which makes the alias and the history agree
        with scratch_folder(self._workspace.root) as tables:
            with self._workspace.lock("champion"), Reviews(self._workspace).transaction() as session:
                rows = dump_tables(session, tables)
                for name, task in TASKS.items():
                    self._models[name] = self._reader.model(Registry(self._tracker, task).name)
                    self._last_numbers[name] = max(self._models[name].last_number, highest_version_named(session, name))
            self._archive.add_folder(layout.REVIEWS, tables)
        return rows

    @contextmanager
    def _watching_versions(self) -> Iterator[None]:
        """A version that is deleted during the block may have made it fail, or have lost some of its files."""
        try:
            yield
        except Exception:
            self._check_versions_are_there()
            raise
        self._check_versions_are_there()

    def _check_versions_are_there(self) -> None:
        for model in self._models.values():
            named = {version.number for version in model.versions}.union(model.aliases.values())
            if gone := named - self._reader.version_numbers(model.name):
                raise _ChangedError(f"version {min(gone)} of {model.name} has been deleted")

    def _add_runs(self) -> None:
        of_versions = {version.run_id for model in self._models.values() for version in model.versions}
        encoders = set()
        for run in self._reader.runs():
            self._add_run(run)
            if run.record.id in of_versions and (key := run.record.params.get("encoder_digest", "")).isalnum():
                encoders.add(key)
        for key in sorted(encoders):
            add_encoder(self._archive, self._workspace, key)

    def _add_run(self, run: RunWithFiles) -> None:
        self._archive.add_record(layout.run_record(run.record.id), run.record)
        with scratch_folder(self._workspace.root) as files:
            run.download(files)
            self._archive.add_folder(layout.run_files(run.record.id), files)
        self._runs.append(run.record.id)
        self._note_version_number(run.record)
        if len(self._runs) % _RUNS_BETWEEN_REPORTS == 0:
            tell(f"  {len(self._runs):,} runs so far")

    def _note_version_number(self, run: PortableRun) -> None:
        """MLflow does not tell of deleted versions, but their runs do. Published titles may name them."""
        pruned = _PRUNED.fullmatch(run.tags.get("pruned", ""))
        scored = run.tags.get("version", "")
        for name, task in TASKS.items():
            numbers = [self._last_numbers[name]]
            if pruned and pruned["model"].endswith(task.model_name):  # under any prefix
                numbers.append(int(pruned["number"]))
            if scored.isdecimal() and run.params.get("system") in task.systems:
                numbers.append(int(scored))
            self._last_numbers[name] = max(numbers)

    def _check_versions_have_files(self) -> None:
        for model in self._models.values():
            for version in model.versions:
                if not self._archive.has(layout.package_description(version.run_id)):
                    raise InputError(
                        f"the files of version {version.number} of {model.name} are gone, so no backup was written: "
                        "put them back, or delete that version in MLflow"
                    )

    def _add_snapshots(self) -> None:
        store = self._workspace.store
        needed = snapshots_of(self._models.values())
        for name in needed:
            with suppress(InputError):  # told below
                fetch_snapshots(self._tracker, [str(self._workspace.snapshots / name)])
        for snapshot in self._workspace.snapshots.rglob("*.parquet"):
            place = str(snapshot).removeprefix(f"{store}/")
            if layout.SNAPSHOT.fullmatch(place):
                self._add_from_store(place)
        for name in needed:
            if not self._archive.has(f"{layout.STORE}/snapshots/{name}"):
                tell(f"The snapshot {name} of a version's data is gone, so the backup does not have it")

    def _add_refresh_state(self) -> None:
        state = self._read_refresh_state()
        if state is None:
            return
        self._archive.add_bytes(f"{layout.STORE}/{layout.REFRESH_STATE}", state)
        for name in set(_SNAPSHOT_NAME.findall(state.decode())):
            is_there = self._add_from_store(f"{layout.REFRESH_SNAPSHOTS}/{name}")
            if not is_there and self._read_refresh_state() != state:
                raise _ChangedError("a refresh has replaced its snapshots")

    def _read_refresh_state(self) -> bytes | None:
        state = self._workspace.store / layout.REFRESH_STATE
        if not state.exists():
            return None
        with fetched(state) as file:
            return file.read_bytes()

    def _add_from_store(self, place: str) -> bool:
        """Whether it was there."""
        try:
            with fetched(self._workspace.store / place) as file:
                self._archive.add_file(f"{layout.STORE}/{place}", file)
        except (FileNotFoundError, MissingError):
            return False
        return True
