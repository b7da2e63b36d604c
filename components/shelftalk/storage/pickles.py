"""Finds the pickles that common libraries write. It catches a mistake, and not code that hides one."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SUFFIXES = (".pkl", ".pickle", ".joblib", ".dill")  # the two oldest protocols have no mark of their own
# The protocol's number, and then an opcode. safetensors may begin with the same two bytes, but then has a small one.
_PICKLE = re.compile(rb"\x80[\x02-\x05][\x28-\x98]")
_ARRAY_OF_OBJECTS = re.compile(rb"\x93NUMPY[^\n]*'\|O'")
_NUMPY_HEADER = 4_096  # bytes that hold the header of an array, and more


def find_pickle(folder: Path) -> Path | None:
    for file in sorted(folder.rglob("*")):
        if file.is_file() and (file.suffix in _SUFFIXES or any(map(_begins_a_pickle, _beginnings(file)))):
            return file
    return None


def _begins_a_pickle(content: bytes) -> bool:
    return bool(_PICKLE.match(content) or _ARRAY_OF_OBJECTS.match(content))


def _beginnings(file: Path) -> Iterator[bytes]:
    """Of the file, and of what is packed in it: torch and NumPy write zip files, and joblib compresses."""
    with file.open("rb") as stream:
        beginning = stream.read(_NUMPY_HEADER)
    yield beginning
    with suppress(zlib.error):
        yield zlib.decompressobj().decompress(beginning, _NUMPY_HEADER)
    for open_compressed in (gzip.open, bz2.open, lzma.open):
        with suppress(OSError, EOFError, lzma.LZMAError, zlib.error), open_compressed(file) as compressed:
            yield compressed.read(_NUMPY_HEADER)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                yield member.read(_NUMPY_HEADER)
