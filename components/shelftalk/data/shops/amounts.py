"""Amounts that an export gives in columns of their own, and that the title may state too."""

import re
from functools import cache

from shelftalk.data.cleaning import clean_size
from shelftalk.data.rows import MAX_CHARACTERS
from shelftalk.text.amounts import COUNTING, Amount, Role
from shelftalk.text.lexicon import default_lexicon
from shelftalk.text.reader import Reader

_ONE_PIECE = re.compile(r"1(?:\.0+)? ?(?:ct|item|ea|each)?", re.IGNORECASE)
_AMOUNT_WITH_UNIT = re.compile(r"[\d.,]*[1-9][\d.,]* ?[^\W\d]")  # and not zero
_PIECES = re.compile(r"(?<=\d) ?items?$", re.IGNORECASE)


def with_measure(row: dict[str, str], measure: str) -> dict[str, str]:
    """Adds `measure` to the size. It is the package's whole content, such as "750 ml", given for unit prices."""
    measure = _PIECES.sub(" count", measure)
    if not _AMOUNT_WITH_UNIT.match(measure) or _ONE_PIECE.fullmatch(measure):
        return row
    # Beside another amount, it would be taken for that of each piece.
    if any(amount.role in (Role.SIZE, Role.PACK, Role.COUNT) for amount in _amounts(row)):
        return row
    return _added_to_size(row, measure)


def with_multipack(row: dict[str, str], multipack: str) -> dict[str, str]:
    number = multipack.removesuffix(".0").lstrip("0")
    if not number.isdecimal() or number == "1":
        return row
    if any(amount.role in COUNTING and amount.number == number for amount in _amounts(row)):
        return row
    return _added_to_size(row, f"{number} pack")


def _added_to_size(row: dict[str, str], amount: str) -> dict[str, str]:
    size = clean_size(row.get("size", ""))
    if size.lower() in default_lexicon().blanks:
        size = ""
    return row | {"size": ", ".join(filter(None, [size, amount]))}


def _amounts(row: dict[str, str]) -> list[Amount]:
    product = {column: row.get(column, "")[: MAX_CHARACTERS[column]] for column in ("title", "brand")}
    product["size"] = clean_size(row.get("size", "")[: MAX_CHARACTERS["size"]])
    return _reader().read(product).amounts


@cache
def _reader() -> Reader:
    return Reader(default_lexicon())
