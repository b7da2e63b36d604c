"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from shelftalk.data.formats.cells import (
    LINES_ABOVE_HEADER,
    Cells,
    Ending,
    Header,
    Numbered,
    Request,
    as_record,
    first_header,
    likeness,
)
from shelftalk.data.formats.limits import ROW, UnreadableError, open_text
from shelftalk.data.formats.quoting import RowSplitter, SplitRow
from shelftalk.data.rows import MALFORMED

_SEPARATORS = ("\t", ",", ";", "|")
_LONGEST_HEADER = 100_000
_QUOTES = "a cell with a separator, a quote or a line break must be in quotes"
_ROWS_SAMPLED = 200
_ROWS_THAT_MAKE_A_HABIT = 10
_USUALLY = 0.9


class _Dialect(NamedTuple):
    encoding: str
    separator: str
    lines_above: int  # the header


class _Habits(NamedTuple):
    """Some programs leave out the empty cells at the end of a row, and some add more."""

    extra_cells: int  # empty ones past the header's end, in the usual row
    fills_rows: bool
    well_attested: bool


def read(path: Path, request: Request) -> Cells:
    # Past the limit for a cell, so that the check which all formats share can name the cell.
    csv.field_size_limit(max(csv.field_size_limit(), ROW))
    dialect = _find_dialect(path, request)
    with _open(path, dialect) as (_, names, rows):
        habits = _find_habits([len(row.cells) - len(names) for _, row in islice(rows, _ROWS_SAMPLED)])
    ending = Ending()
    return Cells(names, lambda: _records(path, dialect, habits, request, ending), ending)


def _find_dialect(path: Path, request: Request) -> _Dialect:
    with open_text(path, request.settings.encoding) as (file, meter):
        first_lines = []
        for line in islice(file, LINES_ABOVE_HEADER):
            first_lines.append(line[:_LONGEST_HEADER])
            meter.next_row()
    if not "".join(first_lines).strip():
        raise UnreadableError("it is empty")
    # The header is the line, and the separator the sign, that give the most known column names.
    _, above, separator = max(
        (
            (likeness(next(csv.reader([line], delimiter=sign), []), at, request.known), at, sign)
            for at, line in enumerate(first_lines)
            for sign in _SEPARATORS
        ),
        key=lambda choice: choice[0],
    )
    grid = [next(csv.reader([line], delimiter=separator), []) for line in first_lines]
    return _Dialect(request.settings.encoding, separator, first_header(grid, above, request))


def _find_habits(surpluses: list[int]) -> _Habits:
    """From how many more cells than the header each of the first rows has."""
    counts = Counter(surpluses)
    usual = min(counts, key=lambda surplus: (-counts[surplus], abs(surplus)), default=0)
    others = surpluses[:-1]  # the last may be the one that is cut off
    full = sum(surplus >= 0 for surplus in others)
    return _Habits(max(usual, 0), full >= _USUALLY * len(others), full >= _ROWS_THAT_MAKE_A_HABIT)


@contextmanager
def _open(path: Path, dialect: _Dialect) -> Iterator[tuple[RowSplitter, list[str], Iterator[tuple[int, SplitRow]]]]:
    """With the header's names, and the rows below it that are not empty, numbered as a spreadsheet would."""
    with open_text(path, dialect.encoding) as (file, meter):
        for _ in range(dialect.lines_above):
            file.readline()
            meter.next_row()
        splitter = RowSplitter(file, dialect.separator, dialect.lines_above)
        rows = iter(splitter)
        header = next(rows)
        if header.stray_quote or header.unfinished:
            raise UnreadableError(f"line {header.line}, the header, has a stray quote")
        splitter.width = len(header.cells)
        splitter.spaced = f"{dialect.separator} " in header.text

        def below() -> Iterator[tuple[int, SplitRow]]:
            for number, row in enumerate(rows, start=dialect.lines_above + 2):
                meter.next_row()
                if "".join(row.cells).strip():
                    yield number, row

        yield splitter, header.cells, below()


def _records(path: Path, dialect: _Dialect, habits: _Habits, request: Request, ending: Ending) -> Numbered:
    with _open(path, dialect) as (splitter, names, rows):
        header = Header(names, request.known)
        in_pieces = False  # a row has broken up, and the short rows that follow are the rest of it
        for (number, row), (_, following) in pairwise(chain(rows, [(0, None)])):
            assert row is not None
            if header.replaced_by(row.cells, f"line {row.line}"):
                splitter.width = len(header.keys)
                continue
            is_short = len(row.cells) < splitter.width
            in_pieces = row.stray_quote or (is_short and (in_pieces or _is_broken(row, following, splitter, habits)))
            fault = _fault(row, splitter, habits, in_pieces)
            if following is None and (row.unfinished or not in_pieces):
                ending.cut_off = _cut_off(row, splitter, habits)
                fault = ending.cut_off or fault
            record = as_record(header.keys, row.cells)
            if fault:
                # The last cell may be half of an id, which would name another product.
                record = as_record(header.keys, row.cells[:-1]) | {MALFORMED: fault}
            yield number, record
        ending.with_newline = splitter.ends_with_newline


def _is_broken(row: SplitRow, following: SplitRow | None, splitter: RowSplitter, habits: _Habits) -> bool:
    """A line break outside quotes makes two short rows, which share the cell that it was in."""
    if following is None or not (habits.fills_rows and habits.well_attested):
        return False
    return len(row.cells) + len(following.cells) == splitter.width + 1


def _fault(row: SplitRow, splitter: RowSplitter, habits: _Habits, in_pieces: bool) -> str:
    if row.stray_quote:
        return f"line {row.line} has a stray quote ({_QUOTES})"
    if in_pieces or _has_too_many_cells(row, splitter, habits):
        return f"line {row.line} has {len(row.cells)} cells, and the header {splitter.width} ({_QUOTES})"
    return ""


def _has_too_many_cells(row: SplitRow, splitter: RowSplitter, habits: _Habits) -> bool:
    """An empty cell past the header's end counts too: an unquoted separator may have pushed it there."""
    extra = row.cells[splitter.width :]
    if not extra:
        return False
    if "".join(extra).strip() or splitter.splits_a_phrase(row.text):
        return True
    if splitter.spaced:  # typed by hand, where a spare separator is common
        return len(extra) > habits.extra_cells and bool(row.cells[splitter.width - 1].strip())
    return len(extra) > habits.extra_cells


def _cut_off(last: SplitRow, splitter: RowSplitter, habits: _Habits) -> str:
    if last.unfinished:
        return f"line {last.line}, the last, ends inside a quoted cell"
    if len(last.cells) >= splitter.width or not habits.fills_rows:
        return ""
    # A cut leaves no line end. With one, this may be a footer, or a small file that somebody typed.
    if splitter.ends_with_newline and (len(last.cells) == 1 or not habits.well_attested):
        return ""
    return f"line {last.line}, the last, has {len(last.cells)} of {splitter.width} cells"
