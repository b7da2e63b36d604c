"""How the requests of one task share its model, so that a large one holds up no other."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

from shelftalk.common.batching import Gathered, shards_of
from shelftalk.core.model import Answered, Model, Results, Shard
from shelftalk.core.system import Untrained
from shelftalk.data.items import ItemKind
from shelftalk.data.rows import Row

# Work is measured in characters, as one long title costs as much as many short ones.
_ONE_TURN = 6_000  # about 60 ordinary titles, which keeps a network's batches efficient
_LEAST_FOR_A_ROW = 100


class ClientGoneError(Exception):
    """Nobody waits for the rest of the outputs."""


class Turns:
    """Small requests have a thread of their own. Large ones share another, and take turns on it a shard at a time."""

    def __init__(self, task: str) -> None:
        self._for_small = ThreadPoolExecutor(1, f"{task}-small")
        self._for_large = ThreadPoolExecutor(1, f"{task}-large")
        # A tokenizer serves one thread at a time, and a network uses every core as it is.
        self._trained_system_lock = threading.Lock()

    async def predict(
        self, model: Model, rows: Sequence[Row], is_gone: Callable[[], Awaitable[bool]]
    ) -> list[Answered]:
        """Each item with its result, in the order of the output."""
        loop = asyncio.get_running_loop()
        shards = self._shards(model, rows)  # a generator: the work is done by the thread that asks for a shard
        answered: list[Answered] = []
        if sum(map(_characters_of_row, rows)) <= _ONE_TURN:
            thread = self._for_small
            await loop.run_in_executor(thread, answered.extend, chain.from_iterable(shards))
        else:
            thread = self._for_large
            while shard := await loop.run_in_executor(thread, next, shards, None):
                answered += shard
                if await is_gone():
                    raise ClientGoneError
        return await loop.run_in_executor(thread, _finished_in_order, model, answered)

    def _shards(self, model: Model, rows: Sequence[Row]) -> Iterator[list[Answered]]:
        # The whole request is gathered at once, as its rows may bear on each other's outputs.
        for gathered in shards_of(model.gather(rows), _ONE_TURN, partial(_characters_of_item, model.task.item_kind)):
            shard = Shard(model, gathered)
            yield list(shard.with_results(self._serve(model, shard.for_the_system)))

    def _serve(self, model: Model, rows: Sequence[Row]) -> Results:
        if isinstance(model.system, Untrained):
            return model.serve(rows)
        with self._trained_system_lock:
            return model.serve(rows)


def _finished_in_order(model: Model, answered: Sequence[Answered]) -> list[Answered]:
    return sorted(model.finish(answered), key=lambda pair: pair[0].place)


def _characters_of_item(item_kind: ItemKind, gathered: Gathered) -> int:
    return sum(map(_characters_of_row, item_kind.own_rows(gathered.item)))


def _characters_of_row(row: Row) -> int:
    written = sum(len(str(value)) for value in row.values() if isinstance(value, str | dict))
    return max(written, _LEAST_FOR_A_ROW)
