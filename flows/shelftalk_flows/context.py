"""What every stage of a flow is handed."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial

from prefect.artifacts import create_link_artifact

from shelftalk.catalog.rows import Rows
from shelftalk.files import digest
from shelftalk.progress import Logger, tell
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.storage.outage import raise_outage
from shelftalk.system import Job, Task
from shelftalk.terminal import escape_logs
from shelftalk.text.lexicon import Lexicon
from shelftalk.workspace import Workspace
from shelftalk_flows.cluster import Cluster, Result
from shelftalk_flows.config import Config, Setup


@dataclass(frozen=True)
class Context:
    config: Config
    workspace: Workspace
    parent_id: str  # the flow's MLflow run
    cluster: Cluster

    @cached_property
    def tracker(self) -> Tracker:
        return Tracker(self.workspace)

    @property
    def parent(self) -> Run:
        return self.tracker.run(self.parent_id)

    def job(self, task: Task, sides: dict[str, Rows], lexicon: Lexicon, encoder: str, logger: Logger) -> Job:
        train, val = (task.examples(sides[side]) for side in ("train", "val"))
        return Job(
            self.config.hardware,
            self.config.seed,
            logger,
            train=train,
            val=val,
            bundled=sides.get("bundled", ()),
            lexicon=lexicon,
            encoder=encoder,
        )

    def child(self, name: str, key: str = "") -> AbstractContextManager[Run]:
        """Work that has a `key` goes on with the run that a lost worker began."""
        return self.tracker.start(name, self.parent_id, key and digest(self.parent_id, key))

    def begin(self, name: str, work: Callable[["Context"], Result]) -> Callable[[], Result]:
        """Gives the way to wait for the result. `work` may run elsewhere, so it must read no file of the user's."""
        if self.cluster.address:
            return self.cluster.begin(name, partial(_on_a_worker, self.config, self.parent_id, work))
        return self.cluster.begin(name, partial(work, self))


def _on_a_worker(config: Config, parent_id: str, work: Callable[[Context], Result]) -> Result:
    escape_logs()
    workspace = Workspace.at(team=config.team)  # the worker's own folder
    try:
        return work(Context(config, workspace, parent_id, Cluster(None)))
    except Exception as error:
        raise_outage(error, config.team)  # here, as the error's causes do not travel
        raise
    finally:
        workspace.stages.prune(config.keep_days)


@contextmanager
def flow_run(name: str, setup: Setup, lane: str = "flow") -> Iterator[Context]:
    """In a workspace, one flow runs in each lane at a time."""
    escape_logs()
    config, place = setup.load()
    if address := os.environ.get("SHELFTALK_MLFLOW_ADDRESS"):
        logging.getLogger("shelftalk").setLevel(logging.INFO)  # there is no terminal, so progress goes to the UI
    try:
        with place.lock(lane), (tracker := Tracker(place)).start(name) as run, Cluster(config.team.dask) as cluster:
            run.log_settings(config.model_dump())
            if address:
                page = tracker.page(address, run.id)
                create_link_artifact(page, "Open in MLflow", "mlflow-run", "This run in MLflow")
                tell(f"In MLflow: {page}")
            try:
                yield Context(config, place, run.id, cluster)
            finally:
                if lane == "flow":
                    place.stages.prune(config.keep_days)
    except Exception as error:
        raise_outage(error, config.team)
        raise
