"""What every kind of file is read into, and the two shapes that files have: a grid, or records."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from shelftalk.catalog.formats.limits import UnreadableError

LINES_ABOVE_HEADER = 30
_MOST_COLUMNS = 20_000

Record = dict[str, str]  # under the keys of its columns
Numbered = Iterator[tuple[int, Record]]


class Cells(NamedTuple):
    columns: list[str]  # as the file writes them
    rows: Callable[[], Numbered]  # those that are not empty, with the numbers that a spreadsheet or editor shows


@lru_cache(maxsize=_MOST_COLUMNS)
def column_key(name: str) -> str:
    """One key for "Voice Title", "voiceTitle" and "voice_title"."""
    return re.sub(r'^g:|[\s_"\ufeff-]+', "", unicodedata.normalize("NFKC", name).strip().lower())


def likeness(cells: Sequence[str], at: int, known: Set[str]) -> tuple[int, bool, int, int]:
    """Of the line `at` to a header. The most `known` keys win, and else the first line of several cells."""
    keys = [column_key(cell) for cell in cells if cell.strip()]
    return len(known & set(keys)), len(keys) > 1, -at if keys else -LINES_ABOVE_HEADER, len(keys)


def under_header(header: Sequence[str], lines: Iterable[tuple[int, Sequence[str]]]) -> Numbered:
    keys = [column_key(name) for name in header]
    for number, cells in lines:
        # Exports that were joined end to end repeat their header.
        if "".join(cells).strip() and cells != header:
            yield number, dict(zip(keys, cells, strict=False))


def of_records(records: Callable[[], Numbered], record_name: str) -> Cells:
    """For a file with no header, whose columns are the names that any of its `records` has."""
    columns: dict[str, str] = {}
    for number, record in records():
        columns |= {column_key(name): name for name in record}
        if len(columns) > _MOST_COLUMNS:
            raise UnreadableError(f"by row {number} it has more than {_MOST_COLUMNS:,} columns, which is the limit")
    if not columns:
        raise UnreadableError(f"it is empty: it has no {record_name}")

    def rows() -> Numbered:
        for number, record in records():
            if "".join(record.values()).strip():
                yield number, {column_key(name): value for name, value in record.items()}

    return Cells(list(columns.values()), rows)
