"""A stretch of written text, and every way in which it could be said."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from shelftalk.text.remembered import remembered


class Kind(IntEnum):
    # Stored models have an embedding for each value: add at the end only.
    WORD = 0
    NUMBER = 1
    UNIT = 2
    BREAK = 3  # punctuation, which is not said
    BRAND = 4
    CONTAINER = 5  # from the container column


class Token(NamedTuple):
    text: str  # may be several words that must stay together: "fluid ounce", "3 to 5"
    kind: Kind = Kind.WORD


Reading = tuple[Token, ...]

COMMA = Token(",", Kind.BREAK)
DASH = Token("-", Kind.BREAK)
SLASH = Token("/", Kind.BREAK)
OPTION_MARK = "--"  # in a title, before each option of a variant: "Green Tea -- Mint"


class Span(NamedTuple):
    written: str
    readings: tuple[Reading, ...]  # the likeliest first


def number(text: str) -> Token:
    return Token(text, Kind.NUMBER)


def unit(name: str) -> Token:
    return Token(name, Kind.UNIT)


@remembered
def words(text: str) -> Reading:
    return tuple(Token(word) for word in text.lower().split())


def places_of(kind: Kind, tokens: Sequence[Token]) -> list[int]:
    return [at for at, token in enumerate(tokens) if token.kind == kind]


def spoken(reading: Reading) -> str:
    return " ".join(token.text for token in reading if token.kind != Kind.BREAK)
