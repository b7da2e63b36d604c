"""All that the page takes from MLflow."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.loading.approval import Approval
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.lifecycle.overview.last_refresh import Ending, Refresh, describe_refresh
from shelftalk.lifecycle.overview.models import ChampionCheck, ScoredVersion, TaskModels, scores_in
from shelftalk.registry.version import RegisteredModel, Version
from shelftalk.storage.outage import raise_outage
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS

if TYPE_CHECKING:
    from shelftalk.registry.reading import RunReader

_A_REFRESH = "attributes.run_name = 'refresh'"


@dataclass(frozen=True)
class RegistryState:
    models: dict[str, TaskModels] = field(default_factory=lambda: dict.fromkeys(TASKS, TaskModels()))
    experiment_id: str | None = None
    last_refresh: Refresh | None = None
    last_finished_refresh: Refresh | None = None  # only if the last one did not finish


class RegistryReader:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._indexes = {name: TaskIndex(task, workspace) for name, task in TASKS.items()}
        self._checks = {name: ChampionCheck(index) for name, index in self._indexes.items()}

    def read(self) -> RegistryState:
        try:
            return self._read()
        except Exception as error:
            raise_outage(error, self._workspace.team)
            raise

    def _read(self) -> RegistryState:
        registered = {name: index.registered() for name, index in self._indexes.items()}
        if not self._workspace.has("mlflow"):
            return RegistryState()
        from shelftalk.registry.reading import RunReader  # a site that only raters visit does not wait for MLflow

        runs = RunReader(self._workspace)
        models = {name: self._models(name, registered[name], runs) for name in TASKS}
        last = _newest_refresh(runs, _A_REFRESH)
        last_finished = None
        if last and last.ending != Ending.FINISHED:
            last_finished = _newest_refresh(runs, f"{_A_REFRESH} and attributes.status = 'FINISHED'")
        return RegistryState(models, runs.experiment_id, last, last_finished)

    def _models(self, task_name: str, registered: RegisteredModel, runs: "RunReader") -> TaskModels:
        def scored(version: Version | None) -> ScoredVersion | None:
            return ScoredVersion(version, scores_in(runs.get(version.run_id), TASKS[task_name])) if version else None

        challenger = registered.get(registered.aliases.get("challenger"))
        champion = registered.champion
        models = TaskModels(
            numbers=frozenset(version.number for version in registered.versions),
            champion=scored(champion),
            challenger=None if challenger == champion else scored(challenger),
        )
        if champion is None:
            return models
        try:
            return replace(models, approval=self._checks[task_name].approval_of(champion))
        except InputError as error:  # the page is needed most when something is broken
            return replace(models, approval=Approval(champion.provisional), load_error=str(error))


def _newest_refresh(runs: "RunReader", query: str) -> Refresh | None:
    run = runs.newest(query)
    return describe_refresh(run) if run else None
