"""The numbers of a spoken title, each with all the words that belong to it."""

import re
from typing import NamedTuple

from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.numbers import IN_WORDS, MIXED_IN_WORDS

_DIGITS = r"\d+(?:\.\d+)?"
_NUMBER = re.compile(rf"(?:{MIXED_IN_WORDS}|{IN_WORDS}|{_DIGITS})(?= |$)")
_LONGEST_NUMBER = 5  # words: "1 and three thirty-seconds"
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
        at = _next_number(texts, end, has_unit=bool(unit_length))
        if not at:
            return Quantity(range(start, end), tuple(numbers), tuple(units))


def _next_number(texts: list[str], end: int, has_unit: bool) -> int:
    """Where the quantity that has reached `end` goes on, or 0 if it ends there."""
    if not has_unit and _number_length(texts, end):
        return end  # "80 20" and "10 5 milligram" are written with a slash
    is_a_side = end + 1 < len(texts) and texts[end] in ("w", "h", "d", "l", "wide", "high", "deep", "long")
    link = end + 1 if is_a_side else end
    if link < len(texts) and texts[link] in _JOINS_NUMBERS and _number_length(texts, link + 1):
        return link + 1
    return 0


def _number_length(texts: list[str], at: int) -> int:
    """How many words the number has that starts here, or 0."""
    match = _NUMBER.match(" ".join(texts[at : at + _LONGEST_NUMBER]))
    return match[0].count(" ") + 1 if match else 0
