"""Labelled files to a challenger."""

from collections.abc import Sequence

from prefect import flow

from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.tasks.table import TaskName, get_task
from shelftalk.training.outcome import Outcome
from shelftalk.training.pipeline import raise_failures, train_task
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="train")
def train_flow(
    task: TaskName,
    data: str,
    val: str | None = None,
    test: str | None = None,
    descriptions: str | None = None,
    systems: Sequence[str] = (),
    setup: Setup = DEFAULT,
) -> Outcome:
    """Trains a task's systems, and registers the best as the challenger."""
    with flow_run(f"train {task}", setup) as runner:
        dataset = runner.run("ingest", ingest_dataset, get_task(task).table, data, val, test)
        outcome = train_task(runner, get_task(task), dataset, systems, descriptions=descriptions)
        raise_failures(runner.context, [outcome])
        return outcome
