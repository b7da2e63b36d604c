"""The most that a file may hold, and a stream of text that keeps to it."""

import codecs
import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

_MB = 2**20
MAX_CELL_CHARACTERS = 5_000_000  # a description may hold a picture
MAX_ROW_BYTES = 32 * _MB
MAX_NESTING = 64
# A packed file may unpack to this many times its size, within the two bounds.
_UNPACKED_TIMES = 200
_LOWEST_UNPACKED_LIMIT = 256 * _MB
_HIGHEST_UNPACKED_LIMIT = 16 * 1024 * _MB
_BUFFER_BYTES = 2**16
_ENCODINGS_BY_MARK = {
    (codecs.BOM_UTF8,): "utf-8-sig",
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",  # before UTF-16, whose mark starts alike
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}


class UnreadableError(ValueError):
    """The message names the cause, and leaves the file's name to whoever catches it."""


def unpacked_limit(path: Path) -> int:
    by_its_size = _UNPACKED_TIMES * path.stat().st_size
    return min(max(by_its_size, _LOWEST_UNPACKED_LIMIT), _HIGHEST_UNPACKED_LIMIT)


def check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableError(f"it unpacks to more than {limit // _MB:,} MB, the limit for a file of its size")


def check_gzip(path: Path, limit: int) -> None:
    """Unpacks it once to learn its size, as gzip's own record can be wrong. That is far faster than reading rows."""
    size = 0
    with gzip.open(path) as file:
        while block := file.read(4 * _MB):
            size += len(block)
            check_unpacked(size, limit)


def check_nesting(depth: int, place: str) -> None:
    if depth > MAX_NESTING:
        raise UnreadableError(f"{place} is nested more than {MAX_NESTING} deep, which is the limit")


class Meter(io.RawIOBase):
    """Stops a row that never ends before it fills the memory. A reader calls `next_row` after each."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile) -> None:
        self._file = file
        self._rows = 0
        self._bytes_in_row = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._file.read(len(buffer))
        buffer[: len(block)] = block
        self._bytes_in_row += len(block)
        if self._bytes_in_row > MAX_ROW_BYTES:
            raise UnreadableError(f"row {self._rows + 1} is larger than {MAX_ROW_BYTES // _MB} MB, which is the limit")
        return len(block)

    def next_row(self) -> None:
        self._rows += 1
        self._bytes_in_row = 0


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[tuple[IO[str], Meter]]:
    """A byte-order mark overrules `encoding`."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        meter = Meter(file)
        stream = io.BufferedReader(meter, _BUFFER_BYTES)
        start = stream.peek(4)
        encoding = next((name for marks, name in _ENCODINGS_BY_MARK.items() if start.startswith(marks)), encoding)
        yield io.TextIOWrapper(stream, encoding, newline=""), meter
