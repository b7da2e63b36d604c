"""A shop's catalog and workspace, on the smoke profile. All ratings here are made up."""

from contextlib import contextmanager
from pathlib import Path

from mlflow import MlflowClient

from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.context import start_run
from shelftalk.training.pipeline import raise_failures, train_task
from shelftalk.training.runner import Runner
from shelftalk_flows.config import load_config
from tests.empty_store import new_workspace
from tests.helpers import write_csv


class ShopFolder:
    """The files, and what MLflow has recorded."""

    def __init__(self, folder, rows):
        self.folder = folder
        self.workspace = folder / "work space"
        self.catalog = str(folder / "catalog.csv")
        self.export(rows)

    def export(self, rows):
        write_csv(Path(self.catalog), rows)

    @property
    def client(self):
        return MlflowClient(f"sqlite:///{self.workspace}/mlflow.db", f"sqlite:///{self.workspace}/mlflow.db")

    def runs(self):
        """The oldest first."""
        if not (self.workspace / "mlflow.db").exists():
            return []
        experiment = self.client.get_experiment_by_name("shelftalk")
        return self.client.search_runs([experiment.experiment_id])[::-1] if experiment else []

    def stages_since(self, runs_before):
        """The names of the children of the one run since then, but for ingesting, which every run does."""
        _parent, *children = self.runs()[runs_before:]
        return [run.info.run_name for run in children if not run.info.run_name.startswith("ingest")]

    def registered(self):
        return sorted(version.tags["system"] for version in self.client.search_model_versions())


class LibraryShop(ShopFolder):
    """It calls the library's pipelines as the flows do, but with no Prefect. Settings are written as for --set."""

    def __init__(self, folder, rows, encoder, *settings):
        super().__init__(folder, rows)
        self.settings = [f"encoder={encoder}", *settings]
        new_workspace(self.workspace)

    @contextmanager
    def running(self, name, settings=()):
        config = load_config("smoke", [*self.settings, *settings])
        with start_run(name, config, Workspace.at(self.workspace)) as context:
            yield Runner(context)

    def train(self, *settings, systems=(), val=None, descriptions=None):
        """Trains voice, and returns the names of the stages that had work to do."""
        before = len(self.runs())
        with self.running("train voice", settings) as runner:
            dataset = ingest_dataset(runner.context, VOICE.table, self.catalog, val)
            outcome = train_task(runner, VOICE, dataset, systems, descriptions=descriptions)
            raise_failures(runner.context, [outcome])
        return self.stages_since(before)
