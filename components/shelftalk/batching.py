"""Long runs of values, a part at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

ROWS_AT_ONCE = 2_048
Value = TypeVar("Value")


def batched(values: Iterable[Value], size: int = ROWS_AT_ONCE) -> Iterator[list[Value]]:
    values = iter(values)
    return iter(lambda: list(islice(values, size)), [])
