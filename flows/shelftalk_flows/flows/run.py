"""Everything, from a catalog, from listings, or from both."""

from prefect import flow

from shelftalk.common.errors import InputError
from shelftalk.data.rows import CATALOG, LISTINGS
from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.tasks.table import TASKS
from shelftalk.training.encoders import check_encoder_of
from shelftalk.training.outcome import Outcome
from shelftalk.training.pipeline import raise_failures, train_every_task
from shelftalk_flows.config import DEFAULT, PathText, Setup
from shelftalk_flows.runtime.flow_run import flow_run
from shelftalk_flows.runtime.prefect_ui import log_challengers


@flow(name="run")
def run_flow(
    catalog: PathText | None = None, listings: PathText | None = None, setup: Setup = DEFAULT
) -> list[Outcome]:
    """Ingests, pretrains, trains and registers, for every task that these files allow.

    Args:
        catalog: A file with one row for each product, for voice titles.
        listings: A file of sellers' listings, for product titles and title quality.
        setup: The settings and the workspace.
    """
    if not catalog and not listings:
        raise InputError("give a catalog, listings or both")
    files = {table: file for table, file in ((CATALOG, catalog), (LISTINGS, listings)) if file}
    with flow_run("run", setup) as runner:
        for task in TASKS.values():
            if task.table in files:
                check_encoder_of(runner.config, task)
        datasets = {
            table: runner.run(f"ingest the {table.name}", ingest_dataset, table, file) for table, file in files.items()
        }
        outcomes = train_every_task(runner, datasets)
        log_challengers(outcomes)
        raise_failures(runner.context, outcomes)
        return outcomes
