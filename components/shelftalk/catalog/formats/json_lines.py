"""JSON Lines."""

import json
from collections.abc import Set
from pathlib import Path
from typing import Any

from shelftalk.catalog.formats.cells import Cells, Numbered, of_records
from shelftalk.catalog.formats.limits import NESTING, UnreadableError, check_nesting, open_text
from shelftalk.catalog.rows import as_text
from shelftalk.catalog.settings import FileSettings


def read(path: Path, known: Set[str], settings: FileSettings) -> Cells:
    return of_records(lambda: _records(path, settings.encoding), "JSON object")


def _records(path: Path, encoding: str) -> Numbered:
    with open_text(path, encoding) as (file, meter):
        for number, line in enumerate(file, start=1):
            meter.next_row()
            if line.strip():
                record = _parse(line, f"line {number}")
                yield number, {k: json.dumps(v) if isinstance(v, list) else as_text(v) for k, v in record.items()}


def _parse(line: str, place: str) -> dict[str, Any]:
    try:
        # Numbers stay as written: a float would round a long id.
        record = json.loads(line, parse_int=str, parse_float=str)
        if "\\ud" in line.lower():
            json.dumps(record, ensure_ascii=False).encode()  # here, and not when the output is written
    except RecursionError:
        check_nesting(NESTING + 1, place)
    except UnicodeError:
        raise UnreadableError(f"{place} has an escape for half of a character") from None
    except ValueError as error:
        raise UnreadableError(f"{place} is not one whole JSON object ({error})") from None
    if not isinstance(record, dict):
        raise UnreadableError(f"{place} must be a JSON object")
    if line.count("{") + line.count("[") > NESTING:
        check_nesting(_depth(record), place)
    return record


def _depth(record: dict[str, Any]) -> int:
    level: list[Any] = [record]
    depth = 0
    while level:
        inside = (value for each in level for value in (each.values() if isinstance(each, dict) else each))
        level, depth = [value for value in inside if isinstance(value, dict | list)], depth + 1
    return depth
