"""Addresses of pages in MLflow's UI."""

from dataclasses import dataclass

from shelftalk.core.task import Task
from shelftalk.storage.settings import Team

# Without it, a page opens in MLflow's view for generative AI, which has no list of runs.
_VIEW = "?workflowType=machine_learning"


@dataclass(frozen=True)
class MlflowLinks:
    address: str
    experiment_id: str
    team: Team

    def runs(self) -> str:
        return self._page(f"experiments/{self.experiment_id}/runs")

    def run(self, run_id: str) -> str:
        return self._page(f"experiments/{self.experiment_id}/runs/{run_id}")

    def model(self, task: Task) -> str:
        return self._page(f"models/{self.team.prefixed(task.model_name)}")

    def version(self, task: Task, number: int) -> str:
        return self._page(f"models/{self.team.prefixed(task.model_name)}/versions/{number}")

    def _page(self, path: str) -> str:
        return f"{self.address.rstrip('/')}/#/{path}{_VIEW}"
