"""What surrounds every flow: the workspace's lock, the MLflow run, and the cluster."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from shelftalk.common.terminal import escape_logs
from shelftalk.lifecycle.loading.index import update_index
from shelftalk.storage.outage import raise_outage
from shelftalk.training.context import start_run
from shelftalk_flows.config import Setup
from shelftalk_flows.runtime.cluster import Cluster
from shelftalk_flows.runtime.prefect_runner import PrefectRunner
from shelftalk_flows.runtime.prefect_ui import link_to_mlflow, show_progress


@contextmanager
def flow_run(name: str, setup: Setup, lane: str = "flow") -> Iterator[PrefectRunner]:
    """In a workspace, one flow runs in each lane at a time."""
    escape_logs()
    show_progress()
    config, workspace = setup.load()
    cluster = Cluster(config.team.dask) if config.team.dask else None
    try:
        with workspace.lock(lane), start_run(name, config, workspace) as context, cluster or nullcontext():
            link_to_mlflow(context)
            try:
                yield PrefectRunner(context, config, cluster)
            finally:
                if lane == "flow":
                    workspace.stages.prune(config.keep_days)
    except Exception as error:
        raise_outage(error, config.team)
        raise
    finally:
        update_index(workspace)  # last, as the end of the MLflow run is a change too
