"""Answers that are worked out once. The standard library's tools for that cost more than most answers about a word."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
MOST_ANSWERS = 50_000


def remembered(work_out: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """As `functools.lru_cache`, for a function of one argument. It keeps no order of use, and forgets all when full."""
    return _Answers(work_out).__getitem__


class _Answers(dict[Key, Value]):
    def __init__(self, work_out: Callable[[Key], Value]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Key) -> Value:
        if len(self) >= MOST_ANSWERS:
            self.clear()
        value = self._work_out(key)
        self[key] = value
        return value


class lazy(Generic[Value]):
    """As `functools.cached_property`, without the lock that it takes in Python 3.11."""

    def __init__(self, work_out: Callable[[Any], Value]) -> None:
        self._work_out = work_out
        self._name = work_out.__name__

    def __get__(self, instance: object, owner: type) -> Value:
        value = self._work_out(instance)
        setattr(instance, self._name, value)  # from now on, it hides this property
        return value
