"""Runs in the workspace's MLflow store. Everything goes through a client, so MLflow's global state is left alone."""

import json
import logging
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param
from mlflow.store.artifact.artifact_repo import ArtifactRepository
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from shelftalk.common.terminal import escape_codes
from shelftalk.registry.connection import connect
from shelftalk.registry.provenance import provenance_tags
from shelftalk.storage.workspace import Workspace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without its job runners and spare workers, the server takes 0.4 GB instead of 2.8.
UI_VARIABLES = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}
_BARS_IN_A_RANKING = 40
_LONGEST_PARAMETER = 6_000  # MLflow's limit
_TABLES_TAG = "mlflow.loggedArtifacts"  # the UI shows the files that it lists as tables

logging.getLogger("mlflow").setLevel(logging.WARNING)
logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)  # it prints a traceback of what it then raises
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")  # or it would spoil --json


@dataclass(frozen=True)
class Run:
    """All text goes to MLflow through here, and has its control codes spelled out."""

    client: MlflowClient
    workspace: Workspace
    id: str

    @cached_property
    def files_uri(self) -> str:
        if self.workspace.team.mlflow:
            return str(self.client.get_run(self.id).info.artifact_uri)
        # Not the path that MLflow has recorded and cached, which may be that of the workspace's original.
        return self.workspace.files_of_run(self.id).as_uri()

    @cached_property
    def files(self) -> ArtifactRepository:
        return get_artifact_repository(self.files_uri, tracking_uri=self.client.tracking_uri)

    @contextmanager
    def _new_file(self, name: str) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            yield file
            self.files.log_artifacts(scratch)

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        now = int(time.time() * 1000)
        self.client.log_batch(self.id, metrics=[Metric(name, float(v), now, step) for name, v in metrics.items()])

    def log_settings(self, settings: Mapping[str, Any]) -> None:
        flat = pd.json_normalize(dict(settings)).to_dict("records")[0]
        params = [Param(str(name), _text(value)[:_LONGEST_PARAMETER]) for name, value in flat.items()]
        self.client.log_batch(self.id, params=params)

    def log_data(self, role: str, digest: str, snapshot: str) -> None:
        source_type = "s3" if snapshot.startswith("s3://") else "local"
        dataset = Dataset(role, digest, source_type, json.dumps({"uri": snapshot}))
        self.client.log_inputs(self.id, [DatasetInput(dataset, [InputTag("mlflow.data.context", role)])])
        self.log_settings({f"{role}_digest": digest})

    def log_table(self, name: str, table: pd.DataFrame) -> None:
        """MLflow's own call would append to the table that a lost worker has logged."""
        with self._new_file(f"{name}.json") as file:
            table.round(4).map(_cell).to_json(file, orient="split", index=False, date_format="iso")
        tables = json.loads(self.client.get_run(self.id).data.tags.get(_TABLES_TAG, "[]"))
        entry = {"path": f"{name}.json", "type": "table"}
        if entry not in tables:
            self.client.set_tag(self.id, _TABLES_TAG, json.dumps([*tables, entry]))

    def log_rows(self, name: str, rows: Sequence[Mapping[str, str]]) -> None:
        """As a table. With no rows there are no columns either, so nothing is logged."""
        if rows:
            self.log_table(name, pd.DataFrame([dict(row) for row in rows]))

    def log_text(self, name: str, text: str) -> None:
        with self._new_file(name) as file:
            file.write_text(_text(text), encoding="utf-8")

    def log_figure(self, name: str, figure: "Figure") -> None:
        with self._new_file(f"{name}.png") as file:
            figure.savefig(file, bbox_inches="tight", dpi=110)

    def log_ranking(self, name: str, values: Mapping[str, float]) -> None:
        """The largest as a bar chart, and as a table."""
        from matplotlib.figure import Figure  # slow to import, and most commands draw nothing

        largest = pd.Series(dict(values), name=name).nlargest(_BARS_IN_A_RANKING)
        figure = Figure(figsize=(6, 8))
        axes = figure.subplots()
        axes.barh(range(len(largest)), largest)
        axes.set_yticks(range(len(largest)), list(map(_text, largest.index)), parse_math=False)  # a word may hold a $
        axes.set(title=name, ylim=(len(largest), -1))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # the font lacks some scripts
            self.log_figure(name, figure)
        self.log_table(name, largest.rename_axis("name").reset_index())

    def tag(self, name: str, value: object) -> None:
        self.client.set_tag(self.id, name, _text(value))

    def rename(self, name: str) -> None:
        self.client.update_run(self.id, name=_text(name))

    def describe(self, markdown: str) -> None:
        self.tag("mlflow.note.content", markdown)


def _text(value: object) -> str:
    return escape_codes(str(value))


def _cell(value: object) -> object:
    return _text(value) if isinstance(value, str) else value


class Tracker:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.client, self.experiment_id = connect(workspace)

    def run(self, run_id: str) -> Run:
        return Run(self.client, self.workspace, run_id)

    @contextmanager
    def start(self, name: str, parent_id: str | None = None, key: str = "") -> Iterator[Run]:
        """With a `key`, it goes on with the run that was started under that key, if there is one."""
        earlier = self.runs_with_key(key) if key else []
        run = earlier[0] if earlier else self._create_run(name, parent_id, key)
        status = "FAILED"
        try:
            yield run
            status = "FINISHED"
        finally:
            self.client.set_terminated(run.id, status)

    def runs_with_key(self, key: str) -> list[Run]:
        found = self.client.search_runs([self.experiment_id], f"tags.key = '{key}'")
        return [self.run(each.info.run_id) for each in found]

    def _create_run(self, name: str, parent_id: str | None, key: str) -> Run:
        tags = provenance_tags()
        if parent_id:
            tags["mlflow.parentRunId"] = parent_id
        if key:
            tags["key"] = key
        created = self.client.create_run(self.experiment_id, run_name=_text(name), tags=tags)
        return self.run(created.info.run_id)

    def ui_command(self) -> list[str]:
        """For a store with no server. It serves on loopback, and wants UI_VARIABLES."""
        store = ["--backend-store-uri", self.workspace.url("mlflow")]
        return [sys.executable, "-m", "mlflow", "ui", "--workers", "1", *store]

    def page(self, address: str | None = None, run_id: str = "") -> str:
        """With no `address`, on the team's server or else where `ui_command` serves."""
        if address is None:
            address = self.workspace.team.mlflow or "http://127.0.0.1:5000"
        run = f"/{run_id}" if run_id else ""
        return f"{address}/#/experiments/{self.experiment_id}/runs{run}?workflowType=machine_learning"
