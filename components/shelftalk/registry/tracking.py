"""Runs in the workspace's MLflow store. Everything goes through a client, so MLflow's global state is left alone."""

import json
import logging
import os
import sys
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param
from mlflow.store.model_registry.sqlalchemy_store import SqlAlchemyStore

from shelftalk.common.errors import InputError
from shelftalk.common.terminal import escape_codes
from shelftalk.registry.schema import bring_up_to_date, newest_revision, stored_revision
from shelftalk.storage.files import atomic_write
from shelftalk.storage.workspace import Workspace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXPERIMENT = "shelftalk"
# Without its job runners and spare workers, the server takes 0.4 GB instead of 2.8.
UI_VARIABLES = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}
_BARS_IN_A_RANKING = 40
_LONGEST_PARAMETER = 6_000  # MLflow's limit

logging.getLogger("mlflow").setLevel(logging.WARNING)
logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)  # it prints a traceback of what it then raises
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")


@dataclass(frozen=True)
class Run:
    """All text goes to MLflow through here, and has its control codes spelled out."""

    client: MlflowClient
    id: str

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
        # MLflow would append to the one that a lost worker has logged.
        if f"{name}.json" not in [file.path for file in self.client.list_artifacts(self.id)]:
            self.client.log_table(self.id, table.round(4).map(_cell), f"{name}.json")

    def log_rows(self, name: str, rows: Sequence[Mapping[str, str]]) -> None:
        """As a table. With no rows there are no columns either, so nothing is logged."""
        if rows:
            self.log_table(name, pd.DataFrame([dict(row) for row in rows]))

    def log_text(self, name: str, text: str) -> None:
        self.client.log_text(self.id, _text(text), name)

    def log_figure(self, name: str, figure: "Figure") -> None:
        self.client.log_figure(self.id, figure, f"{name}.png", save_kwargs={"bbox_inches": "tight", "dpi": 110})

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


def _text(value: object) -> str:
    return escape_codes(str(value))


def _cell(value: object) -> object:
    return _text(value) if isinstance(value, str) else value


class Tracker:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        # Two processes that create one store crash in its migrations.
        with workspace.lock("mlflow"):
            if not workspace.has("mlflow"):
                # Under another name, as migrations that are cut short leave a store that cannot be opened.
                with atomic_write(workspace.file("mlflow")) as draft:
                    MlflowClient(f"sqlite:///{draft}", f"sqlite:///{draft}").search_experiments()
            bring_up_to_date(workspace)
            self.client = MlflowClient(workspace.url("mlflow"), workspace.url("mlflow"))
            found = self.client.get_experiment_by_name(EXPERIMENT)
            self.experiment_id: str = found.experiment_id if found else self._create_experiment()
            if found and found.lifecycle_stage == "deleted":
                self.client.restore_experiment(self.experiment_id)
        if found and workspace.team.bucket and found.artifact_location != self._artifacts:
            theirs = found.artifact_location.removesuffix("/artifacts")
            raise InputError(f"setting team.bucket: this database goes with {theirs}, not {workspace.team.bucket}")

    @property
    def _artifacts(self) -> str:
        return (self.workspace.store / "artifacts").as_uri()

    def _create_experiment(self) -> str:
        # Without the tag, the UI opens on its view for generative AI.
        tags = {"mlflow.experimentKind": "custom_model_development"}
        return self.client.create_experiment(EXPERIMENT, self._artifacts, tags)

    def run(self, run_id: str) -> Run:
        return Run(self.client, run_id)

    @contextmanager
    def start(self, name: str, parent_id: str | None = None, key: str = "") -> Iterator[Run]:
        """With a `key`, it goes on with the run that was started under that key, if there is one."""
        run = self._find_run(key) or self._create_run(name, parent_id, key)
        status = "FAILED"
        try:
            yield run
            status = "FINISHED"
        finally:
            self.client.set_terminated(run.id, status)

    def _find_run(self, key: str) -> Run | None:
        found = self.client.search_runs([self.experiment_id], f"tags.key = '{key}'") if key else []
        return self.run(found[0].info.run_id) if found else None

    def _create_run(self, name: str, parent_id: str | None, key: str) -> Run:
        tags = {}
        if parent_id:
            tags["mlflow.parentRunId"] = parent_id
        if key:
            tags["key"] = key
        created = self.client.create_run(self.experiment_id, run_name=_text(name), tags=tags)
        return self.run(created.info.run_id)

    def ui_command(self) -> list[str]:
        """It serves on loopback, and wants UI_VARIABLES."""
        store = ["--backend-store-uri", self.workspace.url("mlflow")]
        return [sys.executable, "-m", "mlflow", "ui", "--workers", "1", *store]

    def page(self, address: str = "http://127.0.0.1:5000", run_id: str = "") -> str:
        run = f"/{run_id}" if run_id else ""
        return f"{address}/#/experiments/{self.experiment_id}/runs{run}?workflowType=machine_learning"


def reading_client(workspace: Workspace) -> MlflowClient:
    """Unless the SQLite file needs a migration, this takes no lock and writes nothing."""
    if workspace.team.database:
        return Tracker(workspace).client
    revision = stored_revision(workspace)
    if revision is None:  # MLflow would fill it, even while a backup is being copied into it
        raise InputError(f"{workspace.file('mlflow')} is empty: restore it from a backup, or delete it")
    if revision != newest_revision():
        with workspace.lock("mlflow"):
            bring_up_to_date(workspace)
    url = workspace.url("mlflow")
    # MLflow's clients share connections that stay open, and these would go on reading a file that has been replaced.
    SqlAlchemyStore(url).engine.dispose()
    return MlflowClient(url, url)
