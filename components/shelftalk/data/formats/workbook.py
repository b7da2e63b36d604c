"""Excel workbooks."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Set
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import load_workbook

from shelftalk.common.settings import unknown
from shelftalk.data.formats.cells import Cells, Ending, ReadOptions, column_key
from shelftalk.data.formats.header import LINES_SEARCHED, first_header, header_rank, under_header
from shelftalk.data.formats.limits import UnreadableError, check_unpacked
from shelftalk.data.rows import as_text

_MOST_ROWS = 2**20  # Excel's own limit
_DIGITS_KEPT = 15


class _Sheet(NamedTuple):
    name: str
    header: list[str]
    above: int  # how many rows are above the header
    known: set[str]  # of the header's keys
    has_rows: bool


def read(path: Path, options: ReadOptions) -> Cells:
    chosen = options.settings.sheet
    with _open(path, options) as book:
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if chosen is not None and chosen not in sheets:
            raise UnreadableError(unknown("sheet", chosen, sheets))
        names = [chosen] if chosen else [name for name in sheets if sheets[name].sheet_state == "visible"]
        found = [_find_header(sheets[name], options) for name in names]
    sheet = _only_table([each for each in found if each], options.titles)

    def lines() -> Iterator[tuple[int, list[str]]]:
        with _open(path, options) as book:
            yield from islice(enumerate(_lines(book[sheet.name]), start=1), sheet.above + 1, None)

    return Cells(sheet.header, lambda: under_header(sheet.header, lines(), options.known), Ending())


def _only_table(sheets: list[_Sheet], titles: Set[str]) -> _Sheet:
    """A second sheet of products may be more of the catalog or last year's, so the user must say."""
    if not sheets:
        raise UnreadableError("it is empty")
    sheets = [sheet for sheet in sheets if sheet.has_rows and sheet.known] or sheets
    best = max(sheets, key=lambda sheet: len(sheet.known))
    alike = [sheet.name for sheet in sheets if len(sheet.known) == len(best.known) or sheet.known & titles]
    if len(alike) > 1 and best.known:
        raise UnreadableError(
            f"the sheets {', '.join(alike)} are alike: join them, or choose one with --set sheet=NAME"
        )
    return best


@contextmanager
def _open(path: Path, options: ReadOptions) -> Iterator[Any]:
    # It warns about styles and other parts that a table does not need.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked(sum(part.file_size for part in archive.infolist()), options.most_unpacked)
        with closing(load_workbook(path, read_only=True, data_only=True, keep_links=False)) as book:
            yield book
    except (UnreadableError, OSError):
        raise
    except Exception as error:  # a damaged part can raise almost anything
        raise UnreadableError(f"it is no Excel workbook, or is damaged or has a password ({error})") from None


def _find_header(sheet: Any, options: ReadOptions) -> _Sheet | None:
    lines = _lines(sheet)
    first = list(islice(lines, LINES_SEARCHED))
    filled = [at for at, cells in enumerate(first) if any(cells)]
    if not filled:
        return None
    best_line = max(filled, key=lambda at: header_rank(first[at], at, options.known))
    above = first_header(first, best_line, options)
    header = first[above]
    known = set(map(column_key, header)) & set(options.known)
    has_rows = above < filled[-1] or any(any(cells) for cells in lines)
    return _Sheet(sheet.title, header, above, known, has_rows)


def _lines(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs record a wrong size, and rows past it would be lost
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        if number > _MOST_ROWS:
            raise UnreadableError(f"it has more than {_MOST_ROWS:,} rows, which is the limit for a sheet")
        yield [_as_shown(cell) for cell in cells]


def _as_shown(cell: Any) -> str:
    """The cell as text, as Excel shows it."""
    value = cell.value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    # Excel keeps 15 digits of a number, and puts zeros for the rest. As "1.23E+17", such an id is seen as rounded.
    if isinstance(value, int | float) and abs(value) >= 10**_DIGITS_KEPT and float(f"{value:.14E}") == float(value):
        return f"{value:.14E}"
    # An id keeps its leading zeros in the cell's format.
    if isinstance(value, int | float) and re.fullmatch("0{2,}", cell.number_format or ""):
        return as_text(value).zfill(len(cell.number_format))
    return as_text(value)
