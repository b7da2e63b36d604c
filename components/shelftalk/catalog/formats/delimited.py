"""CSV and TSV."""

import csv
from collections.abc import Iterator, Set
from itertools import islice
from pathlib import Path

from shelftalk.catalog.formats.cells import LINES_ABOVE_HEADER, Cells, likeness, under_header
from shelftalk.catalog.formats.limits import ROW, UnreadableError, open_text
from shelftalk.catalog.settings import FileSettings

_SEPARATORS = ("\t", ",", ";", "|")
_LONGEST_HEADER = 100_000
_QUOTES = "a cell with a separator or a quote must be in quotes"


def read(path: Path, known: Set[str], settings: FileSettings) -> Cells:
    # Past the limit for a cell, so that the check which all formats share can name the cell.
    csv.field_size_limit(max(csv.field_size_limit(), ROW))
    with open_text(path, settings.encoding) as (file, meter):
        first_lines = []
        for line in islice(file, LINES_ABOVE_HEADER):
            first_lines.append(line[:_LONGEST_HEADER])
            meter.next_row()
    if not "".join(first_lines).strip():
        raise UnreadableError("it is empty")
    # The header is the line, and the separator the sign, that give the most known column names.
    _, above, separator = max(
        (
            (likeness(next(csv.reader([line], delimiter=sign), []), at, known), at, sign)
            for at, line in enumerate(first_lines)
            for sign in _SEPARATORS
        ),
        key=lambda choice: choice[0],
    )

    def lines(skip: int) -> Iterator[tuple[int, list[str]]]:
        return islice(_lines(path, settings.encoding, above, separator), skip, None)

    _, header = next(lines(0))
    return Cells(header, lambda: under_header(header, lines(1)))


def _lines(path: Path, encoding: str, above: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    number, width = above, 0
    with open_text(path, encoding) as (file, meter):
        for _ in range(above):
            file.readline()
            meter.next_row()
        try:
            # Unless it is strict, an unclosed quote swallows rows without a word.
            for cells in csv.reader(file, delimiter=separator, strict=True, skipinitialspace=True):
                number, width = number + 1, width or len(cells)
                meter.next_row()
                if len(cells) > width and "".join(cells[width:]).strip():
                    raise UnreadableError(f"row {number} has {len(cells)} cells, and the header {width}: {_QUOTES}")
                yield number, cells
        except csv.Error as error:
            raise UnreadableError(f"row {number + 1}: {error} ({_QUOTES})") from None
