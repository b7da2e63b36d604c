"""What each number of a title stands for."""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from shelftalk.text.grammar import is_plural, plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.spans import Kind, Token, places_of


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

_WORDS_LOOKED_AT = 6  # after a number, to tell its role
_LONGEST_COUNTED_NAME = 3  # words, as in ", 8 apple juice boxes"


class Amount(NamedTuple):
    number: str
    unit: str  # empty where none is written
    role: Role
    span: range  # its tokens, with a leading "pack of"
    next_word: str

    @property
    def follows_container(self) -> bool:
        """As in "box of 6". Any other span is a number, or a number and its unit."""
        return len(self.span) == 3

    def is_at_least(self, limits: Mapping[str, float]) -> bool:
        """False for a unit that `limits` lacks, and for a range or a fraction."""
        return self.number.replace(".", "").isdecimal() and float(self.number) >= limits.get(self.unit, math.inf)


def find_amounts(tokens: Sequence[Token], lexicon: Lexicon) -> list[Amount]:
    numbers = places_of(Kind.NUMBER, tokens)
    if not numbers:
        return []
    shared_units = _shared_units(tokens, numbers)
    return [_amount(tokens, at, shared_units.get(at, ""), lexicon) for at in numbers]


def amounts_bought(tokens: Sequence[Token], amounts: Sequence[Amount], lexicon: Lexicon) -> list[Amount]:
    """The amounts that a spoken title opens with, as how much there is: "a 4 pack of 5 ounce cans of"."""

    def opens(token: Token) -> bool:
        is_container = token.text in lexicon.container_forms or token.text in _OTHER_CONTAINERS
        return token.kind in (Kind.NUMBER, Kind.UNIT) or token.text in ("a", "an", "of") or is_container

    opening = [token.text for token in takewhile(opens, tokens)]
    end = max((at for at, text in enumerate(opening) if text == "of"), default=-1)
    return [amount for amount in amounts if amount.span.start < end]


def _amount(tokens: Sequence[Token], at: int, shared_unit: str, lexicon: Lexicon) -> Amount:
    """The amount whose number is the token `at`."""
    number = tokens[at].text
    has_unit = at + 1 < len(tokens) and tokens[at + 1].kind == Kind.UNIT
    unit = tokens[at + 1].text if has_unit else ""
    start = at
    end = at + 2 if unit else at + 1
    following = tokens[end : end + _WORDS_LOOKED_AT]
    words = [token.text for token in takewhile(lambda token: token.kind == Kind.WORD, following)]
    before = tokens[at - 1].text if at > 0 else ""
    container = tokens[at - 2].text if at > 1 else ""  # if it is "box of 6"
    if unit:
        role = _unit_role(unit, words, lexicon)
        if role == Role.SIZE and _measures_something_else(tokens, at, words):
            role = Role.MEASURE
    elif shared_unit:
        unit = shared_unit
        role = Role.MEASURE
    elif not _can_count(number) or before in _LABELS:
        role = Role.BARE
    elif before == "of" and (container in lexicon.container_forms or container in _OUTER_PACKS):
        start = at - 2
        role = Role.PACK if container in _OUTER_PACKS else Role.COUNT
    elif _counts_what_follows(tokens, at, words, lexicon):
        role = Role.COUNT
    elif any(map(is_plural, words)) or "total" in words:
        role = Role.LIKELY_COUNT
    else:
        role = Role.BARE
    next_word = following[0].text if following else ""
    return Amount(number, unit, role, range(start, end), next_word)


def _can_count(number: str) -> bool:
    """A whole number or a range of them, and no ratio such as "40 to 1"."""
    ends = number.split(" to ")
    low, high = ends[0], ends[-1]
    rises = (len(low), low) <= (len(high), high)  # as text, since `int` refuses a very long number
    return rises and all(end.isdecimal() for end in ends)


def _unit_role(unit: str, words: list[str], lexicon: Lexicon) -> Role:
    if (unit == "gram" and _names_a_nutrient(words, lexicon)) or words[:2] in (["per", "lb"], ["per", "pound"]):
        return Role.CLAIM
    return _UNIT_ROLES[lexicon.units[unit].kind] if unit in lexicon.units else Role.MEASURE


def _names_a_nutrient(words: list[str], lexicon: Lexicon) -> bool:
    named = (word for word in words if word not in ("of", "plant", "plant-based", "added"))
    return next(named, "") in lexicon.nutrients


def _measures_something_else(tokens: Sequence[Token], at: int, words: list[str]) -> bool:
    """A dog's or a baby's weight, a load, a dose or a serving."""
    before = [token.text for token in tokens[max(at - 4, 0) : at]]
    return (
        (" to " in tokens[at].text and any(word in ("for", "size", "stage") for word in before))
        or before[-2:] in (["up", "to"], ["milligram", "/"], ["microgram", "/"])
        or (bool(before) and before[-1] in _BEFORE_A_LIMIT)
        or (bool(words) and words[0] in _AFTER_A_LIMIT)
    )


def _shared_units(tokens: Sequence[Token], numbers: Sequence[int]) -> dict[int, str]:
    """The units that numbers take from a later one, by the numbers' places. In "4 by 6 inch", the 4 is inches too."""
    units: dict[int, str] = {}
    for at in reversed(numbers):
        if at + 3 < len(tokens) and tokens[at + 1].text == "by":
            other_side, unit = tokens[at + 2 : at + 4]
            if other_side.kind == Kind.NUMBER:
                units[at] = unit.text if unit.kind == Kind.UNIT else units.get(at + 2, "")
    return units


def _counts_what_follows(tokens: Sequence[Token], at: int, words: list[str], lexicon: Lexicon) -> bool:
    """As in "6 bottles", ", 8 juice boxes" and "6/16 ounce"; not as in "3 cheese sticks" amid a name."""
    if "per" in words:
        return False
    if words[:2] == ["tea", "bags"] or (words and words[0] in lexicon.counted_nouns):
        return True
    starts_part = at > 0 and tokens[at - 1].kind == Kind.BREAK
    longest_name = _LONGEST_COUNTED_NAME if starts_part else 1
    if 0 < len(words) <= longest_name and plural(words[-1]) in lexicon.counted_nouns:
        return True
    return _before_slash_and_size(tokens, at, lexicon)


def _before_slash_and_size(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> bool:
    """As the 6 of "6/16 ounce"."""
    if at + 3 >= len(tokens):
        return False
    sign, _, last = tokens[at + 1 : at + 4]
    unit = lexicon.units.get(last.text) if last.kind == Kind.UNIT else None
    return sign.text == "/" and unit is not None and unit.kind == "size"
