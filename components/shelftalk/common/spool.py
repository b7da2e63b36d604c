"""Rows that are too many for memory, in a temporary SQLite database. It spills to disk only when it grows."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, TypeVar

Value = TypeVar("Value")
_KIBIBYTES_IN_MEMORY = 16_384


def temporary_database() -> sqlite3.Connection:
    """It makes a file only when it outgrows its memory. No other process sees that file, and closing removes it."""
    # A generator that is given up may be closed by any thread.
    database = sqlite3.connect("", check_same_thread=False)
    database.execute(f"PRAGMA cache_size = -{_KIBIBYTES_IN_MEMORY}")
    return database


class Spool:
    """Stores values under keys, and gives them back grouped by key. A value must survive being written as JSON.

    A value's place is its number in the input, from 0. A group is known by the place of its first value.
    """

    def __init__(self, keyed: Iterable[tuple[str, Any]]) -> None:
        """A value whose key is empty is a group by itself."""
        self._database = temporary_database()
        self._database.execute("CREATE TABLE spool (place INTEGER PRIMARY KEY, first INTEGER, value TEXT)")
        self._first_places: dict[str, int] = {}
        self._database.executemany("INSERT INTO spool VALUES (?, ?, ?)", self._records(keyed))
        self._database.execute("CREATE INDEX by_group ON spool (first, place)")

    def _records(self, keyed: Iterable[tuple[str, Any]]) -> Iterator[tuple[int, int, str]]:
        for place, (key, value) in enumerate(keyed):
            first = self._first_places.setdefault(key, place) if key else place
            yield place, first, json.dumps(value)

    @property
    def has_keys(self) -> bool:
        return bool(self._first_places)

    def values(self) -> Iterator[Any]:
        """In the order in which they came."""
        return (json.loads(value) for (value,) in self._database.execute("SELECT value FROM spool ORDER BY place"))

    def groups(self) -> Iterator[list[tuple[int, Any]]]:
        """In the order of their first members. Each value comes with its place."""
        records = self._database.execute("SELECT first, place, value FROM spool ORDER BY first, place")
        for _, members in groupby(records, key=itemgetter(0)):
            yield [(place, json.loads(value)) for _, place, value in members]

    def shuffled_groups(self) -> Iterator[list[Any]]:
        """In an order that looks random, and depends only on their keys, or on the values if there are no keys."""
        named = self._first_places.items() or self._database.execute("SELECT value, first FROM spool")
        by_checksum = sorted((zlib.crc32(name.encode(errors="replace")), first) for name, first in named)
        for _, first in by_checksum:
            members = self._database.execute("SELECT value FROM spool WHERE first = ?", [first])
            yield [json.loads(value) for (value,) in members]

    def close(self) -> None:
        self._database.close()


def in_order(placed: Iterable[tuple[int, Value]]) -> Iterator[Value]:
    """Sorts values by their places, which count from 0. Nothing is stored as long as they come in order."""
    placed = iter(placed)
    for expected, (place, value) in enumerate(placed):
        if place != expected:
            yield from _sorted_on_disk(chain([(place, value)], placed))
            return
        yield value


def _sorted_on_disk(placed: Iterable[tuple[int, Value]]) -> Iterator[Value]:
    with closing(temporary_database()) as database:
        database.execute("CREATE TABLE waiting (place INTEGER PRIMARY KEY, value TEXT)")
        records = ((place, json.dumps(value)) for place, value in placed)
        database.executemany("INSERT INTO waiting VALUES (?, ?)", records)
        for (text,) in database.execute("SELECT value FROM waiting ORDER BY place"):
            yield json.loads(text)
