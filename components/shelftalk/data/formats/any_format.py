"""Reads a file of any format, chosen by its name. Whatever is wrong with it becomes a message that names the file."""

import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

from shelftalk.common.errors import InputError
from shelftalk.data.formats.archive import unzipped
from shelftalk.data.formats.cells import Cells, Numbered, ReadOptions, column_key
from shelftalk.data.formats.limits import MAX_CELL_CHARACTERS, UnreadableError, check_gzip, unpacked_limit
from shelftalk.data.rows import MALFORMED
from shelftalk.data.settings import FileSettings
from shelftalk.storage.files import fetched
from shelftalk.storage.s3 import Place

# The module of this folder that reads each suffix. It is imported on use, because Arrow and openpyxl are slow to
# import and `generate` seldom needs them. Text may also be packed with gzip, and any format with zip.
_TEXT_FORMATS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".txt": "delimited",
    ".jsonl": "json_lines",
    ".ndjson": "json_lines",
    ".json": "json_array",
    ".xml": "xml_feed",
    ".rss": "xml_feed",
    ".atom": "xml_feed",
}
_FORMATS = _TEXT_FORMATS | {".parquet": "parquet", ".xlsx": "workbook", ".xlsm": "workbook"}
# More malformed rows than both of these mean that the whole file is misread.
_FEW_ROWS = 5
_SMALL_SHARE = 0.05


def read_cells(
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
    file = copies.enter_context(fetched(path))
    with _explained(path, settings.encoding):
        as_opened = _size_and_time(file)
        options = ReadOptions(
            known=set(map(column_key, known)),
            titles=set(map(column_key, titles)),
            settings=settings,
            most_unpacked=unpacked_limit(file),
        )
        to_read = file
        if path.suffix.lower() == ".gz":
            check_gzip(file, options.most_unpacked)
        if path.suffix.lower() == ".zip":
            to_read = copies.enter_context(unzipped(file, _FORMATS, options.most_unpacked))
        reader = import_module(f"shelftalk.data.formats.{_format_of(to_read)}")
        cells: Cells = reader.read(to_read, options)

    def rows() -> Numbered:
        with _explained(path, settings.encoding):
            yield from _checked(cells.rows(), path, keep_malformed)
            if _size_and_time(file) != as_opened:
                raise UnreadableError("it changed while it was being read: try again when it is complete")

    weakref.finalize(rows, copies.close)  # a copy from S3 or from a zip stays as long as anything can read it
    return cells._replace(rows=rows)


def _format_of(path: Path) -> str | None:
    if path.suffix.lower() == ".gz":
        return _TEXT_FORMATS.get(Path(path.stem).suffix.lower())
    return _FORMATS.get(path.suffix.lower())


def _checked(rows: Numbered, path: Place, keep_malformed: bool) -> Numbered:
    count = 0
    malformed = 0
    first_fault = ""
    for number, record in rows:
        if max(map(len, record.values()), default=0) > MAX_CELL_CHARACTERS:
            raise UnreadableError(
                f"row {number} has a cell of over {MAX_CELL_CHARACTERS:,} characters, which is the limit"
            )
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


def _size_and_time(path: Path) -> tuple[int, int]:
    about = path.stat()
    return about.st_size, about.st_mtime_ns


@contextmanager
def _explained(path: Place, encoding: str) -> Iterator[None]:
    """Turns a reader's errors into messages for the user."""
    try:
        yield
    except UnicodeError as error:
        ends_early = any(words in str(error) for words in ("end of data", "truncated"))
        or_cut_off = "is cut off inside a character, or " if ends_early else ""
        raise InputError(
            f"{path} {or_cut_off}is not {encoding.upper()} text: "
            "save it as that, or name its encoding, as in --set encoding=cp1252"
        ) from None
    except (UnreadableError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
