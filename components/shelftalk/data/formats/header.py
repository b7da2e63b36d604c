"""The header of a grid of cells, such as a CSV file or a sheet. A report may have a title or notes above it."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from shelftalk.data.formats.cells import Numbered, ReadOptions, as_record, column_key
from shelftalk.data.formats.limits import UnreadableError

LINES_SEARCHED = 30  # for the header
_LONGEST_NAME = 100  # characters. A cell may have millions, and only its start is compared.


class HeaderRank(NamedTuple):
    """How much a line looks like the header. Ranks are compared field by field, and the greatest wins."""

    known_names: int
    has_several_cells: bool
    earliness: int
    cells: int


def header_rank(cells: Sequence[str], at: int, known: Set[str]) -> HeaderRank:
    """`at` is the line's place in the file, from 0."""
    keys = [column_key(cell) for cell in cells if cell.strip()]
    return HeaderRank(
        known_names=len(known & set(keys)),
        has_several_cells=len(keys) > 1,
        earliness=-at if keys else -LINES_SEARCHED,
        cells=len(keys),
    )


def first_header(lines: Sequence[Sequence[str]], best_ranked: int, options: ReadOptions) -> int:
    """The place of the header, which is `best_ranked` unless an earlier header has rows of its own.

    That happens when a short export is followed by one with more columns. Its rows must not be skipped as notes.
    """
    for at, cells in enumerate(lines[:best_ranked]):
        known = set(map(column_key, cells)) & set(options.known)
        has_rows = any("".join(below).strip() for below in lines[at + 1 : best_ranked])
        if len(known) > 1 and known & set(options.titles) and has_rows:
            return at
    return best_ranked


class Header:
    """The header that is in force. Exports that were joined end to end bring a new one, maybe in another order."""

    def __init__(self, names: Sequence[str], known: Set[str]) -> None:
        self.keys = [column_key(name) for name in names]
        self._first_keys = set(self.keys) - {""}
        self._any_name = self._first_keys | set(known)
        self._known_as_written = {name for name in names if column_key(name) in known}

    def replaced_by(self, cells: Sequence[str], place: str) -> bool:
        """Whether these cells are a header. If so, it is in force from here on."""
        starts_with_name = column_key(cells[0][:_LONGEST_NAME]) in self._any_name
        if not starts_with_name and self._known_as_written.isdisjoint(cells):
            return False  # a quick test, which settles nearly every row
        keys = [column_key(cell[:_LONGEST_NAME]) for cell in cells]
        filled = set(keys) - {""}
        names = filled & self._any_name
        is_mostly_names = len(names) > 1 and len(names) > len(filled) / 2
        if filled != self._first_keys and not is_mostly_names:
            return False
        added = [cell for cell, key in zip(cells, keys, strict=True) if key in names - self._first_keys]
        if added:
            raise UnreadableError(
                f"{place} is another header, with columns that the first lacks ({', '.join(added)}): "
                "give the joined exports the same columns"
            )
        self.keys = keys
        return True


def under_header(names: Sequence[str], lines: Iterable[tuple[int, Sequence[str]]], known: Set[str]) -> Numbered:
    """Makes a record of each numbered line that is neither empty nor another header."""
    header = Header(names, known)
    for number, cells in lines:
        if "".join(cells).strip() and not header.replaced_by(cells, f"row {number}"):
            yield number, as_record(header.keys, cells)
