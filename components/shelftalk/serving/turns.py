"""How the requests of one task share its model, so that a large one holds up no other."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any

from shelftalk.batching import Gathered, shards_of
from shelftalk.crew import Served
from shelftalk.model import Model
from shelftalk.system import Row, Untrained

# Work is measured in characters, as one long title costs as much as many short ones.
_ONE_TURN = 6_000  # about 60 ordinary titles, which keeps a network's batches efficient
_LEAST_FOR_A_ROW = 100

Placed = list[tuple[int, dict[str, Any]]]


class ClientGoneError(Exception):
    """Nobody waits for the rest of the outputs."""


class Turns:
    """Small requests have a thread of their own. Large ones share another, and take turns on it a shard at a time."""

    def __init__(self, task: str) -> None:
        self._for_small = ThreadPoolExecutor(1, f"{task}-small")
        self._for_large = ThreadPoolExecutor(1, f"{task}-large")
        # A tokenizer serves one thread at a time, and a network uses every core as it is.
        self._trained_system = threading.Lock()

    async def predict(self, model: Model, rows: Sequence[Row], is_gone: Callable[[], Awaitable[bool]]) -> Served:
        """What `model.predict` gives."""
        loop = asyncio.get_running_loop()
        shards = self._shards(model, rows)
        placed: Placed = []
        if sum(map(_characters, rows)) <= _ONE_TURN:
            await loop.run_in_executor(self._for_small, placed.extend, chain.from_iterable(shards))
        else:
            while shard := await loop.run_in_executor(self._for_large, next, shards, None):
                placed += shard
                if await is_gone():
                    raise ClientGoneError
        return [output for _, output in sorted(placed, key=itemgetter(0))]

    def _shards(self, model: Model, rows: Sequence[Row]) -> Iterator[Placed]:
        # The whole request is gathered at once, as its rows may bear on each other's outputs.
        for shard in shards_of(model.gather(rows), _ONE_TURN, _work):
            outputs = model.begin(shard, lambda usable: partial(self._serve, model, usable))
            yield list(zip((each.place for each in shard), outputs, strict=True))

    def _serve(self, model: Model, rows: Sequence[Row]) -> Served:
        if isinstance(model.system, Untrained):
            return model.serve(rows)
        with self._trained_system:
            return model.serve(rows)


def _work(gathered: Gathered) -> int:
    """A product has no title of its own, only its listings'."""
    item = gathered.item
    rows = [item] if "title" in item else item["listings"].rows
    return sum(map(_characters, rows))


def _characters(row: Row) -> int:
    written = sum(len(str(value)) for value in row.values() if isinstance(value, str | dict))
    return max(written, _LEAST_FOR_A_ROW)
