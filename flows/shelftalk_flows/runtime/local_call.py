"""A call whose arguments stay on this machine."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Returned = TypeVar("Returned")


class LocalCall(Generic[Returned]):
    """With each task for a Dask worker, Prefect sends the flow and the parameters of the task that submits it.

    The worker needs neither. They may hold a model and a cache of titles, which are large, or cannot be sent at all.
    """

    def __init__(self, call: Callable[[], Returned]) -> None:
        self._call = call

    def __call__(self) -> Returned:
        return self._call()

    def __reduce__(self) -> tuple[Any, ...]:
        """What a worker gets in its place."""
        return str, ("a call on another machine",)

    def __deepcopy__(self, _: object) -> "LocalCall[Returned]":
        return self  # or a copy would be made through `__reduce__`
