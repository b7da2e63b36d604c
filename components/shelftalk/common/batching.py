"""Long runs of values, a part at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

ROWS_AT_ONCE = 2_048
Value = TypeVar("Value")


class Gathered(NamedTuple):
    """What one row of a task's output is made from."""

    place: int  # in the output
    item: Mapping[str, Any]
    reason: str  # why it is unusable, or empty
    rows: int = 1  # of the input


def shards_of(
    gathered: Iterable[Gathered], size: int = ROWS_AT_ONCE, size_of: Callable[[Gathered], int] = attrgetter("rows")
) -> Iterator[list[Gathered]]:
    """Splits the items into lists. A list ends with the item that brings its total size to `size` or more."""
    shard: list[Gathered] = []
    filled = 0
    for each in gathered:
        shard.append(each)
        filled += size_of(each)
        if filled >= size:
            yield shard
            shard = []
            filled = 0
    if shard:
        yield shard


def batched(values: Iterable[Value], size: int = ROWS_AT_ONCE) -> Iterator[list[Value]]:
    values = iter(values)
    while batch := list(islice(values, size)):
        yield batch
