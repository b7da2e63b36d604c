"""What every kind of file is read into, and the two shapes that files have: a grid, or records."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from shelftalk.data.formats.limits import UnreadableError
from shelftalk.data.rows import MALFORMED
from shelftalk.data.settings import FileSettings

LINES_ABOVE_HEADER = 30
_MOST_COLUMNS = 20_000

Record = dict[str, str]  # under the keys of its columns; a malformed one has the reason under MALFORMED
Numbered = Iterator[tuple[int, Record]]


class Request(NamedTuple):
    """What a reader needs beside the file."""

    known: Set[str]  # keys of column names, which help to find the header
    titles: Set[str]  # those of them that mark a table of products
    settings: FileSettings
    most_unpacked: int  # bytes


@dataclass
class Ending:
    """How a file ends. It is known once the rows have been read through."""

    cut_off: str = ""  # why the last row is incomplete
    with_newline: bool | None = None  # None for a format that is not made of lines


class Cells(NamedTuple):
    columns: list[str]  # as the file writes them
    rows: Callable[[], Numbered]  # those that are not empty, with the numbers that a spreadsheet or editor shows
    ending: Ending


@lru_cache(maxsize=_MOST_COLUMNS)
def column_key(name: str) -> str:
    """One key for "Voice Title", "voiceTitle" and "voice_title"."""
    return re.sub(r'^g:|[\s_"\ufeff-]+', "", unicodedata.normalize("NFKC", name).strip().lower())


def disputed(key: str) -> str:
    """The key that marks a record in which two columns named `key` disagree. No column's key has a space."""
    return f"{key} disputed"


def as_record(keys: Sequence[str], cells: Sequence[str]) -> Record:
    """Of columns with one name, the first that is filled counts."""
    record = dict(zip(keys, cells, strict=False))
    if len(record) == min(len(keys), len(cells)):
        return record
    record = {}
    for key, cell in zip(keys, cells, strict=False):
        earlier = record.get(key, "").strip()
        if not earlier:
            record[key] = cell
        elif cell.strip() not in ("", earlier):
            record[disputed(key)] = cell
    return record


def likeness(cells: Sequence[str], at: int, known: Set[str]) -> tuple[int, bool, int, int]:
    """Of the line `at` to a header. The most `known` keys win, and else the first line of several cells."""
    keys = [column_key(cell) for cell in cells if cell.strip()]
    return len(known & set(keys)), len(keys) > 1, -at if keys else -LINES_ABOVE_HEADER, len(keys)


def first_header(lines: Sequence[Sequence[str]], likeliest: int, request: Request) -> int:
    """A short export may have one with more columns joined to it. Its own header and rows are then no preamble."""
    for at, cells in enumerate(lines[:likeliest]):
        known = set(map(column_key, cells)) & set(request.known)
        has_rows = any("".join(below).strip() for below in lines[at + 1 : likeliest])
        if len(known) > 1 and known & set(request.titles) and has_rows:
            return at
    return likeliest


class Header:
    """The names above a grid. Exports that were joined end to end bring a new one, maybe in another order."""

    def __init__(self, names: Sequence[str], known: Set[str]) -> None:
        self.keys = [column_key(name) for name in names]
        self._first = set(self.keys) - {""}
        self._known = known
        self._any_name = self._first | set(known)
        self._as_written = {name for name in names if column_key(name) in known}

    def replaced_by(self, cells: Sequence[str], place: str) -> bool:
        """Are these cells a header? If so, it holds from here on."""
        if column_key(cells[0][:100]) not in self._any_name and self._as_written.isdisjoint(cells):
            return False  # a quick test, which settles nearly every row
        keys = [column_key(cell[:100]) for cell in cells]
        filled = set(keys) - {""}
        names = filled & self._any_name
        if filled != self._first and (len(names) < 2 or 2 * len(names) <= len(filled)):
            return False
        if added := [cell for cell, key in zip(cells, keys, strict=True) if key in names - self._first]:
            raise UnreadableError(
                f"{place} is another header, with columns that the first lacks ({', '.join(added)}): "
                "give the joined exports the same columns"
            )
        self.keys = keys
        return True


def under_header(names: Sequence[str], lines: Iterable[tuple[int, Sequence[str]]], known: Set[str]) -> Numbered:
    header = Header(names, known)
    for number, cells in lines:
        if "".join(cells).strip() and not header.replaced_by(cells, f"row {number}"):
            yield number, as_record(header.keys, cells)


def of_records(records: Callable[[], Numbered], record_name: str, ending: Ending | None = None) -> Cells:
    """For a file with no header, whose columns are the names that any of its `records` has."""
    columns: dict[str, str] = {}
    first_fault = ""
    for number, record in records():
        if MALFORMED in record:
            first_fault = first_fault or record[MALFORMED]
            continue
        columns |= {column_key(name): name for name in record}
        if len(columns) > _MOST_COLUMNS:
            raise UnreadableError(f"by row {number} it has more than {_MOST_COLUMNS:,} columns, which is the limit")
    if not columns:
        raise UnreadableError(first_fault or f"it is empty: it has no {record_name}")

    def rows() -> Numbered:
        for number, record in records():
            if MALFORMED in record:
                yield number, record
            elif "".join(record.values()).strip():
                yield number, as_record([column_key(name) for name in record], list(record.values()))

    return Cells(list(columns.values()), rows, ending or Ending())
