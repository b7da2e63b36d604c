"""A registered version and its files. This module does not import MLflow, which takes longer than loading a model."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

from shelftalk.common.errors import InputError
from shelftalk.core.manifest import MANIFEST, read_manifest
from shelftalk.core.model import Model
from shelftalk.data.dataset import Dataset
from shelftalk.storage import files
from shelftalk.storage.s3 import S3Path, locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon

PACKAGE_FOLDER = "model"  # among a run's files
MODEL_FOLDER = "model"  # inside a package's artifacts/
GATE_TAG = "chosen_by_gate"
MODEL_LABELLED_TAG = "model_labelled"


@dataclass(frozen=True)
class Version:
    number: int
    system: str
    digest: str  # of all that its training depended on
    run_id: str
    source: str  # the URI of its package
    dataset: Dataset | None  # the latest from which training gives this version
    review: str  # how it last became champion: "full", "provisional" or "override"
    chosen_by_gate: bool = False  # it is the champion that the gate last chose, whatever the alias says
    model_labelled: str = ""  # how many of its training labels a model wrote, in words

    @classmethod
    def from_tags(cls, number: int, run_id: str | None, source: str | None, tags: Mapping[str, str]) -> Self:
        """A version that was made by hand in MLflow may lack any of them."""
        dataset = tags.get("latest_dataset") or tags.get("dataset")
        return cls(
            number=number,
            system=tags.get("system", ""),
            digest=tags.get("digest", ""),
            run_id=run_id or "",
            source=source or "",
            dataset=Dataset(**json.loads(dataset)) if dataset else None,
            review=tags.get("review", ""),
            chosen_by_gate=GATE_TAG in tags,
            model_labelled=tags.get(MODEL_LABELLED_TAG, ""),
        )

    def located_in(self, workspace: Workspace) -> Self:
        """With its files and snapshots where this store has them, wherever they lay when it was registered."""
        source = self.source
        if not workspace.team.mlflow and source.endswith(f"/artifacts/{self.run_id}/artifacts/{PACKAGE_FOLDER}"):
            source = (workspace.files_of_run(self.run_id) / PACKAGE_FOLDER).as_uri()
        return replace(self, source=source, dataset=self.dataset and self.dataset.in_folder(workspace.snapshots))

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

    def folder(self, workspace: Workspace) -> Path:
        """Its saved model, on this machine."""
        if workspace.team.mlflow or isinstance(locate(self.source), S3Path):
            download = partial(self._download, workspace.team.mlflow)
            return workspace.stages.run("version", files.digest(self.source), download).folder / MODEL_FOLDER
        folder = Path(url2pathname(urlsplit(self.source).path), "artifacts", MODEL_FOLDER)
        if not folder.is_dir():
            raise InputError(f"version {self.number}'s files are not at {folder}")
        return folder

    def _download(self, server: str | None, folder: Path) -> dict[str, Any]:
        source = f"{self.source}/artifacts/{MODEL_FOLDER}"
        if server:
            from shelftalk.registry.server import download_folder  # it imports MLflow

            download_folder(server, source, folder / MODEL_FOLDER)
        elif isinstance(place := locate(source), S3Path):
            place.download_folder(folder / MODEL_FOLDER)
        if not (folder / MODEL_FOLDER / MANIFEST).exists():
            raise InputError(f"version {self.number}'s files are not at {source}")
        return {}

    def load(self, workspace: Workspace) -> Model:
        model = Model.load(self.folder(workspace), TASKS, self.number)
        return replace(model, run_id=self.run_id)

    def lexicon(self, workspace: Workspace) -> Lexicon:
        """Without waiting for its weights."""
        return Lexicon.parse(read_manifest(self.folder(workspace))["words"])


@dataclass(frozen=True)
class RegisteredModel:
    """A task's versions and aliases, as they were when the registry was read."""

    versions: list[Version] = field(default_factory=list)  # the newest first
    aliases: dict[str, int] = field(default_factory=dict)

    def get(self, number: int | None) -> Version | None:
        return next((version for version in self.versions if version.number == number), None)

    @property
    def champion(self) -> Version | None:
        return self.get(self.aliases.get("champion"))
