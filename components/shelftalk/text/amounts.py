"""What each number of a title stands for."""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from shelftalk.text.grammar import is_plural, plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.spans import Kind, Token


class Role(IntEnum):
    # Stored models have an embedding for each value: add at the end only.
    BARE = 1  # "spf 50"
    SIZE = 2  # "14 ounce"
    PACK = 3  # "6 pack", "case of 6"
    COUNT = 4  # "20 count", "20 tea bags"
    LIKELY_COUNT = 5  # "18 nuggets", but also "3 musketeers"
    MEASURE = 6  # "20 volt"
    CLAIM = 7  # "15 gram protein", "30 count per pound"


COUNTING = (Role.PACK, Role.COUNT, Role.LIKELY_COUNT)
_UNIT_ROLES = {"size": Role.SIZE, "pack": Role.PACK, "count": Role.COUNT, "measure": Role.MEASURE}
_OUTER_PACKS = ("pack", "case", "lot", "bundle", "multipack")
_OTHER_CONTAINERS = (*_OUTER_PACKS, "bar", "bars", "kit", "pair", "roll", "rolls", "stick", "sticks", "strip")
# A number after one of these names or grades the product: "size 4 diapers".
_LABELS = ("size", "number", "stage", "step", "spf", "omega", "series", "type", "by", "in", "makes", "fits", "holds")
# A weight or volume after or before one of these is a limit or a dose, and not what the shopper gets.
_BEFORE_A_LIMIT = ("per", "over", "under", "holds", "makes", "supports", "fits", "max", "maximum", "load", "capacity")
_AFTER_A_LIMIT = ("capacity", "serving", "test", "load", "limit", "thrust", "rated", "engine", "engines")


class Amount(NamedTuple):
    number: str
    unit: str  # empty where none is written
    role: Role
    span: range  # its tokens, with a leading "pack of"
    next_word: str

    def is_at_least(self, limits: Mapping[str, float]) -> bool:
        """False for a unit that `limits` lacks, and for a range or a fraction."""
        return self.number.replace(".", "").isdecimal() and float(self.number) >= limits.get(self.unit, math.inf)


def find_amounts(tokens: Sequence[Token], lexicon: Lexicon) -> list[Amount]:
    numbers = [at for at, token in enumerate(tokens) if token.kind == Kind.NUMBER]
    shared_units = _shared_units(tokens, numbers)
    return [_amount(tokens, at, shared_units.get(at, ""), lexicon) for at in numbers]


def amounts_bought(tokens: Sequence[Token], amounts: Sequence[Amount], lexicon: Lexicon) -> list[Amount]:
    """Those that a spoken title opens with, as how much there is: "a 4 pack of 5 ounce cans of", "a box of 6"."""

    def opens(token: Token) -> bool:
        is_container = token.text in lexicon.container_forms or token.text in _OTHER_CONTAINERS
        return token.kind in (Kind.NUMBER, Kind.UNIT) or token.text in ("a", "an", "of") or is_container

    opening = [token.text for token in takewhile(opens, tokens)]
    end = max((at for at, text in enumerate(opening) if text == "of"), default=-1)
    return [amount for amount in amounts if amount.span.start < end]


def _amount(tokens: Sequence[Token], at: int, shared_unit: str, lexicon: Lexicon) -> Amount:
    number = tokens[at].text
    unit = tokens[at + 1].text if at + 1 < len(tokens) and tokens[at + 1].kind == Kind.UNIT else ""
    start, end = at, at + 1 + bool(unit)
    words = [token.text for token in takewhile(lambda token: token.kind == Kind.WORD, tokens[end : end + 6])]
    before = ["", "", *(token.text for token in tokens[max(at - 2, 0) : at])][-2:]
    if unit:
        role = _unit_role(unit, words, lexicon)
        if role == Role.SIZE and _measures_something_else(tokens, at, words):
            role = Role.MEASURE
    elif shared_unit:
        unit, role = shared_unit, Role.MEASURE
    elif not _can_count(number) or before[1] in _LABELS:
        role = Role.BARE
    elif before[1] == "of" and (before[0] in lexicon.container_forms or before[0] in _OUTER_PACKS):
        start, role = at - 2, Role.PACK if before[0] in _OUTER_PACKS else Role.COUNT
    elif _counts_what_follows(tokens, at, words, lexicon):
        role = Role.COUNT
    else:
        role = Role.LIKELY_COUNT if any(map(is_plural, words)) or "total" in words else Role.BARE
    return Amount(number, unit, role, range(start, end), tokens[end].text if end < len(tokens) else "")


def _can_count(number: str) -> bool:
    """A whole number or a range of them, and no ratio such as "40 to 1"."""
    ends = number.split(" to ")
    return all(end.isdecimal() for end in ends) and (len(ends[0]), ends[0]) <= (len(ends[-1]), ends[-1])


def _unit_role(unit: str, words: list[str], lexicon: Lexicon) -> Role:
    nutrient = next((word for word in words if word not in ("of", "plant", "plant-based", "added")), "")
    if (unit == "gram" and nutrient in lexicon.nutrients) or words[:2] in (["per", "lb"], ["per", "pound"]):
        return Role.CLAIM
    return _UNIT_ROLES[lexicon.units[unit].kind] if unit in lexicon.units else Role.MEASURE


def _measures_something_else(tokens: Sequence[Token], at: int, words: list[str]) -> bool:
    """A dog's or a baby's weight, a load, a dose or a serving."""
    before = [token.text for token in tokens[max(at - 4, 0) : at]]
    return (
        (" to " in tokens[at].text and any(word in ("for", "size", "stage") for word in before))
        or before[-2:] in (["up", "to"], ["milligram", "/"], ["microgram", "/"])
        or any(word in _BEFORE_A_LIMIT for word in before[-1:])
        or any(word in _AFTER_A_LIMIT for word in words[:1])
    )


def _shared_units(tokens: Sequence[Token], numbers: Sequence[int]) -> dict[int, str]:
    """By the numbers' places. In "4 by 6 inch", the inch is the 4's too."""
    units: dict[int, str] = {}
    for at in reversed(numbers):
        rest = tokens[at + 1 : at + 4]
        if len(rest) == 3 and rest[0].text == "by" and rest[1].kind == Kind.NUMBER:
            units[at] = rest[2].text if rest[2].kind == Kind.UNIT else units.get(at + 2, "")
    return units


def _counts_what_follows(tokens: Sequence[Token], at: int, words: list[str], lexicon: Lexicon) -> bool:
    """As in "6 bottles", ", 8 juice boxes" and "6/16 ounce"; not as in "3 cheese sticks" amid a name."""
    if "per" in words:
        return False
    if words[:2] == ["tea", "bags"] or (words and words[0] in lexicon.counted_nouns):
        return True
    starts_part = at > 0 and tokens[at - 1].kind == Kind.BREAK
    if 0 < len(words) < (4 if starts_part else 2) and plural(words[-1]) in lexicon.counted_nouns:
        return True
    rest = tokens[at + 1 : at + 4]
    unit = lexicon.units.get(rest[2].text) if len(rest) == 3 and rest[2].kind == Kind.UNIT else None
    return unit is not None and unit.kind == "size" and rest[0].text == "/"
