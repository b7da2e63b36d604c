"""Any file that Shelftalk reads, as a table. Whatever is wrong with it becomes a message that names the file."""

import weakref
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

from shelftalk.catalog.formats.cells import Cells, Numbered, Record, column_key
from shelftalk.catalog.formats.limits import CELL, UnreadableError, check_gzip
from shelftalk.catalog.settings import FileSettings
from shelftalk.errors import InputError
from shelftalk.files import fetched
from shelftalk.storage.s3 import Place

# Modules of `formats`, imported on use. Text may also be packed with gzip.
_TEXT = dict.fromkeys((".csv", ".tsv", ".txt"), "delimited") | dict.fromkeys((".jsonl", ".ndjson"), "json_lines")
_TEXT |= dict.fromkeys((".xml", ".rss", ".atom"), "xml_feed")
_BINARY = {".parquet": "parquet", ".xlsx": "workbook", ".xlsm": "workbook"}


def read_table(path: Place, known: Iterable[str], settings: FileSettings) -> Cells:
    """`known` column names help to find the header."""
    packed = path.suffix.lower() == ".gz"
    module = _TEXT.get(Path(path.stem).suffix.lower()) if packed else (_TEXT | _BINARY).get(path.suffix.lower())
    if module is None:
        raise InputError(
            f"{path}: the name must end in .csv, .tsv, .jsonl or .xml (with or without .gz), .xlsx or .parquet"
        )
    copy = ExitStack()
    file = copy.enter_context(fetched(path))
    with _explained(path, settings.encoding):
        as_opened = _stamp(file)
        if packed:
            check_gzip(file)
        reader = import_module(f"shelftalk.catalog.formats.{module}")
        cells: Cells = reader.read(file, {column_key(name) for name in known}, settings)

    def rows() -> Numbered:
        with _explained(path, settings.encoding):
            for number, record in cells.rows():
                if max(map(len, record.values()), default=0) > CELL:
                    raise UnreadableError(f"row {number} has a cell of over {CELL:,} characters, which is the limit")
                yield number, record
            if _stamp(file) != as_opened:
                raise UnreadableError("it changed while it was being read: try again when it is complete")

    weakref.finalize(rows, copy.close)  # a copy from S3 stays as long as anything can read it
    return Cells(cells.columns, rows)


def _stamp(path: Path) -> tuple[int, int]:
    about = path.stat()
    return about.st_size, about.st_mtime_ns


@contextmanager
def _explained(path: Place, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding.upper()} text: save it as that, or name its encoding, as in --set encoding=cp1252"
        ) from None
    except (UnreadableError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def find_column(cells: Cells, name: str, path: Place) -> str | None:
    """As the file writes it."""
    found = [column for column in cells.columns if column_key(column) == column_key(name)]
    if len(found) > 1:
        raise InputError(f"{path} has {len(found)} columns named '{name}': remove or rename one")
    return found[0] if found else None


def list_columns(cells: Cells) -> str:
    return ", ".join(name.strip() for name in cells.columns if name.strip())[:500] or "none"


def pick(record: Record, columns: Mapping[str, str]) -> dict[str, str]:
    """`columns` gives the file's name for each of ours."""
    return {ours: record.get(column_key(theirs), "").strip() for ours, theirs in columns.items()}
