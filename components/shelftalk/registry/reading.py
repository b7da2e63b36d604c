"""Reading runs without a `Tracker`, which takes a lock and creates what is missing."""

from shelftalk.registry.connection import EXPERIMENT, reading_client
from shelftalk.registry.missing import get_or_none
from shelftalk.registry.records import RunRecord, record_of
from shelftalk.storage.workspace import Workspace


class RunReader:
    def __init__(self, workspace: Workspace) -> None:
        self._client = reading_client(workspace)
        experiment = self._client.get_experiment_by_name(workspace.team.prefixed(EXPERIMENT))
        self.experiment_id: str | None = experiment.experiment_id if experiment else None

    def get(self, run_id: str) -> RunRecord | None:
        found = get_or_none(self._client.get_run, run_id) if run_id else None
        return record_of(found) if found else None

    def newest(self, query: str) -> RunRecord | None:
        """`query` is in MLflow's search syntax, so it must hold no text of the user's."""
        if self.experiment_id is None:
            return None
        found = self._client.search_runs([self.experiment_id], query, max_results=1)
        return record_of(found[0]) if found else None
