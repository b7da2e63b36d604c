"""What every stage of a flow is handed."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property

from shelftalk.catalog.snapshot import Rows
from shelftalk.progress import Logger
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.system import Job, Task
from shelftalk.workspace import Workspace
from shelftalk_flows.config import Config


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
def flow_run(name: str, config: Config, workspace: str | None) -> Iterator[Context]:
    place = Workspace.at(workspace)
    with Tracker(place).start(name) as run:
        run.log_settings(config.model_dump())
        yield Context(config, place, run.id)
