"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from shelftalk.data.formats.cells import Cells, Ending, Numbered, ReadOptions, as_record
from shelftalk.data.formats.header import LINES_SEARCHED, Header, first_header, header_rank
from shelftalk.data.formats.limits import MAX_ROW_BYTES, UnreadableError, open_text
from shelftalk.data.formats.quoting import RowSplitter, SplitRow
from shelftalk.data.rows import MALFORMED

_SEPARATORS = ("\t", ",", ";", "|")
_LONGEST_HEADER = 100_000
_QUOTES = "a cell with a separator, a quote or a line break must be in quotes"
_ROWS_SAMPLED = 200
_MANY_FULL_ROWS = 10
_USUALLY = 0.9  # of the rows


class _Dialect(NamedTuple):
    encoding: str
    separator: str
    lines_above: int  # the header


class _Padding(NamedTuple):
    """How the file's rows end. Some programs leave out the empty cells at the end of a row, and some add more."""

    extra_cells: int  # empty ones past the header's end, in the usual row
    rows_are_full: bool  # nearly all have at least the header's number of cells
    many_are_full: bool  # so many that a short row is a fault, and not the way in which somebody types


def read(path: Path, options: ReadOptions) -> Cells:
    # Higher than our own limit for a cell, so that the user gets our message and not that of `csv`.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    dialect = _find_dialect(path, options)
    with _open(path, dialect) as (_, names, rows):
        padding = _find_padding([len(row.cells) - len(names) for _, row in islice(rows, _ROWS_SAMPLED)])
    ending = Ending()
    return Cells(names, lambda: _records(path, dialect, padding, options, ending), ending)


def _find_dialect(path: Path, options: ReadOptions) -> _Dialect:
    with open_text(path, options.settings.encoding) as (file, meter):
        first_lines = []
        for line in islice(file, LINES_SEARCHED):
            first_lines.append(line[:_LONGEST_HEADER])
            meter.next_row()
    if not "".join(first_lines).strip():
        raise UnreadableError("it is empty")
    # The header is the line, and the separator is the sign, that give the most known column names.
    ranks = {
        (at, sign): header_rank(_split(line, sign), at, options.known)
        for at, line in enumerate(first_lines)
        for sign in _SEPARATORS
    }
    best_line, separator = max(ranks, key=lambda choice: ranks[choice])
    grid = [_split(line, separator) for line in first_lines]
    return _Dialect(options.settings.encoding, separator, first_header(grid, best_line, options))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator), [])


def _find_padding(surpluses: list[int]) -> _Padding:
    """`surpluses` says how many more cells than the header each of the first rows has."""
    counts = Counter(surpluses)
    # The most common one. In a tie, the one nearest to the header's width.
    usual = min(counts, key=lambda surplus: (-counts[surplus], abs(surplus)), default=0)
    others = surpluses[:-1]  # the last may be the one that is cut off
    full = sum(surplus >= 0 for surplus in others)
    return _Padding(
        extra_cells=max(usual, 0),
        rows_are_full=full >= _USUALLY * len(others),
        many_are_full=full >= _MANY_FULL_ROWS,
    )


@contextmanager
def _open(path: Path, dialect: _Dialect) -> Iterator[tuple[RowSplitter, list[str], Iterator[tuple[int, SplitRow]]]]:
    """Gives the splitter, the header's names, and the rows below that are not empty, numbered as in a spreadsheet."""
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
            header_number = dialect.lines_above + 1
            for number, row in enumerate(rows, start=header_number + 1):
                meter.next_row()
                if "".join(row.cells).strip():
                    yield number, row

        yield splitter, header.cells, below()


def _records(path: Path, dialect: _Dialect, padding: _Padding, options: ReadOptions, ending: Ending) -> Numbered:
    with _open(path, dialect) as (splitter, names, rows):
        header = Header(names, options.known)
        in_pieces = False  # a row has broken up, and the short rows that follow are the rest of it
        for number, row, following in _with_following(rows):
            if header.replaced_by(row.cells, f"line {row.line}"):
                splitter.width = len(header.keys)
                continue
            is_short = len(row.cells) < splitter.width
            in_pieces = row.stray_quote or (is_short and (in_pieces or _is_broken(row, following, splitter, padding)))
            fault = _fault(row, splitter, padding, in_pieces)
            if following is None and (row.unfinished or not in_pieces):
                ending.cut_off = _cut_off(row, splitter, padding)
                fault = ending.cut_off or fault
            record = as_record(header.keys, row.cells)
            if fault:
                # The last cell may be half of an id, which would name another product.
                record = as_record(header.keys, row.cells[:-1]) | {MALFORMED: fault}
            yield number, record
        ending.with_newline = splitter.ends_with_newline


def _with_following(rows: Iterator[tuple[int, SplitRow]]) -> Iterator[tuple[int, SplitRow, SplitRow | None]]:
    """Each number and row, with the next row. The last has None."""
    current = next(rows, None)
    while current is not None:
        upcoming = next(rows, None)
        number, row = current
        yield number, row, upcoming[1] if upcoming else None
        current = upcoming


def _is_broken(row: SplitRow, following: SplitRow | None, splitter: RowSplitter, padding: _Padding) -> bool:
    """A line break outside quotes makes two short rows, which share the cell that it was in."""
    if following is None or not (padding.rows_are_full and padding.many_are_full):
        return False
    return len(row.cells) + len(following.cells) == splitter.width + 1


def _fault(row: SplitRow, splitter: RowSplitter, padding: _Padding, in_pieces: bool) -> str:
    if row.stray_quote:
        return f"line {row.line} has a stray quote ({_QUOTES})"
    if in_pieces or _has_too_many_cells(row, splitter, padding):
        return f"line {row.line} has {len(row.cells)} cells, and the header {splitter.width} ({_QUOTES})"
    return ""


def _has_too_many_cells(row: SplitRow, splitter: RowSplitter, padding: _Padding) -> bool:
    """An empty cell past the header's end counts too: an unquoted separator may have pushed it there."""
    extra = row.cells[splitter.width :]
    if not extra:
        return False
    if "".join(extra).strip() or splitter.splits_a_phrase(row.text):
        return True
    if splitter.spaced:  # typed by hand, where a spare separator is common
        return len(extra) > padding.extra_cells and bool(row.cells[splitter.width - 1].strip())
    return len(extra) > padding.extra_cells


def _cut_off(last: SplitRow, splitter: RowSplitter, padding: _Padding) -> str:
    """Why the last row looks incomplete. Empty if it does not."""
    if last.unfinished:
        return f"line {last.line}, the last, ends inside a quoted cell"
    if len(last.cells) >= splitter.width or not padding.rows_are_full:
        return ""
    # A cut leaves no line end. With one, this may be a footer, or a small file that somebody typed.
    if splitter.ends_with_newline and (len(last.cells) == 1 or not padding.many_are_full):
        return ""
    return f"line {last.line}, the last, has {len(last.cells)} of {splitter.width} cells"
