"""Writes records of runs and versions into a store. Every step may be repeated, so a stopped restore can go on.

A restore is a run itself, and all that it writes has that run's id in a tag. That tells its work from anybody else's.
"""

import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param, RunTag
from mlflow.entities import Run as MlflowRun

from shelftalk.registry.missing import has_model
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.registry.transfer.portable import PortableInput, PortableModel, PortableRun, PortableVersion
from shelftalk.registry.transfer.reading import every_page
from shelftalk.registry.transfer.relinking import Relinker
from shelftalk.registry.version import GATE_TAG, PACKAGE_FOLDER

_RESTORED_BY = "restored_by"  # the id of the restore's run
_EARLIER_ID = "earlier_run_id"
_KEY_START = "restore-"
_USER_TAG = "mlflow.user"


class Restore(NamedTuple):
    """One that has been started in a store."""

    run_id: str
    key: str
    finished: bool

    def is_of(self, backup_id: str) -> bool:
        return self.key.startswith(f"{_KEY_START}{backup_id}-")


def find_restores(tracker: Tracker) -> list[Restore]:
    found = []
    for run in _search(tracker, f"tags.key LIKE '{_KEY_START}%'"):
        if _RESTORED_BY not in run.data.tags:  # or it happened in another store
            found.append(Restore(run.info.run_id, run.data.tags["key"], run.info.status == "FINISHED"))
    return found


def start_restore(tracker: Tracker, backup_id: str, unfinished: Restore | None) -> AbstractContextManager[Run]:
    key = unfinished.key if unfinished else f"{_KEY_START}{backup_id}-{uuid.uuid4().hex}"
    return tracker.start("restore", key=key)


def discard_runs_of(tracker: Tracker, restore: Restore) -> None:
    for run in list(_runs_written_by(tracker, restore.run_id)):
        tracker.client.delete_run(run.info.run_id)
    tracker.client.delete_run(restore.run_id)


def restorer_of(tracker: Tracker, name: str) -> str:
    """The id of the restore's run that made a registered model. Empty if none did."""
    return str(tracker.client.get_registered_model(name).tags.get(_RESTORED_BY, ""))


def _runs_written_by(tracker: Tracker, restore_id: str) -> Iterator[MlflowRun]:
    return _search(tracker, f"tags.{_RESTORED_BY} = '{restore_id}'")


def _search(tracker: Tracker, condition: str) -> Iterator[MlflowRun]:
    return every_page(partial(tracker.client.search_runs, [tracker.experiment_id], condition))


class RunWriter:
    """All runs are created before any is filled, because a run's tags may name any other."""

    def __init__(self, tracker: Tracker, restore_id: str) -> None:
        self._tracker = tracker
        self._client = tracker.client
        self._restore_id = restore_id
        self.new_ids: dict[str, str] = {}  # by the old
        self.filled: set[str] = set()  # old ids
        for run in _runs_written_by(tracker, restore_id):
            old_id = run.data.tags[_EARLIER_ID]
            self.new_ids[old_id] = run.info.run_id
            if run.info.status != "RUNNING":
                self.filled.add(old_id)

    def create(self, record: PortableRun) -> None:
        if record.id in self.new_ids:
            return
        tags = self._own_tags(record)
        if _USER_TAG in record.tags:  # MLflow takes a run's owner from it, and only now
            tags[_USER_TAG] = record.tags[_USER_TAG]
        created = self._client.create_run(self._tracker.experiment_id, record.started, tags, record.name)
        self.new_ids[record.id] = created.info.run_id

    def fill(self, record: PortableRun, files: Path, relinker: Relinker) -> None:
        run_id = self.new_ids[record.id]
        if any(files.iterdir()):
            self._tracker.run(run_id).files.log_artifacts(str(files))
        metrics = []
        for name, points in record.metrics.items():
            metrics += [Metric(name, point.value, point.time, point.step) for point in points]
        params = [Param(name, value) for name, value in relinker.values(record.params).items()]
        tags = relinker.values(record.tags) | self._own_tags(record)
        self._client.log_batch(run_id, metrics, params, [RunTag(name, value) for name, value in tags.items()])
        if record.inputs:
            self._client.log_inputs(run_id, [_dataset_input(each, relinker) for each in record.inputs])
        self._client.set_terminated(run_id, record.status, record.ended)  # last, as it says that the run is filled

    def _own_tags(self, record: PortableRun) -> dict[str, str]:
        return {_RESTORED_BY: self._restore_id, _EARLIER_ID: record.id}


def _dataset_input(record: PortableInput, relinker: Relinker) -> DatasetInput:
    source = relinker.value(record.source)
    source_type = record.source_type
    if source != record.source:
        source_type = "s3" if relinker.tracker.workspace.team.bucket else "local"
    tags = [InputTag(name, value) for name, value in record.tags.items()]
    return DatasetInput(Dataset(record.name, record.digest, source_type, source), tags)


class ModelWriter:
    """It builds a model under another name, and then renames it, so that its versions appear all at once."""

    def __init__(self, name: str, record: PortableModel, restore_id: str, relinker: Relinker) -> None:
        self._name = name
        self._draft_name = f"{name}-being-restored"
        self._record = record
        self._restore_id = restore_id
        self._relinker = relinker
        self._tracker = relinker.tracker
        self._client = relinker.tracker.client

    def build(self) -> None:
        if has_model(self._client, self._draft_name):
            self._client.delete_registered_model(self._draft_name)
        if not self._record.last_number or has_model(self._client, self._name):
            return
        tags = self._relinker.values(self._record.tags) | {_RESTORED_BY: self._restore_id}
        description = self._relinker.text(self._record.description)
        self._client.create_registered_model(self._draft_name, tags, description or None)
        versions = {version.number: version for version in self._record.versions}
        for number in range(1, self._record.last_number + 1):
            created = self._add_version(versions[number]) if number in versions else self._skip_number()
            if created != number:
                raise RuntimeError(f"MLflow gave version {number} of {self._name} the number {created}")

    def publish(self) -> None:
        if has_model(self._client, self._draft_name):
            self._client.rename_registered_model(self._draft_name, self._name)

    def set_aliases(self) -> None:
        """All but the champion, which only the gate's history may set. One that is set already stays."""
        for alias, number in self._record.aliases.items():
            if alias != "champion" and alias not in self._client.get_registered_model(self._name).aliases:
                self._client.set_registered_model_alias(self._name, alias, str(number))

    def reset_gate_tags(self, number: int | None) -> None:
        """To what they were. Setting the alias has tagged the version as one that the gate chose."""
        version = next((version for version in self._record.versions if version.number == number), None)
        if version is None:
            return
        for tag in ("review", GATE_TAG):
            if tag in version.tags:
                self._client.set_model_version_tag(self._name, str(version.number), tag, version.tags[tag])
            else:
                self._client.delete_model_version_tag(self._name, str(version.number), tag)

    def _add_version(self, version: PortableVersion) -> int:
        run_id = self._relinker.run_ids[version.run_id]
        tags = self._relinker.values(version.tags)
        description = self._relinker.text(version.description)
        created = self._client.create_model_version(
            self._draft_name, self._source(run_id), run_id, tags, description=description or None
        )
        return int(created.version)

    def _skip_number(self) -> int:
        """MLflow counts versions itself, and never gives a deleted one's number again."""
        created = self._client.create_model_version(self._draft_name, self._source(self._restore_id), self._restore_id)
        self._client.delete_model_version(self._draft_name, created.version)
        return int(created.version)

    def _source(self, run_id: str) -> str:
        return f"{self._tracker.run(run_id).files_uri}/{PACKAGE_FOLDER}"
