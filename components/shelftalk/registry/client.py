"""A task's registered versions and their aliases, through MLflow's client."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion

from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.registry.packaging import package
from shelftalk.registry.tracking import Run, Tracker, reading_client
from shelftalk.registry.version import RegisteredModel, Version
from shelftalk.storage.workspace import Workspace
from shelftalk.text.lexicon import Lexicon


class Registry:
    def __init__(self, tracker: Tracker, task: Task) -> None:
        self._client = tracker.client
        self._workspace = tracker.workspace
        self._task = task
        self.name = task.model_name

    def read(self) -> RegisteredModel:
        return _registered_model(self._client, self.name)

    def versions(self) -> list[Version]:
        """The newest first."""
        return _versions(self._client, self.name)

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

    def register(self, run: Run, saved: Path, system: str, digest: str, dataset: Dataset) -> Version:
        """Once for a digest, even if a worker that was given up on is still at it."""
        with self._workspace.lock("register"):
            return self.find(digest) or self._register(run, saved, system, digest, dataset)

    def _register(self, run: Run, saved: Path, system: str, digest: str, dataset: Dataset) -> Version:
        # The files first, so that no version is ever without them.
        with tempfile.TemporaryDirectory() as scratch:
            package(self._task, saved, Path(scratch, "model"))
            self._client.log_artifacts(run.id, str(Path(scratch, "model")), "model")
        if not _is_registered(self._client, self.name):
            self._client.create_registered_model(self.name)
        source = f"{self._client.get_run(run.id).info.artifact_uri}/model"
        tags = {"system": system, "digest": digest, "dataset": json.dumps(asdict(dataset))}
        return _version(self._client.create_model_version(self.name, source, run.id, tags))

    def set_challenger(self, version: int) -> None:
        self._client.set_registered_model_alias(self.name, "challenger", str(version))

    def set_champion(self, version: int | None, review: str) -> None:
        """For the gate alone."""
        if version is not None:
            # The tag first, so that a provisional champion is never seen without it.
            self._client.set_model_version_tag(self.name, str(version), "review", review)
            self._client.set_registered_model_alias(self.name, "champion", str(version))
        elif "champion" in self.aliases():
            self._client.delete_registered_model_alias(self.name, "champion")

    def set_latest_dataset(self, version: Version, dataset: Dataset) -> None:
        """The tag `dataset` stays: it says what the version was made from."""
        if version.dataset != dataset:
            tag = json.dumps(asdict(dataset))
            self._client.set_model_version_tag(self.name, str(version.number), "latest_dataset", tag)


def read_registered_model(workspace: Workspace, task: Task) -> RegisteredModel:
    """For a command that records nothing, and so needs no `Tracker`."""
    return _registered_model(reading_client(workspace), task.model_name)


def _registered_model(client: MlflowClient, name: str) -> RegisteredModel:
    # The aliases first: a version and its tags are stored before an alias points to it.
    aliases = _aliases(client, name)
    return RegisteredModel(_versions(client, name), aliases)


def _is_registered(client: MlflowClient, name: str) -> bool:
    return bool(client.search_registered_models(f"name = '{name}'"))


def _aliases(client: MlflowClient, name: str) -> dict[str, int]:
    # A version that comes from a search has no aliases.
    aliases = client.get_registered_model(name).aliases if _is_registered(client, name) else {}
    return {alias: int(number) for alias, number in aliases.items()}


def _versions(client: MlflowClient, name: str) -> list[Version]:
    versions = map(_version, client.search_model_versions(f"name = '{name}'"))
    return sorted(versions, key=lambda version: version.number, reverse=True)


def _version(found: ModelVersion) -> Version:
    return Version.from_tags(int(found.version), found.run_id, found.source, found.tags)
