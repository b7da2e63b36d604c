"""Work whose result is asked for later, wherever it runs."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

Value = TypeVar("Value", covariant=True)


class Future(Protocol[Value]):
    """The part of `concurrent.futures.Future` that a cluster's futures have too."""

    def result(self) -> Value: ...


class Deferred(Generic[Value]):
    """Work for this thread. It runs when its result is asked for, so results can be stored as they come."""

    def __init__(self, function: Callable[..., Value], *arguments: Any) -> None:
        self._call = partial(function, *arguments)

    def result(self) -> Value:
        return self._call()
