"""What every stage of a flow is handed."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from shelftalk.files import digest_files
from shelftalk.registry.tracking import Run, Tracker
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

    def child(self, name: str) -> AbstractContextManager[Run]:
        return self.tracker.start(name, self.parent_id)


@contextmanager
def flow_run(name: str, config: Config, workspace: str | None) -> Iterator[Context]:
    place = Workspace.at(workspace)
    with Tracker(place).start(name) as run:
        run.log_settings(config.model_dump())
        yield Context(config, place, run.id)


def encoder_identity(encoder: str) -> str:
    """A folder is known by what it holds, and a hub model by its name."""
    return digest_files(Path(encoder)) if Path(encoder).is_dir() else encoder
