"""A task's registered versions and their aliases."""

import json
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from mlflow.entities.model_registry import ModelVersion
from mlflow.utils.file_utils import local_file_uri_to_path

from shelftalk import files
from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.model import Model, read_manifest
from shelftalk.registry.packaging import MODEL_FOLDER, package
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.storage.s3 import S3Path, locate
from shelftalk.system import Task
from shelftalk.tasks import TASKS
from shelftalk.text.lexicon import Lexicon


@dataclass(frozen=True)
class Version:
    number: int
    system: str
    digest: str  # of all that its training depended on
    run_id: str
    source: str
    dataset: Dataset | None  # the latest from which training gives this version
    review: str  # how it last became champion: "full", "provisional" or "override"

    @property
    def name(self) -> str:
        return f"{self.system}:{self.number}"

    @property
    def title(self) -> str:
        """Its name as a champion."""
        return f"{self.name} (provisional)" if self.provisional else self.name

    @property
    def provisional(self) -> bool:
        return self.review == "provisional"


class Registry:
    def __init__(self, tracker: Tracker, task: Task) -> None:
        self._client, self._name, self._task = tracker.client, task.model_name, task
        self._workspace = tracker.workspace

    def versions(self) -> list[Version]:
        """The newest first."""
        found = self._client.search_model_versions(f"name = '{self._name}'")
        return sorted(map(_version, found), key=lambda version: -version.number)

    def aliases(self) -> dict[str, int]:
        # A version that comes from a search has no aliases.
        models = self._client.search_registered_models(f"name = '{self._name}'")
        aliases = self._client.get_registered_model(self._name).aliases if models else {}
        return {alias: int(number) for alias, number in aliases.items()}

    def get(self, number: int | None) -> Version | None:
        return next((version for version in self.versions() if version.number == number), None)

    def find(self, digest: str) -> Version | None:
        return next((version for version in self.versions() if version.digest == digest), None)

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

    def set_dataset(self, version: Version, dataset: Dataset) -> None:
        if version.dataset != dataset:
            self._client.set_model_version_tag(self._name, str(version.number), "dataset", json.dumps(asdict(dataset)))

    def folder(self, version: Version) -> Path:
        """Its saved model, on this machine."""
        if isinstance(source := locate(version.source), S3Path):

            def download(folder: Path) -> dict[str, Any]:
                (source / "artifacts" / MODEL_FOLDER).download_folder(folder / MODEL_FOLDER)
                return {}

            return self._workspace.stages.run("version", files.digest(version.source), download).folder / MODEL_FOLDER
        folder = Path(local_file_uri_to_path(version.source), "artifacts", MODEL_FOLDER)
        if not folder.is_dir():
            raise InputError(f"version {version.number}'s files are not at {folder}: was the workspace moved?")
        return folder

    def load(self, version: Version) -> Model:
        return replace(Model.load(self.folder(version), TASKS, version.number), run_id=version.run_id)

    def lexicon(self, version: Version) -> Lexicon:
        """Without waiting for its weights."""
        return Lexicon.parse(read_manifest(self.folder(version))["words"])


def _version(found: ModelVersion) -> Version:
    system, digest, data, review = (found.tags.get(name, "") for name in ("system", "digest", "dataset", "review"))
    dataset = Dataset(**json.loads(data)) if data else None
    return Version(int(found.version), system, digest, found.run_id or "", found.source or "", dataset, review)
