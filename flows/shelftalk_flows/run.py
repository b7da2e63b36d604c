"""Everything, from one catalog."""

from prefect import flow

from shelftalk.catalog.sides import Dataset
from shelftalk.tasks import TASKS
from shelftalk_flows.config import Config
from shelftalk_flows.context import flow_run
from shelftalk_flows.ingest import ingest
from shelftalk_flows.train import Outcome, train_task


@flow(name="run")
def run_flow(catalog: str, config: Config, workspace: str | None = None) -> Outcome:
    with flow_run("run", config, workspace) as context:
        return train_task(context, TASKS["voice"], Dataset(str(ingest(context, catalog).path)))
