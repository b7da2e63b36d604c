"""The most that a file may hold, and a stream of text that keeps to it."""

import codecs
import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

CELL = 5_000_000  # characters; a description may hold a picture
ROW = 32 * 2**20  # bytes
NESTING = 64
_UNPACKED_ALWAYS, _UNPACKED_TIMES, _UNPACKED_NEVER = 256 * 2**20, 200, 16 * 2**30
_MARKED = {
    (codecs.BOM_UTF8,): "utf-8-sig",
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",  # before UTF-16, whose mark starts alike
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}


class UnreadableError(ValueError):
    """The message names the cause, and leaves the file's name to whoever catches it."""


def unpacked_limit(path: Path) -> int:
    return min(max(_UNPACKED_ALWAYS, _UNPACKED_TIMES * path.stat().st_size), _UNPACKED_NEVER)


def check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableError(f"it unpacks to more than {limit // 2**20:,} MB, the limit for a file of its size")


def check_gzip(path: Path, limit: int) -> None:
    """Unpacking alone is a hundred times as fast as reading rows, and gzip's own record of the size can be wrong."""
    size = 0
    with gzip.open(path) as file:
        while block := file.read(2**22):
            size += len(block)
            check_unpacked(size, limit)


def check_nesting(depth: int, place: str) -> None:
    if depth > NESTING:
        raise UnreadableError(f"{place} is nested more than {NESTING} deep, which is the limit")


class Meter(io.RawIOBase):
    """Stops a row that never ends before it fills the memory. A reader calls `next_row` after each."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile) -> None:
        self._file, self._rows, self._in_row = file, 0, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._file.read(len(buffer))
        buffer[: len(block)] = block
        self._in_row += len(block)
        if self._in_row > ROW:
            raise UnreadableError(f"row {self._rows + 1} is larger than {ROW // 2**20} MB, which is the limit")
        return len(block)

    def next_row(self) -> None:
        self._rows, self._in_row = self._rows + 1, 0


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[tuple[IO[str], Meter]]:
    """A byte-order mark overrules `encoding`."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        meter = Meter(file)
        stream = io.BufferedReader(meter, 2**16)
        start = stream.peek(4)
        encoding = next((name for marks, name in _MARKED.items() if start.startswith(marks)), encoding)
        yield io.TextIOWrapper(stream, encoding, newline=""), meter
