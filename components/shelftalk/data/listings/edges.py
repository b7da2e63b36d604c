"""The phrases at the two ends of a title, where shops put their names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from shelftalk.data.listings.tokens import has_digit, key

LONGEST_PHRASE = 5  # words
_AFTER_A_NAME = 2  # words that may follow a shop's name, such as its country
_WORD = re.compile(r"[^\s|]+")


class PlacedWord(NamedTuple):
    key: str
    start: int
    end: int


class Edge(NamedTuple):
    """A phrase that opens or ends a title, and the part of the title that goes if it is boilerplate."""

    phrase: str
    start: int
    end: int
    sign: str  # between it and the rest


def edges(title: str, *, followed: bool = True) -> Iterator[Edge]:
    """With `followed`, also the phrases that a word or two still follow."""
    words = placed_words(title)
    yield from _openings(title, words)
    most_following = _AFTER_A_NAME if followed else 0
    for following in range(most_following + 1):
        end = len(words) - following
        if any(has_digit(word.key) for word in words[end:]):
            break
        yield from _endings(title, words, end)


def _openings(title: str, words: Sequence[PlacedWord]) -> Iterator[Edge]:
    """Only those that a sign sets off: "Bargain Barn | Kettle"."""
    for length in range(1, min(LONGEST_PHRASE, len(words) - 1) + 1):
        sign = title[words[length - 1].end : words[length].start]
        if sign.strip():
            yield Edge(phrase_of(words[:length]), 0, words[length].start, sign)


def _endings(title: str, words: Sequence[PlacedWord], end: int) -> Iterator[Edge]:
    """Those that end before the word `end`, the shortest first. None has the title's first word, or crosses a "|"."""
    earliest = max(end - LONGEST_PHRASE, 1)
    for first in reversed(range(earliest, end)):
        start = words[first - 1].end
        sign = title[start : words[first].start]
        yield Edge(phrase_of(words[first:end]), start, len(title), sign)
        if "|" in sign:
            break


@lru_cache(maxsize=256)  # each step of reading one product asks again
def placed_words(title: str) -> tuple[PlacedWord, ...]:
    # "at" is a sign here: "Kettle at Bargain Barn".
    found = (PlacedWord(key(match[0]), *match.span()) for match in _WORD.finditer(title))
    return tuple(word for word in found if word.key and word.key != "at")


def phrase_of(words: Sequence[PlacedWord]) -> str:
    return " ".join(word.key for word in words)
