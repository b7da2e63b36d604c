"""The catalog's columns, and which rows can be used."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from shelftalk.errors import InputError
from shelftalk.files import digest
from shelftalk.text.clean import fold, plain

SAMPLE = Path(__file__).with_name("sample.csv")
PRODUCT_COLUMNS = ("title", "brand", "container", "size")
COLUMNS = ("id", *PRODUCT_COLUMNS, "category", "attributes", "description", "voice_title", "true_brand")
MAX_CHARACTERS = {"title": 1_000, "brand": 200, "container": 200, "size": 200, "voice_title": 1_000}


def screen(
    items: Iterable[Mapping[str, Any]], columns: Sequence[str] = COLUMNS
) -> tuple[list[dict[str, str]], list[str]]:
    """Each item as text with an id, and for each the reason why it cannot be used, or an empty one."""
    rows, reasons = [], []
    first_with_id: dict[str, int] = {}
    for number, item in enumerate(items, start=1):
        if not isinstance(item, Mapping):
            raise InputError(f"item {number} is a {type(item).__name__}: give a list of dicts, each with a 'title'")
        row = {column: as_text(item.get(column)) for column in ("id", *columns)}
        reason = _unusable(row)
        if not row["id"]:
            row["id"] = digest([row[column] for column in PRODUCT_COLUMNS])[:16]
        elif not reason and (first := first_with_id.setdefault(row["id"], number)) != number:
            reason = f"duplicate id: item {first} has it too"
        rows.append(row)
        reasons.append(reason)
    return rows, reasons


def source_digest(rows: Iterable[Mapping[str, str]], columns: Sequence[str]) -> str:
    """Of all that one product's title is written from."""
    return digest(sorted([row[column] for column in columns] for row in rows))


def as_text(value: Any) -> str:
    if isinstance(value, float):
        # A column of whole numbers with a gap in it arrives as floats.
        return "" if math.isnan(value) else str(int(value)) if value.is_integer() else str(value)
    return "" if value is None else str(value).strip()


def _unusable(row: Mapping[str, str]) -> str:
    for column, limit in MAX_CHARACTERS.items():
        if len(row.get(column, "")) > limit:
            return f"{column} too long: {len(row[column]):,} characters, and the limit is {limit:,}"
    if not row["title"]:
        return "empty title"
    letters = re.findall(r"[^\W\d_]", fold(plain(row["title"])))
    if not letters:
        return "no words in the title: only markup, digits or signs"
    if 2 * sum(letter.isascii() for letter in letters) < len(letters):
        return "not in Latin script: titles are spoken in English"
    return ""
