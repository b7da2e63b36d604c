"""Users' text, made safe to show. A terminal obeys control codes, and a direction override reorders a line."""

import io
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

_CODES = re.compile(
    r"""[\x00-\x08\x0b-\x1f\x7f-\x9f]  # C0 and C1, except the tab and the line break
    | [\u202a-\u202e\u2066-\u2069]     # direction overrides
    | [\ud800-\udfff]                  # bytes of a file name or flag that are not UTF-8, and may be C1
    """,
    re.VERBOSE,
)


def escape_codes(text: str) -> str:
    r"""Writes each unsafe code as text, such as \u001b. JSON spells them the same way, so JSON keeps its value."""
    return _CODES.sub(lambda code: f"\\u{ord(code[0]):04x}", text)


@contextmanager
def escaped_output() -> Iterator[None]:
    """Escapes all that is printed inside the block, by any library."""
    with redirect_stdout(_EscapingStream(sys.stdout)), redirect_stderr(_EscapingStream(sys.stderr)):
        yield


def escape_logs() -> None:
    """Escapes the messages of every logger of this process, from now on."""
    logging.setLogRecordFactory(_EscapedRecord)


class _EscapingStream(io.TextIOBase):
    """It never says that it is a terminal, so libraries write no colors, which would be spelled out too."""

    encoding = "utf-8"

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream  # None if the command was started with it closed

    def write(self, text: str) -> int:
        if self._stream:
            self._stream.write(escape_codes(text))
        return len(text)

    def flush(self) -> None:
        if self._stream and not self._stream.closed:
            self._stream.flush()


class _EscapedRecord(logging.LogRecord):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.exc_info:  # formatters take a traceback from here if it is set
            self.exc_text = escape_codes(logging.Formatter().formatException(self.exc_info))

    def getMessage(self) -> str:
        return escape_codes(super().getMessage())
