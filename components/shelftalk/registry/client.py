"""A task's registered versions and their aliases, through MLflow's client."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.registry.connection import reading_client
from shelftalk.registry.missing import has_model
from shelftalk.registry.packaging import package
from shelftalk.registry.snapshots import fetch_snapshots, upload_snapshots
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.registry.version import GATE_TAG, MODEL_LABELLED_TAG, PACKAGE_FOLDER, RegisteredModel, Version
from shelftalk.storage.workspace import Workspace
from shelftalk.text.lexicon import Lexicon


class Registry:
    def __init__(self, tracker: Tracker, task: Task) -> None:
        self._tracker = tracker
        self._client = tracker.client
        self._workspace = tracker.workspace
        self._task = task
        self.name = tracker.workspace.team.prefixed(task.model_name)

    def read(self) -> RegisteredModel:
        return _registered_model(self._client, self._workspace, self.name)

    def versions(self) -> list[Version]:
        """The newest first."""
        return _versions(self._client, self._workspace, self.name)

    def aliases(self) -> dict[str, int]:
        return _aliases(self._client, self.name)

    def get(self, number: int | None) -> Version | None:
        return next((version for version in self.versions() if version.number == number), None)

    def find(self, digest: str) -> Version | None:
        return next((version for version in self.versions() if version.digest == digest), None)

    def folder(self, version: Version) -> Path:
        return version.folder(self._workspace)

    def load(self, version: Version) -> Model:
        return version.load(self._workspace)

    def lexicon(self, version: Version) -> Lexicon:
        return version.lexicon(self._workspace)

    def dataset(self, version: Version) -> Dataset:
        """With its snapshots in the store."""
        if version.dataset is None:
            raise InputError(f"{version.name} does not say what it was trained on: register it with `shelftalk train`")
        fetch_snapshots(self._tracker, version.dataset.snapshots())
        return version.dataset

    def register(self, run: Run, saved: Path, system: str, digest: str, dataset: Dataset) -> Version:
        """Once for a digest, even if a worker that was given up on is still at it."""
        with self._workspace.lock("register"):
            return self.find(digest) or self._register(run, saved, system, digest, dataset)

    def _register(self, run: Run, saved: Path, system: str, digest: str, dataset: Dataset) -> Version:
        # The files first, so that no version is ever without them.
        with tempfile.TemporaryDirectory() as scratch:
            package(self._task, saved, Path(scratch, "model"))
            run.files.log_artifacts(str(Path(scratch, "model")), PACKAGE_FOLDER)
        upload_snapshots(self._tracker, dataset.snapshots())
        if not has_model(self._client, self.name):
            self._client.create_registered_model(self.name)
        source = f"{run.files_uri}/{PACKAGE_FOLDER}"
        tags = {"system": system, "digest": digest, "dataset": _dataset_tag(dataset)}
        return _version(self._client.create_model_version(self.name, source, run.id, tags), self._workspace)

    def set_challenger(self, version: int) -> None:
        self._client.set_registered_model_alias(self.name, "challenger", str(version))

    def set_champion(self, version: int | None, review: str) -> None:
        """For the gate alone."""
        if version is not None:
            # The tags first, so that a champion is never seen without them.
            self._client.set_model_version_tag(self.name, str(version), "review", review)
            self._client.set_model_version_tag(self.name, str(version), GATE_TAG, "true")
            self._client.set_registered_model_alias(self.name, "champion", str(version))
        elif "champion" in self.aliases():
            self._client.delete_registered_model_alias(self.name, "champion")
        for other in self.versions():
            if other.chosen_by_gate and other.number != version:
                self._client.delete_model_version_tag(self.name, str(other.number), GATE_TAG)

    def set_model_labelled(self, version: Version, words: str) -> None:
        """The same labels give the same version, so a later file may say more of who wrote them."""
        if words != version.model_labelled:
            self._client.set_model_version_tag(self.name, str(version.number), MODEL_LABELLED_TAG, words)

    def set_latest_dataset(self, version: Version, dataset: Dataset) -> None:
        """The tag `dataset` stays: it says what the version was made from."""
        if version.dataset != dataset:
            upload_snapshots(self._tracker, dataset.snapshots())
            self._client.set_model_version_tag(self.name, str(version.number), "latest_dataset", _dataset_tag(dataset))


def read_registered_model(workspace: Workspace, task: Task) -> RegisteredModel:
    """For a command that records nothing, and so needs no `Tracker`."""
    return _registered_model(reading_client(workspace), workspace, workspace.team.prefixed(task.model_name))


def _registered_model(client: MlflowClient, workspace: Workspace, name: str) -> RegisteredModel:
    # The aliases first: a version and its tags are stored before an alias points to it.
    aliases = _aliases(client, name)
    return RegisteredModel(_versions(client, workspace, name), aliases)


def _aliases(client: MlflowClient, name: str) -> dict[str, int]:
    # A version that comes from a search has no aliases.
    aliases = client.get_registered_model(name).aliases if has_model(client, name) else {}
    return {alias: int(number) for alias, number in aliases.items()}


def _versions(client: MlflowClient, workspace: Workspace, name: str) -> list[Version]:
    versions = [_version(found, workspace) for found in client.search_model_versions(f"name = '{name}'")]
    return sorted(versions, key=lambda version: version.number, reverse=True)


def _version(found: ModelVersion, workspace: Workspace) -> Version:
    return Version.from_tags(int(found.version), found.run_id, found.source, found.tags).located_in(workspace)


def _dataset_tag(dataset: Dataset) -> str:
    """With the snapshots' names alone, which hold wherever the store is."""
    return json.dumps(asdict(dataset.in_folder(Path())))
