"""Excel workbooks."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Set
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from shelftalk.catalog.formats.cells import LINES_ABOVE_HEADER, Cells, likeness, under_header
from shelftalk.catalog.formats.limits import UnreadableError, check_unpacked
from shelftalk.catalog.rows import as_text
from shelftalk.catalog.settings import FileSettings
from shelftalk.settings import unknown

_MOST_ROWS = 2**20  # Excel's own limit


def read(path: Path, known: Set[str], settings: FileSettings) -> Cells:
    with _open(path) as book:
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if settings.sheet is not None and settings.sheet not in sheets:
            raise UnreadableError(unknown("sheet", settings.sheet, sheets))
        names = [settings.sheet] if settings.sheet else [n for n in sheets if sheets[n].sheet_state == "visible"]
        headers = {name: found for name in names if (found := _find_header(sheets[name], known))}
    if not headers:
        raise UnreadableError("it is empty")
    best = max(count for count, _, _ in headers.values())
    name, *others = (name for name, (count, _, _) in headers.items() if count == best)
    if others and best:
        raise UnreadableError(f"the sheets {', '.join([name, *others])} are alike: choose one with --set sheet=NAME")
    _, above, header = headers[name]

    def lines() -> Iterator[tuple[int, list[str]]]:
        with _open(path) as book:
            yield from islice(enumerate(_lines(book[name]), start=1), above + 1, None)

    return Cells(header, lambda: under_header(header, lines()))


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    # About styles and other parts that a table does not need.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked(path, sum(part.file_size for part in archive.infolist()))
        with closing(load_workbook(path, read_only=True, data_only=True, keep_links=False)) as book:
            yield book
    except (UnreadableError, OSError):
        raise
    except Exception as error:  # a damaged part can raise almost anything
        raise UnreadableError(f"it is no Excel workbook, or is damaged or has a password ({error})") from None


def _find_header(sheet: Any, known: Set[str]) -> tuple[int, int, list[str]] | None:
    """How many known names it has, how many rows are above it, and its cells."""
    lines = enumerate(islice(_lines(sheet), LINES_ABOVE_HEADER))
    found = max(((likeness(cells, at, known), at, cells) for at, cells in lines if any(cells)), default=None)
    return found and (found[0][0], found[1], found[2])


def _lines(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs record a wrong size, and rows past it would be lost
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        if number > _MOST_ROWS:
            raise UnreadableError(f"it has more than {_MOST_ROWS:,} rows, which is the limit for a sheet")
        yield [_as_shown(cell) for cell in cells]


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    # An id keeps its leading zeros in the cell's format.
    if isinstance(value, int | float) and re.fullmatch("0{2,}", cell.number_format or ""):
        return as_text(value).zfill(len(cell.number_format))
    return as_text(value)
