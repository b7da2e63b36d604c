"""Any file that Shelftalk reads, as a table. Whatever is wrong with it becomes a message that names the file."""

import weakref
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

from shelftalk.common.errors import InputError
from shelftalk.data.formats.archive import unzipped
from shelftalk.data.formats.cells import Cells, Numbered, Record, Request, column_key, disputed
from shelftalk.data.formats.limits import CELL, UnreadableError, check_gzip, unpacked_limit
from shelftalk.data.rows import MALFORMED
from shelftalk.data.settings import FileSettings
from shelftalk.storage.files import fetched
from shelftalk.storage.s3 import Place

# Modules of `formats`, imported on use. Text may also be packed with gzip, and any of them with zip.
_TEXT = dict.fromkeys((".csv", ".tsv", ".txt"), "delimited") | dict.fromkeys((".jsonl", ".ndjson"), "json_lines")
_TEXT |= {".json": "json_array"} | dict.fromkeys((".xml", ".rss", ".atom"), "xml_feed")
_FORMATS = _TEXT | {".parquet": "parquet", ".xlsx": "workbook", ".xlsm": "workbook"}
# More malformed rows than both of these mean that the whole file is misread.
_FEW_ROWS = 5
_SMALL_SHARE = 0.05


def read_table(
    path: Place,
    known: Iterable[str],
    settings: FileSettings,
    *,
    titles: Iterable[str] = (),
    keep_malformed: bool = False,
) -> Cells:
    """`known` column names help to find the header, and those of `titles` to find the sheets that hold products.

    A malformed row refuses the file. With `keep_malformed`, a few are given as records with a reason under MALFORMED.
    """
    if path.suffix.lower() != ".zip" and not _format_of(Path(path.name)):
        raise InputError(
            f"{path}: the name must end in .csv, .tsv, .json, .jsonl or .xml (with or without .gz), "
            ".xlsx, .parquet or .zip"
        )
    copies = ExitStack()
    file = table = copies.enter_context(fetched(path))
    with _explained(path, settings.encoding):
        as_opened = _stamp(file)
        request = Request(set(map(column_key, known)), set(map(column_key, titles)), settings, unpacked_limit(file))
        if path.suffix.lower() == ".gz":
            check_gzip(file, request.most_unpacked)
        if path.suffix.lower() == ".zip":
            table = copies.enter_context(unzipped(file, _FORMATS, request.most_unpacked))
        cells: Cells = import_module(f"shelftalk.data.formats.{_format_of(table)}").read(table, request)

    def rows() -> Numbered:
        with _explained(path, settings.encoding):
            yield from _checked(cells.rows(), path, keep_malformed)
            if _stamp(file) != as_opened:
                raise UnreadableError("it changed while it was being read: try again when it is complete")

    weakref.finalize(rows, copies.close)  # a copy from S3 or from a zip stays as long as anything can read it
    return cells._replace(rows=rows)


def _format_of(path: Path) -> str | None:
    if path.suffix.lower() == ".gz":
        return _TEXT.get(Path(path.stem).suffix.lower())
    return _FORMATS.get(path.suffix.lower())


def _checked(rows: Numbered, path: Place, keep_malformed: bool) -> Numbered:
    count = 0
    malformed = 0
    first_fault = ""
    for number, record in rows:
        if max(map(len, record.values()), default=0) > CELL:
            raise UnreadableError(f"row {number} has a cell of over {CELL:,} characters, which is the limit")
        if MALFORMED in record:
            if not keep_malformed:
                raise UnreadableError(record[MALFORMED])
            malformed += 1
            first_fault = first_fault or record[MALFORMED]
        count += 1
        yield number, record
    if not count:
        raise InputError(f"{path} has no rows, only the names of columns")
    if malformed == count or malformed > max(_FEW_ROWS, _SMALL_SHARE * count):
        raise UnreadableError(f"{malformed:,} of its {count:,} rows are malformed. The first: {first_fault}")


def _stamp(path: Path) -> tuple[int, int]:
    about = path.stat()
    return about.st_size, about.st_mtime_ns


@contextmanager
def _explained(path: Place, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        ends_early = any(words in str(error) for words in ("end of data", "truncated"))
        raise InputError(
            f"{path} {'is cut off inside a character, or ' * ends_early}is not {encoding.upper()} text: "
            "save it as that, or name its encoding, as in --set encoding=cp1252"
        ) from None
    except (UnreadableError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def find_column(cells: Cells, name: str, path: Place) -> str | None:
    """As the file writes it. Several columns may have the name, as long as they never disagree."""
    key = column_key(name)
    found = [column for column in cells.columns if column_key(column) == key]
    if len(found) > 1:
        for number, record in cells.rows():
            if disputed(key) in record and MALFORMED not in record:
                raise InputError(
                    f"{path} has {len(found)} columns named '{name}', which disagree in row {number}: "
                    "remove or rename one"
                )
    return found[0] if found else None


def list_columns(cells: Cells) -> str:
    return ", ".join(name.strip() for name in cells.columns if name.strip())[:500] or "none"


def pick(record: Record, columns: Mapping[str, str]) -> dict[str, str]:
    """`columns` gives the file's name for each of ours."""
    return {ours: record.get(column_key(theirs), "").strip() for ours, theirs in columns.items()}


def malformed_row(cells: Cells, record: Record, columns: Mapping[str, str]) -> dict[str, str] | None:
    """What identifies a malformed record, with the reason. Past the first, a cell may belong to another column."""
    if MALFORMED not in record:
        return None
    kept = {ours: theirs for ours, theirs in columns.items() if ours == "title" or theirs == cells.columns[0]}
    return dict.fromkeys(columns, "") | pick(record, kept) | {MALFORMED: record[MALFORMED]}
