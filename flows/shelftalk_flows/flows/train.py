"""Labelled files to a challenger."""

from collections.abc import Sequence

from prefect import flow

from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.tasks.table import TaskName, get_task
from shelftalk.training.encoders import check_encoder_of
from shelftalk.training.outcome import Outcome
from shelftalk.training.pipeline import raise_failures, train_task
from shelftalk_flows.config import DEFAULT, PathText, Setup
from shelftalk_flows.runtime.flow_run import flow_run
from shelftalk_flows.runtime.prefect_ui import log_challengers


@flow(name="train")
def train_flow(
    task: TaskName,
    data: PathText,
    val: PathText | None = None,
    test: PathText | None = None,
    descriptions: PathText | None = None,
    systems: Sequence[str] = (),
    setup: Setup = DEFAULT,
    labels: PathText | None = None,
) -> Outcome:
    """Trains a task's systems, and registers the best as the challenger.

    Args:
        task: Spoken titles, product titles or title quality.
        data: A file with labels: voice_title, product_title or good.
        val: A file on which the challenger is chosen. By default, a part of the data.
        test: A file that is scored, and chooses nothing.
        descriptions: A file of descriptions to pretrain on. By default, those in the data.
        systems: The systems to train, such as ebert-pointer. By default, those of the profile.
        setup: The settings and the workspace.
        labels: A file of labels for rows of the data, as the flow `label` writes it.
    """
    with flow_run(f"train {task}", setup) as runner:
        check_encoder_of(runner.config, get_task(task), systems)
        dataset = runner.run("ingest", ingest_dataset, get_task(task).table, data, val, test, get_task(task), labels)
        outcome = train_task(runner, get_task(task), dataset, systems, descriptions=descriptions)
        log_challengers([outcome])
        raise_failures(runner.context, [outcome])
        return outcome
