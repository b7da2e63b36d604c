"""Finding and loading a task's versions. It does not import MLflow, which takes longer than a model does to load."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

from shelftalk.common.errors import InputError
from shelftalk.core.manifest import read_manifest
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.storage import files
from shelftalk.storage.s3 import S3Path, locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon

MODEL_FOLDER = "model"  # inside a package's artifacts/


@dataclass(frozen=True)
class Version:
    number: int
    system: str
    digest: str  # of all that its training depended on
    run_id: str
    source: str
    dataset: Dataset | None  # the latest from which training gives this version
    review: str  # how it last became champion: "full", "provisional" or "override"

    @classmethod
    def tagged(cls, number: int, run_id: str | None, source: str | None, tags: Mapping[str, str]) -> Self:
        system, digest, review = (tags.get(name, "") for name in ("system", "digest", "review"))
        data = tags.get("latest_dataset") or tags.get("dataset")
        dataset = Dataset(**json.loads(data)) if data else None
        return cls(number, system, digest, run_id or "", source or "", dataset, review)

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


class Lookup(ABC):
    def __init__(self, workspace: Workspace, task: Task) -> None:
        self._workspace, self._name, self._task = workspace, task.model_name, task

    @abstractmethod
    def versions(self) -> list[Version]:
        """The newest first."""

    @abstractmethod
    def aliases(self) -> dict[str, int]: ...

    def get(self, number: int | None) -> Version | None:
        return next((version for version in self.versions() if version.number == number), None)

    def find(self, digest: str) -> Version | None:
        return next((version for version in self.versions() if version.digest == digest), None)

    def folder(self, version: Version) -> Path:
        """Its saved model, on this machine."""
        if isinstance(source := locate(version.source), S3Path):

            def download(folder: Path) -> dict[str, Any]:
                (source / "artifacts" / MODEL_FOLDER).download_folder(folder / MODEL_FOLDER)
                return {}

            return self._workspace.stages.run("version", files.digest(version.source), download).folder / MODEL_FOLDER
        folder = Path(url2pathname(urlsplit(version.source).path), "artifacts", MODEL_FOLDER)
        if not folder.is_dir():
            raise InputError(f"version {version.number}'s files are not at {folder}: was the workspace moved?")
        return folder

    def load(self, version: Version) -> Model:
        return replace(Model.load(self.folder(version), TASKS, version.number), run_id=version.run_id)

    def lexicon(self, version: Version) -> Lexicon:
        """Without waiting for its weights."""
        return Lexicon.parse(read_manifest(self.folder(version))["words"])


class LocalLookup(Lookup):
    """Reads MLflow's own tables in a workspace's SQLite file."""

    def versions(self) -> list[Version]:
        rows = self._workspace.select(
            "mlflow",
            """SELECT version, run_id, source, json_group_object(coalesce(key, ''), value)
            FROM model_versions LEFT JOIN model_version_tags USING (name, version)
            WHERE name = ? AND current_stage != 'Deleted_Internal' GROUP BY version ORDER BY version DESC""",
            self._name,
        )
        return [Version.tagged(number, run_id, source, json.loads(tags)) for number, run_id, source, tags in rows]

    def aliases(self) -> dict[str, int]:
        query = "SELECT alias, version FROM registered_model_aliases WHERE name = ?"
        return dict(self._workspace.select("mlflow", query, self._name))
