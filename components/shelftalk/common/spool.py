"""Rows that are too many for memory, in a temporary SQLite database. It spills to disk only when it grows."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby
from typing import Any, TypeVar

Value = TypeVar("Value")


def _temporary_database() -> sqlite3.Connection:
    # A generator that is given up may be closed by any thread.
    return sqlite3.connect("", check_same_thread=False)


class Spool:
    """Values in groups, however the groups' members were scattered. A value must survive being written as JSON."""

    def __init__(self, keyed: Iterable[tuple[str, Any]]) -> None:
        """A value whose key is empty is a group by itself."""
        self._database = _temporary_database()
        self._database.execute("CREATE TABLE spool (place INTEGER PRIMARY KEY, first INTEGER, value TEXT)")
        self._first_places: dict[str, int] = {}
        self._database.executemany("INSERT INTO spool VALUES (?, ?, ?)", self._records(keyed))
        self._database.execute("CREATE INDEX by_group ON spool (first, place)")

    def _records(self, keyed: Iterable[tuple[str, Any]]) -> Iterator[tuple[int, int, str]]:
        for place, (key, value) in enumerate(keyed):
            yield place, self._first_places.setdefault(key, place) if key else place, json.dumps(value)

    @property
    def has_keys(self) -> bool:
        return bool(self._first_places)

    def values(self) -> Iterator[Any]:
        """In the order in which they came."""
        return (json.loads(value) for (value,) in self._database.execute("SELECT value FROM spool ORDER BY place"))

    def groups(self) -> Iterator[list[tuple[int, Any]]]:
        """In the order of their first members. Each value comes with its place."""
        records = self._database.execute("SELECT first, place, value FROM spool ORDER BY first, place")
        for _, members in groupby(records, key=lambda record: record[0]):
            yield [(place, json.loads(value)) for _, place, value in members]

    def shuffled_groups(self) -> Iterator[list[Any]]:
        """In an order that looks random, and depends only on their keys, or on the values if there are no keys."""
        named = self._first_places.items() or self._database.execute("SELECT value, first FROM spool")
        for _, first in sorted((zlib.crc32(name.encode(errors="replace")), first) for name, first in named):
            members = self._database.execute("SELECT value FROM spool WHERE first = ?", [first])
            yield [json.loads(value) for (value,) in members]

    def close(self) -> None:
        self._database.close()


def in_order(placed: Iterable[tuple[int, Value]]) -> Iterator[Value]:
    """Values by their places, which count from 0. They pass straight through until one comes early."""
    placed = iter(placed)
    for expected, (place, value) in enumerate(placed):
        if place != expected:
            break
        yield value
    else:
        return
    with closing(_temporary_database()) as database:
        database.execute("CREATE TABLE waiting (place INTEGER PRIMARY KEY, value TEXT)")
        rest = chain([(place, value)], placed)
        database.executemany("INSERT INTO waiting VALUES (?, ?)", ((at, json.dumps(each)) for at, each in rest))
        for (text,) in database.execute("SELECT value FROM waiting ORDER BY place"):
            yield json.loads(text)
