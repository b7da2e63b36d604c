"""What a stage is given: the settings, the workspace, and the MLflow run that it logs under."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property

from shelftalk.core.task import Task
from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Run, Tracker
from shelftalk.storage.files import digest
from shelftalk.storage.workspace import Workspace, tell_if_mlflow_variable_is_unused
from shelftalk.training.settings import TrainingSettings


@dataclass(frozen=True)
class RunContext:
    settings: TrainingSettings
    workspace: Workspace
    run_id: str

    @cached_property
    def tracker(self) -> Tracker:
        return Tracker(self.workspace)

    @property
    def run(self) -> Run:
        return self.tracker.run(self.run_id)

    def child_run(self, name: str, key: str = "") -> AbstractContextManager[Run]:
        """With a `key`, it goes on with the child that an earlier stage or a lost worker began under that key."""
        return self.tracker.start(name, self.run_id, key and digest(self.run_id, key))

    def registry(self, task: Task) -> Registry:
        return Registry(self.tracker, task)


@contextmanager
def start_run(name: str, settings: TrainingSettings, workspace: Workspace) -> Iterator[RunContext]:
    tell_if_mlflow_variable_is_unused(workspace)
    with Tracker(workspace).start(name) as run:
        run.log_settings(settings.model_dump())
        yield RunContext(settings, workspace, run.id)
