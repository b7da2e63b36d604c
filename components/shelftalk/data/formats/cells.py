"""What every kind of file is read into: the names of its columns, and a record for each row."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from shelftalk.data.formats.limits import UnreadableError
from shelftalk.data.rows import MALFORMED
from shelftalk.data.settings import FileSettings

_MOST_COLUMNS = 20_000

Record = dict[str, str]  # under the keys of its columns; a malformed one has the reason under MALFORMED
Numbered = Iterator[tuple[int, Record]]  # each with the row number that a spreadsheet or an editor shows


class ReadOptions(NamedTuple):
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
    rows: Callable[[], Numbered]  # each call reads the file anew, and leaves out empty rows
    ending: Ending


@lru_cache(maxsize=_MOST_COLUMNS)
def column_key(name: str) -> str:
    """One key for "Voice Title", "voiceTitle" and "voice_title"."""
    return re.sub(r'^g:|[\s_"\ufeff-]+', "", unicodedata.normalize("NFKC", name).strip().lower())


def disputed(key: str) -> str:
    """The key that marks a record in which two columns named `key` disagree. No column's key has a space."""
    return f"{key} disputed"


def as_record(keys: Sequence[str], cells: Sequence[str]) -> Record:
    """Where several columns have one name, the first of them that is filled counts."""
    record = dict(zip(keys, cells, strict=False))
    if len(record) == min(len(keys), len(cells)):  # no name is repeated
        return record
    record = {}
    for key, cell in zip(keys, cells, strict=False):
        earlier = record.get(key, "").strip()
        if not earlier:
            record[key] = cell
        elif cell.strip() not in ("", earlier):
            record[disputed(key)] = cell
    return record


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
