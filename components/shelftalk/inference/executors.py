"""Who runs a model on the shards of a long input."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from shelftalk.common.futures import Deferred, Future
from shelftalk.core.model import Model, Results
from shelftalk.core.results import Title
from shelftalk.data.items import ItemKind
from shelftalk.data.rows import Row
from shelftalk.inference.title_cache import TitleCache


class Executor(ABC):
    @abstractmethod
    def submit(self, items: Sequence[Row]) -> Future[Results]:
        """Starts `Model.serve` on at least one item."""

    @abstractmethod
    def queue_length(self) -> int:
        """How many shards may be under way while the oldest is waited for."""


class LocalExecutor(Executor):
    """This process, one shard after another."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def submit(self, items: Sequence[Row]) -> Future[Results]:
        return Deferred(self._model.serve, items)

    def queue_length(self) -> int:
        return 0


class CachingExecutor(Executor):
    """Passes on only the items that are in neither the cache nor an earlier shard. Results are asked for in order."""

    def __init__(self, executor: Executor, cache: TitleCache, item_kind: ItemKind) -> None:
        self._executor = executor
        self._cache = cache
        self._item_kind = item_kind
        self._under_way: set[str] = set()

    def submit(self, items: Sequence[Row]) -> Future[Results]:
        keys = [self._item_kind.cache_key(item) for item in items]
        missing = {key: item for key, item in zip(keys, items, strict=True) if self._is_missing(key)}
        self._under_way.update(missing)
        future = submit_any(self._executor, list(missing.values()))
        return Deferred(self._collect, keys, list(missing), future)

    def queue_length(self) -> int:
        return self._executor.queue_length()

    def _is_missing(self, key: str) -> bool:
        return key not in self._cache and key not in self._under_way

    def _collect(self, keys: Sequence[str], missing: Sequence[str], future: Future[Sequence[Title]]) -> list[Title]:
        self._cache.add(dict(zip(missing, future.result(), strict=True)))
        self._under_way.difference_update(missing)
        return [self._cache[key] for key in keys]


def submit_any(executor: Executor, items: Sequence[Row]) -> Future[Results]:
    """With no items it starts nothing, so a run that finds all its titles in the cache starts no process."""
    return executor.submit(items) if items else Deferred(list)
