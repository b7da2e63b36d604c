"""Runs each stage of a pipeline as a named Prefect task, so that a run's graph in Prefect reads like the pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from functools import partial
from itertools import chain
from typing import Any
from uuid import UUID

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import StateDetails
from prefect.states import Completed

from shelftalk.common.futures import Deferred, Future
from shelftalk.common.terminal import escape_logs
from shelftalk.storage.outage import raise_outage
from shelftalk.storage.workspace import Workspace
from shelftalk.training.context import RunContext
from shelftalk.training.runner import Arguments, Returned, Runner, StageFunction
from shelftalk_flows.config import Config
from shelftalk_flows.runtime.cluster import Cluster
from shelftalk_flows.runtime.local_call import LocalCall


class PrefectRunner(Runner):
    def __init__(self, context: RunContext, config: Config, cluster: Cluster | None) -> None:
        super().__init__(context)
        self.config = config
        self._cluster = cluster
        # The records that stages have returned, each with its task run. They give the graph its edges.
        self._results: dict[int, tuple[object, UUID | None]] = {}

    def run(
        self, name: str, stage: StageFunction[Arguments, Returned], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Returned:
        call = LocalCall(partial(stage, self.context, *args, **kwargs))
        state = _as_task(name, stage)(call, wait_for=self._upstream(args), return_state=True)
        result: Returned = state.result()
        return self._remember(result, state.state_details.task_run_id)

    def submit(
        self, name: str, stage: StageFunction[Arguments, Returned], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Returned]:
        if self._cluster is None:
            return super().submit(name, stage, *args, **kwargs)
        call = partial(_on_a_worker, self.config, self.context.run_id, stage, *args, **kwargs)
        future = self._cluster.submit(_as_task(name, stage), call, self._upstream(args))
        return Deferred(self._wait, self._cluster, future)

    def workers(self) -> int:
        return self._cluster.size() if self._cluster else 0

    def _wait(self, cluster: Cluster, future: Any) -> Any:
        return self._remember(cluster.result(future), future.task_run_id)

    def _remember(self, result: Returned, task_run_id: UUID | None) -> Returned:
        if is_dataclass(result):
            self._results[id(result)] = (result, task_run_id)
        return result

    def _upstream(self, arguments: Sequence[Any]) -> list[Any]:
        """The task runs whose results are among the arguments, as states without those results."""
        given = chain.from_iterable(each if isinstance(each, list) else [each] for each in arguments)
        task_run_ids = [self._results[id(each)][1] for each in given if id(each) in self._results]
        return [Completed(data="done", state_details=StateDetails(task_run_id=each)) for each in task_run_ids]


def _as_task(name: str, stage: Callable[..., Any]) -> Any:
    # Prefect fills a run's name in like a template.
    run_name = name.replace("{", "{{").replace("}", "}}")
    # Its cache is off: it keys a file by its name, and cannot tell that an output is gone.
    return task(name=stage.__name__, task_run_name=run_name, cache_policy=NO_CACHE, persist_result=False)(_call)


def _call(stage: Callable[[], Returned]) -> Returned:
    """The arguments are bound to `stage`, where Prefect does not spend seconds looking through them."""
    return stage()


def _on_a_worker(config: Config, run_id: str, stage: Callable[..., Returned], /, *args: Any, **kwargs: Any) -> Returned:
    escape_logs()
    workspace = Workspace.at(team=config.team)  # the worker's own folder
    try:
        return stage(RunContext(config, workspace, run_id), *args, **kwargs)
    except Exception as error:
        raise_outage(error, config.team)  # here, as the error's causes do not travel
        raise
    finally:
        workspace.stages.prune(config.keep_days)
