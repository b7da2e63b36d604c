from mlflow import MlflowClient

from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli import main
from tests.helpers import write_csv


class Shop:
    def __init__(self, folder, rows, encoder):
        self.folder, self.workspace = folder, folder / "work space"
        self.catalog = str(write_csv(folder / "catalog.csv", rows))
        self.flags = ["--workspace", str(self.workspace), "--config", "smoke", "--set", f"encoder={encoder}"]

    @property
    def client(self):
        return MlflowClient(f"sqlite:///{self.workspace}/mlflow.db", f"sqlite:///{self.workspace}/mlflow.db")

    def runs(self):
        if not (self.workspace / "mlflow.db").exists():
            return []
        return self.client.search_runs([self.client.get_experiment_by_name("shelftalk").experiment_id])[::-1]

    def noticing(self, task, sheet):
        """The filled sheet of a rater who finds the planted titles."""
        with Reviews(Workspace.at(self.workspace)).transaction() as session:
            planted = {item.code for item in open_round(session, task).items if item.planted}
        assert bool(planted) == (task != "quality")
        low = "2" if task == "voice" else "bad"
        return [row | {"score": low} if row["item"] in planted else row for row in sheet]

    def stages_run_by(self, *command):
        before = len(self.runs())
        assert main([*command, *self.flags]) == 0
        return [run.info.run_name for run in self.runs()[before + 1 :] if not run.info.run_name.startswith("ingest")]
