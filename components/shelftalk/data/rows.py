"""The columns of catalogs and of listings, and which rows can be used."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

from shelftalk.common.errors import InputError
from shelftalk.data.label_source import LABEL_SOURCE
from shelftalk.data.rounded_ids import HOW_TO_MEND, is_rounded
from shelftalk.storage.files import digest
from shelftalk.text.clean import fold, plain

SAMPLE = Path(__file__).with_name("sample.csv")
PRODUCT_COLUMNS = ("title", "brand", "container", "size")
MAX_CHARACTERS = {
    "title": 1_000,
    "voice_title": 1_000,
    "product_title": 1_000,
    "brand": 200,
    "container": 200,
    "size": 200,
    LABEL_SOURCE: 1_000,
}
# Two extra keys that a row may have. They cannot be mistaken for columns, as no column's key has a space.
MALFORMED = "malformed row"  # why the reader could not tell the row's cells apart
EARLIER_SOURCE = "earlier source"  # the row's `source_digest` before it was cleaned or given its options
_LETTERS = re.compile(r"[^\W\d_]+")
_EXACT_FLOATS = 2**53  # from here on, a float cannot hold every whole number
_MADE_ID_LENGTH = 16
_GOOD = dict.fromkeys(("1", "true", "yes", "good"), "1") | dict.fromkeys(("0", "false", "no", "bad"), "0")

Row = Mapping[str, Any]  # text under column names; an item of listings also has its product's `listings`
Rows = list[dict[str, str]]
Screened = tuple[Row, str]  # with the reason why it is unusable, or an empty one


@dataclass(frozen=True)
class Table:
    """A kind of file that Shelftalk reads, such as a catalog."""

    name: str
    columns: tuple[str, ...]
    identity: tuple[str, ...]  # their digest is the id of a row that has none
    labels: tuple[str, ...]
    fault: Callable[[Mapping[str, str]], str]  # why a row cannot be used, or an empty string


def screened(
    items: Iterable[Mapping[str, Any]], table: Table, columns: Sequence[str] | None = None
) -> Iterator[tuple[dict[str, str], str]]:
    """Each item as text with an id, and the reason why it cannot be used, or an empty one."""
    names = ("id", *(columns or table.columns))
    first_with_id: dict[str, int] = {}
    for number, item in enumerate(items, start=1):
        if not isinstance(item, Mapping):
            raise InputError(f"item {number} is a {type(item).__name__}: give a list of dicts, each with a 'title'")
        row = {column: as_text(item.get(column, "")) for column in names}
        if item.get(EARLIER_SOURCE):
            row[EARLIER_SOURCE] = item[EARLIER_SOURCE]
        if row.get("good"):
            row["good"] = _as_one_or_zero(row["good"])
        reason = f"{MALFORMED}: {item[MALFORMED]}" if item.get(MALFORMED) else _fault(row, table)
        if not row["id"]:
            row["id"] = digest([row[column] for column in table.identity])[:_MADE_ID_LENGTH]
        elif not reason:
            first = first_with_id.setdefault(row["id"], number)
            if first != number:
                reason = f"duplicate id: item {first} has it too"
        yield row, reason


def source_digest(rows: Iterable[Mapping[str, str]], columns: Sequence[str]) -> str:
    """A digest of all the cells that one product's title is written from. Pins are stored under it."""
    return digest(sorted([row[column] for column in columns] for row in rows))


def find_pin(pins: Mapping[str, str], source: str, row: Mapping[str, Any]) -> str | None:
    """`source` is the row's digest. A pin may also be stored under that of its cells as the file writes them."""
    return pins.get(source) or pins.get(row.get(EARLIER_SOURCE, ""))


def as_text(value: Any) -> str:
    if type(value) is str:  # as most are
        return value.strip()
    if _is_missing(value):
        return ""
    if isinstance(value, float):
        if abs(value) >= _EXACT_FLOATS:
            return f"{value:.14E}"  # so that an id shows that it has lost digits
        # A column of whole numbers with a gap in it arrives as floats.
        return str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, dict):
        return json.dumps(value, default=str)
    return str(value).strip()


def _is_missing(value: Any) -> bool:
    """None, NaN and infinity, and the marks of pandas for a gap."""
    if isinstance(value, Real | Decimal) and not isinstance(value, int):
        return not math.isfinite(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _as_one_or_zero(label: str) -> str:
    """Gives "1" for "Yes" or "1.0", and so on. A label that is not known stays as it is, and is rejected later."""
    without_decimals = re.sub(r"[.,]0+$", "", label.lower())
    return _GOOD.get(without_decimals, label)


def _fault(row: Mapping[str, str], table: Table) -> str:
    for column in ("product_id", "id"):
        if is_rounded(row.get(column, "")):
            return f"rounded id: a spreadsheet has rounded the {column} to {row[column]}; {HOW_TO_MEND}"
    if too_long := _too_long(row):
        return too_long
    return table.fault(row) if row["title"] else "empty title"


def _too_long(row: Mapping[str, str]) -> str:
    for column, limit in MAX_CHARACTERS.items():
        if len(row.get(column, "")) > limit:
            return f"{column} too long: {len(row[column]):,} characters, and the limit is {limit:,}"
    return ""


def _catalog_row_fault(row: Mapping[str, str]) -> str:
    title = plain(row["title"])
    if title.isascii() and _LETTERS.search(title):  # as most are
        return ""
    letters = "".join(_LETTERS.findall(fold(title)))
    if not letters:
        return "no words in the title: only markup, digits or signs"
    latin_letters = letters.encode("ascii", "ignore")
    if len(latin_letters) < len(letters) / 2:
        return "not in Latin script: titles are spoken in English"
    return ""


def _listing_fault(row: Mapping[str, str]) -> str:
    if not re.search(r"[^\W_]", plain(row["title"])):
        return "no words in the title: only markup or signs"
    if row.get("good", "") not in ("", "0", "1"):
        return f"bad label: good must be 1 or 0, not {row['good'][:40]!r}"
    try:
        attributes = json.loads(row["attributes"] or "{}")
    except (ValueError, RecursionError):
        attributes = None
    return "" if isinstance(attributes, dict) else "bad attributes: they must be a JSON object"


CATALOG = Table(
    name="catalog",
    columns=(
        "id",
        *PRODUCT_COLUMNS,
        "category",
        "attributes",
        "description",
        "voice_title",
        "true_brand",
        LABEL_SOURCE,
    ),
    identity=PRODUCT_COLUMNS,
    labels=("voice_title",),
    fault=_catalog_row_fault,
)
LISTINGS = Table(
    name="listings",
    columns=("id", "product_id", "title", "category", "attributes", "product_title", "good", "issues", LABEL_SOURCE),
    identity=("product_id", "title", "attributes"),
    labels=("product_title", "good"),
    fault=_listing_fault,
)
# Text to pretrain on, from either table. A listing keeps its product_id, and so stays on its side of the split.
DESCRIPTIONS = Table(
    name="descriptions",
    columns=("id", "product_id", "title", "description"),
    identity=(),
    labels=(),
    fault=lambda _: "",
)
COLUMNS = tuple(dict.fromkeys(CATALOG.columns + LISTINGS.columns))
