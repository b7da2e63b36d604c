"""A JSON array of objects, read one object at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import ijson

from shelftalk.data.formats.cells import Cells, Numbered, ReadOptions, of_records
from shelftalk.data.formats.json_lines import json_record
from shelftalk.data.formats.limits import UnreadableError, check_nesting, open_text

_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_BLOCK = 2**20  # characters. The parser goes over a long string again for each block.


class _Utf8:
    """Text as the bytes that ijson reads."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


def read(path: Path, options: ReadOptions) -> Cells:
    return of_records(lambda: _records(path, options.settings.encoding), "JSON object")


def _records(path: Path, encoding: str) -> Numbered:
    number = 0
    with open_text(path, encoding) as (file, meter):
        try:
            events = ijson.basic_parse(_Utf8(file), buf_size=_BLOCK)
            for number, item in enumerate(_items(events), start=1):
                meter.next_row()
                yield number, json_record(item, f"item {number}")
        except (ijson.JSONError, ArithmeticError) as error:
            cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            raise UnreadableError(f"it is not valid JSON after item {number}: {cause.splitlines()[0]}") from None


def _items(events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    first_event, _ = next(events)
    if first_event != "start_array":
        raise UnreadableError("it must be a JSON array of objects. A file with an object on each line is named .jsonl")
    builder = ijson.ObjectBuilder()
    depth = 0
    number = 1
    for event, value in events:
        depth += _DEPTH_CHANGES.get(event, 0)
        if depth < 0:
            continue  # the array's end. Reading on finds anything that follows it.
        check_nesting(depth, f"item {number}")
        builder.event(event, str(value) if event == "number" else value)
        if depth == 0:
            yield builder.value
            builder = ijson.ObjectBuilder()
            number += 1
