"""What finished runs have recorded, for reading back."""

from dataclasses import dataclass
from datetime import UTC, datetime

from mlflow import entities

from shelftalk.registry.missing import get_or_none
from shelftalk.registry.tracking import Tracker

_MILLISECONDS = 1_000  # in a second


@dataclass(frozen=True)
class RunRecord:
    id: str
    started: datetime  # in UTC, with no zone, as in the reviews database
    ended: datetime | None
    failed: bool
    params: dict[str, str]
    metrics: dict[str, float]
    tags: dict[str, str]

    @property
    def parent_id(self) -> str | None:
        return self.tags.get("mlflow.parentRunId")

    def has_table(self, name: str) -> bool:
        return f'"{name}.json"' in self.tags.get("mlflow.loggedArtifacts", "")


def read_run(tracker: Tracker, run_id: str) -> RunRecord | None:
    """None if it is gone, or if there is no id, as for a version that was made by hand."""
    found = get_or_none(tracker.client.get_run, run_id) if run_id else None
    return record_of(found) if found else None


def find_runs(tracker: Tracker, query: str) -> list[RunRecord]:
    """The newest first. `query` is in MLflow's search syntax, so it must hold no text of the user's."""
    return [record_of(run) for run in tracker.client.search_runs([tracker.experiment_id], query)]


def record_of(run: entities.Run) -> RunRecord:
    return RunRecord(
        id=run.info.run_id,
        started=_moment(run.info.start_time),
        ended=_moment(run.info.end_time) if run.info.end_time else None,
        failed=run.info.status in ("FAILED", "KILLED"),
        params=run.data.params,
        metrics=run.data.metrics,
        tags=run.data.tags,
    )


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / _MILLISECONDS, UTC).replace(tzinfo=None)
