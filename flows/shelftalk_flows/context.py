"""What every stage of a flow is handed."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property

from prefect.artifacts import create_link_artifact

from shelftalk.catalog.snapshot import Rows
from shelftalk.progress import Logger, tell
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.system import Job, Task
from shelftalk.workspace import Workspace
from shelftalk_flows.config import Config, Setup, load_config


@dataclass(frozen=True)
class Context:
    config: Config
    workspace: Workspace
    parent_id: str  # the flow's MLflow run

    @cached_property
    def tracker(self) -> Tracker:
        return Tracker(self.workspace)

    @property
    def parent(self) -> Run:
        return self.tracker.run(self.parent_id)

    def job(self, task: Task, sides: Mapping[str, Rows], encoder: str, logger: Logger) -> Job:
        train, val = (task.examples(sides[side]) for side in ("train", "val"))
        config = self.config
        return Job(
            config.hardware, config.seed, logger, train=train, val=val, lexicon=config.lexicon(task), encoder=encoder
        )

    def child(self, name: str) -> AbstractContextManager[Run]:
        return self.tracker.start(name, self.parent_id)


@contextmanager
def flow_run(name: str, setup: Setup, lane: str = "flow") -> Iterator[Context]:
    """In a workspace, one flow runs in each lane at a time."""
    config, place = load_config(setup.config, setup.settings), Workspace.at(setup.workspace)
    if address := os.environ.get("SHELFTALK_MLFLOW_ADDRESS"):
        logging.getLogger("shelftalk").setLevel(logging.INFO)  # there is no terminal, so progress goes to the UI
    with place.lock(lane), (tracker := Tracker(place)).start(name) as run:
        run.log_settings(config.model_dump())
        if address:
            create_link_artifact(tracker.page(address, run.id), "Open in MLflow", "mlflow-run", "This run in MLflow")
            tell(f"In MLflow: {tracker.page(address, run.id)}")
        try:
            yield Context(config, place, run.id)
        finally:
            if lane == "flow":
                place.prune(config.keep_days)
