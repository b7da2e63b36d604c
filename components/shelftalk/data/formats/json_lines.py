"""JSON Lines."""

import json
from pathlib import Path
from typing import Any

from shelftalk.data.formats.cells import Cells, Ending, Numbered, ReadOptions, Record, of_records
from shelftalk.data.formats.limits import MAX_NESTING, UnreadableError, check_nesting, open_text
from shelftalk.data.rows import MALFORMED, as_text


def read(path: Path, options: ReadOptions) -> Cells:
    ending = Ending()
    return of_records(lambda: _records(path, options.settings.encoding, ending), "JSON object", ending)


def json_record(value: Any, place: str) -> Record:
    """One JSON value as a record."""
    if not isinstance(value, dict):
        return {MALFORMED: f"{place} must be a JSON object"}
    return {name: json.dumps(cell) if isinstance(cell, list) else as_text(cell) for name, cell in value.items()}


def _records(path: Path, encoding: str, ending: Ending) -> Numbered:
    cut_off = ""
    with open_text(path, encoding) as (file, meter):
        for number, line in enumerate(file, start=1):
            meter.next_row()
            ending.with_newline = line.endswith(("\n", "\r"))
            if not line.strip():
                continue
            if number == 1 and line.lstrip().startswith("["):
                raise UnreadableError("line 1 must be a JSON object. A file that holds a JSON array is named .json")
            cut_off = ""
            try:
                record = _parse(line, f"line {number}")
            except json.JSONDecodeError as error:
                record = {MALFORMED: f"line {number} is not one whole JSON object ({error.msg})"}
                cut_off = record[MALFORMED]  # unless another line follows
            yield number, record
    ending.cut_off = cut_off


def _parse(line: str, place: str) -> Record:
    try:
        # Numbers stay as written: a float would round a long id. Joined files have a byte-order mark each.
        value = json.loads(line.removeprefix("\ufeff"), parse_int=str, parse_float=str)
        if "\\ud" in line.lower():
            json.dumps(value, ensure_ascii=False).encode()  # fails on half a character: better now than in the output
    except RecursionError:
        check_nesting(MAX_NESTING + 1, place)
    except UnicodeError:
        return {MALFORMED: f"{place} has an escape for half of a character"}
    if isinstance(value, dict) and line.count("{") + line.count("[") > MAX_NESTING:
        check_nesting(_depth(value), place)
    return json_record(value, place)


def _depth(record: dict[str, Any]) -> int:
    level: list[Any] = [record]
    depth = 0
    while level:
        inside: list[Any] = []
        for container in level:
            inside += container.values() if isinstance(container, dict) else container
        level = [value for value in inside if isinstance(value, dict | list)]
        depth += 1
    return depth
