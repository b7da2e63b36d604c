"""A task's registered versions and their aliases, through MLflow's client."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from mlflow.entities.model_registry import ModelVersion

from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.registry.lookup import Lookup, Version
from shelftalk.registry.packaging import package
from shelftalk.registry.tracking import Run, Tracker


class Registry(Lookup):
    def __init__(self, tracker: Tracker, task: Task) -> None:
        super().__init__(tracker.workspace, task)
        self._client = tracker.client

    def versions(self) -> list[Version]:
        found = self._client.search_model_versions(f"name = '{self._name}'")
        return sorted(map(_version, found), key=lambda version: -version.number)

    def aliases(self) -> dict[str, int]:
        # A version that comes from a search has no aliases.
        models = self._client.search_registered_models(f"name = '{self._name}'")
        aliases = self._client.get_registered_model(self._name).aliases if models else {}
        return {alias: int(number) for alias, number in aliases.items()}

    def register(self, run: Run, saved: Path, system: str, digest: str, dataset: Dataset) -> Version:
        """Once for a digest, even if a worker that was given up on is still at it."""
        with self._workspace.lock("register"):
            return self.find(digest) or self._register(run, saved, system, digest, dataset)

    def _register(self, run: Run, saved: Path, system: str, digest: str, dataset: Dataset) -> Version:
        # The files first, so that no version is ever without them.
        with tempfile.TemporaryDirectory() as scratch:
            package(self._task, saved, Path(scratch, "model"))
            self._client.log_artifacts(run.id, str(Path(scratch, "model")), "model")
        if not self._client.search_registered_models(f"name = '{self._name}'"):
            self._client.create_registered_model(self._name)
        source = f"{self._client.get_run(run.id).info.artifact_uri}/model"
        tags = {"system": system, "digest": digest, "dataset": json.dumps(asdict(dataset))}
        return _version(self._client.create_model_version(self._name, source, run.id, tags))

    def set_challenger(self, version: int) -> None:
        self._client.set_registered_model_alias(self._name, "challenger", str(version))

    def set_champion(self, version: int | None, review: str) -> None:
        """For the gate alone."""
        if version is not None:
            # The tag first, so that a provisional champion is never seen without it.
            self._client.set_model_version_tag(self._name, str(version), "review", review)
            self._client.set_registered_model_alias(self._name, "champion", str(version))
        elif "champion" in self.aliases():
            self._client.delete_registered_model_alias(self._name, "champion")

    def set_latest_dataset(self, version: Version, dataset: Dataset) -> None:
        """The tag `dataset` stays: it says what the version was made from."""
        if version.dataset != dataset:
            tag = json.dumps(asdict(dataset))
            self._client.set_model_version_tag(self._name, str(version.number), "latest_dataset", tag)


def _version(found: ModelVersion) -> Version:
    return Version.tagged(int(found.version), found.run_id, found.source, found.tags)
