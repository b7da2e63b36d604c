"""A model's shards on a team's cluster."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.futures import Future
from shelftalk.core.model import Model, Results
from shelftalk.data.rows import Row
from shelftalk.inference.executors import Executor
from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon
from shelftalk.training.context import RunContext
from shelftalk.training.runner import Runner

_SHARDS_FOR_EACH_WORKER = 2  # so that none idles while its last is fetched


class _ModelName(NamedTuple):
    """How a worker finds the model. It goes by its number, so that a promotion in the middle changes nothing."""

    task: str
    system: str
    version: int | None
    run_id: str  # which tells it from a version of that number in a registry that has since been emptied
    lexicon: str  # as JSON


class ClusterExecutor(Executor):
    def __init__(self, runner: Runner, model: Model) -> None:
        assert not model.export_digest  # a worker would take the registry's version of that number
        self._runner = runner
        lexicon = model.lexicon.model_dump_json()
        self._model = _ModelName(model.task.name, model.system_name, model.version, model.run_id, lexicon)

    def submit(self, items: Sequence[Row]) -> Future[Results]:
        return self._runner.submit(f"{self._model.task} shard", serve_shard, self._model, items)

    def queue_length(self) -> int:
        return _SHARDS_FOR_EACH_WORKER * self._runner.workers()


def serve_shard(context: RunContext, model: _ModelName, items: Sequence[Row]) -> Results:
    return _load(context.workspace, model).serve(items)


@lru_cache(maxsize=1)
def _load(workspace: Workspace, model: _ModelName) -> Model:
    task = TASKS[model.task]
    if model.version is None:
        return Model.untrained(task, model.system, Lexicon.model_validate_json(model.lexicon))
    registry = Registry(Tracker(workspace), task)
    version = registry.get(model.version)
    if version is None:
        raise InputError(f"version {model.version} of {registry.name} was deleted while it was in use")
    return registry.load(version)
