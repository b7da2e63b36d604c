"""The numbers of a spoken title, each with all the words that belong to it."""

import re
from functools import lru_cache
from typing import NamedTuple

from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.numbers import IN_WORDS, MIXED_IN_WORDS

_DIGITS = r"\d+(?:\.\d+)?"
_NUMBER = re.compile(rf"(?:{MIXED_IN_WORDS}|{IN_WORDS}|{_DIGITS})(?= |$)")
_LONGEST_NUMBER = 5  # words: "1 and three thirty-seconds"
_SIDES = ("w", "h", "d", "l", "wide", "high", "deep", "long", "tall", "thick")
_JOINS_NUMBERS = ("by", "to", "x", "in", "and", "or", "plus", "per")


class Quantity(NamedTuple):
    """Such as "12 fluid ounces", "4 by 6 inch" or "2 in 1"."""

    places: range  # among the title's words
    numbers: tuple[str, ...]
    units: tuple[str, ...]  # in the singular


def find_quantities(texts: list[str], vocabulary: Vocabulary) -> list[Quantity]:
    found = []
    at = 0
    while at < len(texts):
        if _number_length(texts, at):
            found.append(_read_quantity(texts, at, vocabulary))
            at = found[-1].places.stop
        else:
            at += 1
    return found


def _read_quantity(texts: list[str], start: int, vocabulary: Vocabulary) -> Quantity:
    numbers = []
    units = []
    at = start
    while True:
        end = at + _number_length(texts, at)
        numbers.append(" ".join(texts[at:end]))
        unit_length = vocabulary.units.longest_at(texts, end) if end < len(texts) else 0
        if unit_length:
            units.append(vocabulary.unit_names[" ".join(texts[end : end + unit_length])])
            end += unit_length
        at = _next_number(texts, end, units[-1] if unit_length else "", vocabulary)
        if not at:
            return Quantity(range(start, end), tuple(numbers), tuple(units))


def _next_number(texts: list[str], end: int, unit: str, vocabulary: Vocabulary) -> int:
    """Where the quantity that has reached `end` with this unit goes on, or 0 if it ends there."""
    link = end + 1 if end < len(texts) and texts[end] in _SIDES else end
    if link < len(texts) and texts[link] in _JOINS_NUMBERS and _number_length(texts, link + 1):
        return link + 1
    length = _number_length(texts, link)
    if not length:
        return 0
    if not unit:
        return link  # "80 20" and "10 5 milligram" are written with a slash
    next_unit = vocabulary.unit_names.get(texts[link + length], "") if link + length < len(texts) else ""
    lengths = vocabulary.lexicon.lengths
    is_one_measure = (unit in lengths and next_unit in lengths) or (unit, next_unit) == ("pound", "ounce")
    return link if is_one_measure else 0  # "3 foot 9 inch"


def _number_length(texts: list[str], at: int) -> int:
    """How many words the number has that starts here, or 0."""
    if at >= len(texts) or not _may_open_a_number(texts[at]):
        return 0
    match = _NUMBER.match(" ".join(texts[at : at + _LONGEST_NUMBER]))
    return match[0].count(" ") + 1 if match else 0


@lru_cache(maxsize=100_000)
def _may_open_a_number(word: str) -> bool:
    return _NUMBER.match(word) is not None
