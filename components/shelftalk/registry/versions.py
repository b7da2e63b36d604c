"""A task's registered versions and their aliases."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from mlflow.entities.model_registry import ModelVersion
from mlflow.utils.file_utils import local_file_uri_to_path

from shelftalk.errors import InputError
from shelftalk.model import Model
from shelftalk.registry.packaging import MODEL_FOLDER, package
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.system import Task
from shelftalk.tasks import TASKS


@dataclass(frozen=True)
class Version:
    number: int
    system: str
    digest: str  # of all that its training depended on
    run_id: str
    source: str


class Registry:
    def __init__(self, tracker: Tracker, task: Task) -> None:
        self._client, self._name, self._task = tracker.client, task.model_name, task

    def versions(self) -> list[Version]:
        """The newest first."""
        found = self._client.search_model_versions(f"name = '{self._name}'")
        return sorted(map(_version, found), key=lambda version: -version.number)

    def aliases(self) -> dict[str, int]:
        # A version that comes from a search has no aliases.
        models = self._client.search_registered_models(f"name = '{self._name}'")
        aliases = self._client.get_registered_model(self._name).aliases if models else {}
        return {alias: int(number) for alias, number in aliases.items()}

    def find(self, digest: str) -> Version | None:
        return next((version for version in self.versions() if version.digest == digest), None)

    def register(self, run: Run, saved: Path, system: str, digest: str) -> Version:
        with tempfile.TemporaryDirectory() as scratch:
            package(self._task, saved, Path(scratch, "model"))
            self._client.log_artifacts(run.id, str(Path(scratch, "model")), "model")
        if not self._client.search_registered_models(f"name = '{self._name}'"):
            self._client.create_registered_model(self._name)
        source = f"{self._client.get_run(run.id).info.artifact_uri}/model"
        tags = {"system": system, "digest": digest}
        return _version(self._client.create_model_version(self._name, source, run.id, tags))

    def set_challenger(self, version: int) -> None:
        self._client.set_registered_model_alias(self._name, "challenger", str(version))

    def load(self, version: Version) -> Model:
        folder = Path(local_file_uri_to_path(version.source), "artifacts", MODEL_FOLDER)
        if not folder.is_dir():
            raise InputError(f"version {version.number}'s files are not at {folder}: was the workspace moved?")
        return Model.load(folder, TASKS, version.number)


def _version(found: ModelVersion) -> Version:
    system, digest = (found.tags.get(name, "") for name in ("system", "digest"))
    return Version(int(found.version), system, digest, found.run_id or "", found.source or "")
