"""Any number of rows through a model, a shard at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from shelftalk.common.batching import shards_of
from shelftalk.common.futures import Future
from shelftalk.common.progress import Progress
from shelftalk.core.model import Answered, Model, Results, Shard
from shelftalk.core.results import Judgement, Title
from shelftalk.data.rows import Row
from shelftalk.inference.executors import Executor, submit_any

Observer = Callable[[Row, Title | Judgement], None]  # of an item and its result


def stream(
    model: Model, rows: Iterable[Row], count: int, executor: Executor, on_served: Observer | None = None
) -> Iterator[Answered]:
    """Each item with its result. Items that are gathered from listings do not come in the order of the output.

    `on_served` sees each result as it was before `Model.finish`.
    """
    return model.finish(_answered(model, rows, count, executor, on_served))


def _answered(
    model: Model, rows: Iterable[Row], count: int, executor: Executor, on_served: Observer | None
) -> Iterator[Answered]:
    progress = Progress("row", count)
    done = 0
    for shard, future in _submitted(model, rows, executor):
        for each, result in shard.with_results(future.result()):
            done += each.rows
            if on_served:
                on_served(each.item, result)
            yield each, result
        progress.reached(done)


def _submitted(model: Model, rows: Iterable[Row], executor: Executor) -> Iterator[tuple[Shard, Future[Results]]]:
    """It reads only as far ahead as the executor can work, which bounds the memory."""
    waiting: deque[tuple[Shard, Future[Results]]] = deque()
    for gathered in shards_of(model.gather(rows)):
        shard = Shard(model, gathered)
        waiting.append((shard, submit_any(executor, shard.for_the_system)))
        while len(waiting) > executor.queue_length():
            yield waiting.popleft()
    yield from waiting
