"""Finds the products of a file that got one title, and has their task tell them apart.

The rows wait in a temporary database, which stays in memory while it is small.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise

from shelftalk.common.batching import Gathered
from shelftalk.common.spool import temporary_database
from shelftalk.core.results import PINNED_REASON, Title
from shelftalk.data.rows import Row
from shelftalk.text.clean import fold

Titled = tuple[Gathered, Title]
# It gives a title for each of a group, whatever their order. They need not all have the same title.
TellApart = Callable[[Sequence[tuple[Row, Title]]], list[Title]]

SHARED = "a different product has the same title"
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SAID_ALIKE = {word: str(value) for value, word in enumerate(_NUMBERS)} | {"grey": "gray", "colour": "color"}
# `number` is that of a row. `final` is its title after a repair, and `sound` is that of its latest title.
_ONE_OF_EACH_COPY = """
    CREATE TABLE titles (copy INTEGER PRIMARY KEY, number INTEGER, in_group INTEGER, sound INTEGER, final TEXT);
    INSERT INTO titles SELECT copy, MIN(number), sound, sound, NULL FROM rows WHERE sound NOTNULL GROUP BY copy;
    CREATE INDEX by_group ON titles (in_group);
"""


def sound_of(title: str) -> str:
    """One key for titles that a listener cannot tell apart, such as "a B-12 tea bag" and "b12 teabag"."""
    words = [_SAID_ALIKE.get(word, word) for word in _WORD_OR_NUMBER.findall(fold(title))]
    if words[:1] in (["a"], ["an"]):
        del words[0]
    return "".join(word if word.isalpha() else f"{word} " for word in words)  # "1 2" is not "12"


def is_pin(title: Title) -> bool:
    """A pin that is over a limit on words has the status `too_long`, and keeps its reason."""
    return title.status == "pinned" or title.reason.endswith(PINNED_REASON)


def as_shared(title: Title) -> Title:
    """For a title that could not be told from another. It is sure to have lost a fact, so it has no confidence."""
    if is_pin(title):
        return title
    return title._replace(confidence=0.0, reason="; ".join(filter(None, (title.reason, SHARED))))


def keep_apart(titled: Iterable[Titled], tell_apart: TellApart, inputs: Sequence[str]) -> Iterator[Titled]:
    """The same items in the same order, with their final titles. It reads them all before it gives the first.

    `inputs` are the columns that a title is written from.
    """
    with closing(temporary_database()) as database:
        waiting = _Waiting(database, titled, inputs)
        groups = waiting.groups_of_several()
        while groups:
            for group in groups:
                waiting.repair(group, tell_apart)
            groups = waiting.merge_groups_that_meet()
        yield from waiting.final()


class _Waiting:
    """A group is the rows whose first titles sound alike. Copies are rows with the same inputs and the same title.

    Sounds and copies are known by their hashes. If two sounds had one hash, their groups would only be repaired as one.
    """

    def __init__(self, database: sqlite3.Connection, titled: Iterable[Titled], inputs: Sequence[str]) -> None:
        self._database = database
        database.execute("CREATE TABLE rows (number INTEGER PRIMARY KEY, sound INTEGER, copy INTEGER, record TEXT)")
        records = (_record(each, title, inputs) for each, title in titled)
        database.executemany("INSERT INTO rows (sound, copy, record) VALUES (?, ?, ?)", records)
        database.executescript(_ONE_OF_EACH_COPY)

    def groups_of_several(self) -> list[int]:
        found = self._database.execute("SELECT in_group FROM titles GROUP BY in_group HAVING COUNT(*) > 1")
        return [group for (group,) in found]

    def repair(self, group: int, tell_apart: TellApart) -> None:
        """From the first titles, even if the group has been repaired before."""
        query = "SELECT titles.copy, record FROM titles JOIN rows USING (number) WHERE in_group = ?"
        members = {copy: _titled(record) for copy, record in self._database.execute(query, [group])}
        titles = tell_apart([(each.item, title) for each, title in members.values()])
        changes = (
            (hash(sound_of(title.text)), json.dumps(title), copy) for copy, title in zip(members, titles, strict=True)
        )
        self._database.executemany("UPDATE titles SET sound = ?, final = ? WHERE copy = ?", changes)

    def merge_groups_that_meet(self) -> list[int]:
        """Where a repaired title sounds like one of another group. Gives the merged groups, which need a new repair."""
        query = (
            "SELECT json_group_array(DISTINCT in_group) FROM titles GROUP BY sound HAVING MIN(in_group) < MAX(in_group)"
        )
        merged_into: dict[int, int] = {}
        for (groups,) in self._database.execute(query).fetchall():
            for one, other in pairwise(json.loads(groups)):
                merged_into[_root(one, merged_into)] = _root(other, merged_into)
        roots = {group: _root(group, merged_into) for group in list(merged_into)}
        self._database.executemany("UPDATE titles SET in_group = ?2 WHERE in_group = ?1", roots.items())
        return list(set(roots.values()))

    def final(self) -> Iterator[Titled]:
        query = "SELECT record, final FROM rows LEFT JOIN titles USING (copy) ORDER BY rows.number"
        for record, final in self._database.execute(query):
            each, title = _titled(record)
            yield each, Title(*json.loads(final)) if final else title


def _record(each: Gathered, title: Title, inputs: Sequence[str]) -> tuple[int | None, int | None, str]:
    record = json.dumps([each, title])
    if title.status == "rejected":
        return None, None, record
    return hash(sound_of(title.text)), hash((title, *(each.item[column] for column in inputs))), record


def _titled(record: str) -> Titled:
    each, title = json.loads(record)
    return Gathered(*each), Title(*title)


def _root(group: int, merged_into: dict[int, int]) -> int:
    """The group that this one has become a part of. Each search halves the way for the next."""
    while (parent := merged_into.setdefault(group, group)) != group:
        merged_into[group] = merged_into[parent]
        group = merged_into[group]
    return group
