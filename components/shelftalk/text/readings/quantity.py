"""A number with its unit, if it has one: the part that amounts, packs and dimensions are built of."""

import re
from typing import NamedTuple

from shelftalk.text import numbers
from shelftalk.text.readings.base import Context
from shelftalk.text.spans import Reading, Token, number, unit, words
from shelftalk.text.units import WrittenUnit

_PLAIN = re.compile(rf"{numbers.MIXED_IN_WORDS}|{numbers.FRACTION}|{numbers.DECIMAL}", re.IGNORECASE)
_IN_WORDS = re.compile(numbers.IN_WORDS, re.IGNORECASE)
# Without a unit these are lists and codes: "2,5", "1 000", "007".
_ONLY_WITH_A_UNIT = re.compile(rf"{numbers.COMMA_DECIMAL}|\d\d? 000|0\d\d?")
LONGEST_CODE_ENDING = 2  # letters, as in "36DD". More are a word of their own: "165mph".


class Quantity(NamedTuple):
    number: str  # as it is said
    written_number: str
    number_end: int
    unit: WrittenUnit | None

    @property
    def end(self) -> int:
        return self.unit.end if self.unit else self.number_end

    @property
    def likely_unit(self) -> str:
        return self.unit.names[0] if self.unit and self.unit.likely else ""

    @property
    def is_whole(self) -> bool:
        return self.number.isdecimal()

    def kind(self, context: Context) -> str:
        """That of its likely unit: size, count, pack or measure."""
        return context.lexicon.units[self.likely_unit].kind if self.likely_unit else ""

    def tokens(self) -> Reading:
        return (number(self.number), unit(self.likely_unit)) if self.likely_unit else (number(self.number),)

    def readings(self, context: Context) -> list[Reading]:
        if not self.unit:
            return [self.tokens()]
        as_units: list[Reading] = [(number(self.number), unit(name)) for name in self.unit.names]
        if not self.unit.may_be_a_word:
            return as_units
        as_written = self.as_written(context)
        return [*as_units, as_written] if self.unit.likely else [as_written, *as_units]

    def as_written(self, context: Context) -> Reading:
        """With its letters taken for no unit: "36g", "7 m"."""
        letters = self.unit.text.lower() if self.unit else ""
        gap = context.text[self.number_end : self.number_end + 1]
        if gap != " " and len(letters) <= LONGEST_CODE_ENDING and self.written_number.replace(".", "").isdigit():
            hyphen = "-" if gap == "-" else ""
            return (Token(self.written_number + hyphen + letters),)
        return (number(self.number), *words(letters))


def read_quantity(context: Context, at: int, *, in_words: bool = False) -> Quantity | None:
    """The one that starts at `at`, if any. With `in_words`, its number may be spelled out: "half gallon"."""
    if at not in context.quantities:
        context.quantities[at] = _in_digits(context, at)
    found = context.quantities[at]
    if not found and in_words and (match := _IN_WORDS.match(context.text, at)):
        return _with_unit(match, context)
    return found


def _in_digits(context: Context, at: int) -> Quantity | None:
    if match := _ONLY_WITH_A_UNIT.match(context.text, at):
        found = _with_unit(match, context)
        if found.likely_unit and (not match[0].isdigit() or found.kind(context) == "size"):
            return found
    match = _PLAIN.match(context.text, at)
    return _with_unit(match, context) if match else None


def read_size(context: Context, at: int) -> Quantity | None:
    """A weight or a volume."""
    found = read_quantity(context, at)
    return found if found and found.kind(context) == "size" else None


def packs_of(count: str) -> Reading:
    return number(count), unit("pack")


def _with_unit(match: re.Match[str], context: Context) -> Quantity:
    found = context.units.after_number(context.text, match.end())
    return Quantity(numbers.say_number(match[0]), match[0], match.end(), found)
