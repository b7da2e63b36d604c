"""Answers from a workspace's SQLite files, kept in `index/` so that a command need not import their libraries.

A file has two lines of JSON: a header, and the answer. The header names the state in which the database was read.
An answer is used only while the database is in that state, so it does not matter who changes the database, or how.
"""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from shelftalk import __version__
from shelftalk.storage.files import atomic_write
from shelftalk.storage.workspace import Database, Workspace

FORMAT = 1
# Places in the header of a SQLite file: https://www.sqlite.org/fileformat.html#the_database_header
_HEADER_BYTES = 100
_WRITE_VERSION = slice(18, 19)
_CHANGE_COUNTER = slice(24, 28)
_ROLLBACK_JOURNAL = b"\x01"

Answer = TypeVar("Answer")


class IndexedQuery(Generic[Answer]):
    """A query whose last answer is kept, in memory and in a file. `run` asks the database itself."""

    def __init__(
        self, workspace: Workspace, database: Database, name: str, answer_type: type[Answer], run: Callable[..., Answer]
    ) -> None:
        self._is_remote = workspace.is_remote(database)
        self._database = workspace.file(database)
        self._file = workspace.root / "index" / f"{name}.jsonl"
        self._adapter = TypeAdapter(answer_type)
        self._run = run
        self._last: tuple[dict[str, Any], Answer] | None = None

    def answer(self, *arguments: int) -> Answer:
        state = None if self._is_remote else _state_of(self._database)
        if state is None:
            return self._run(*arguments)
        # With the path, because an answer may name files, and a copy of the workspace has its own.
        database = {"path": str(self._database), **state}
        key = {"format": FORMAT, "shelftalk": __version__, "database": database, "arguments": arguments}
        if self._last and self._last[0] == key:
            return self._last[1]
        answer = self._read(key)
        if answer is None:
            answer = self._run(*arguments)
            if _state_of(self._database) != state:  # so the answer may be of either state
                return answer
            self._write(key, answer)
        self._last = (key, answer)
        return answer

    def _read(self, key: dict[str, Any]) -> Answer | None:
        """None if the file is missing, damaged, or has the answer for another key."""
        with suppress(OSError, ValueError):
            header, body = self._file.read_bytes().splitlines()
            if header == _header(key, body):
                return self._adapter.validate_python(json.loads(body))
        return None

    def _write(self, key: dict[str, Any], answer: Answer) -> None:
        body = json.dumps(self._adapter.dump_python(answer)).encode()
        # On a read-only or full disk, the next command asks the database again.
        with suppress(OSError), atomic_write(self._file) as draft:
            draft.write_bytes(_header(key, body) + b"\n" + body + b"\n")
            shutil.copymode(self._database, draft)  # it shows nobody more than the database does


def _header(key: dict[str, Any], body: bytes) -> bytes:
    return json.dumps(key | {"checksum": zlib.crc32(body)}).encode()


def _state_of(database: Path) -> dict[str, int] | None:
    """It differs after every commit. None in WAL mode, where a commit does not touch this file.

    SQLite's counter tells apart two commits within one tick of the clock. The time tells apart a restored backup
    that has since reached the same count.
    """
    status = database.stat()
    header = os.pread(_kept_open(database, status.st_ino), _HEADER_BYTES, 0)
    if header[_WRITE_VERSION] != _ROLLBACK_JOURNAL:
        return None
    changes = int.from_bytes(header[_CHANGE_COUNTER], "big")
    return {"changes": changes, "modified": status.st_mtime_ns, "bytes": status.st_size}


@cache
def _kept_open(database: Path, inode: int) -> int:
    """Never closed: closing any descriptor of a file drops all the locks that SQLite holds on it in this process.

    With the `inode`, a file that has taken another's place is opened anew.
    """
    return os.open(database, os.O_RDONLY)
