"""What a class of spans is made of. A class is a function under `@span_class`, such as `temperature` in amounts.py."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from shelftalk.text.lexicon import Lexicon
from shelftalk.text.spans import Reading
from shelftalk.text.units import Units

DIGIT = r"[\d.]"
NUMBER_WORD = "[efhnoqst]"  # the first letters of "one", "half" and so on
Match = re.Match[str]


class Context(NamedTuple):
    """The text that is being scanned, and all that a class may ask about it."""

    text: str
    title_words: frozenset[str]
    lexicon: Lexicon
    units: Units

    def mentions(self, words: Collection[str]) -> bool:
        """Does the title have any of these words?"""
        return not self.title_words.isdisjoint(words)

    def follows(self, pattern: str, at: int) -> Match | None:
        """The match of `pattern`, if the text goes on with it from `at`."""
        return _compiled(pattern).match(self.text, at)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


class Found(NamedTuple):
    """A span that a class has found. It starts where the class's pattern matched."""

    end: int
    readings: Sequence[Reading]  # the likeliest first


ReadSpan = Callable[[Match, Context], Found | None]


@dataclass(frozen=True)
class SpanClass:
    name: str
    opens: str  # matches the first character of its spans, which spares most words most patterns
    pattern: re.Pattern[str]
    read: ReadSpan  # may read on past the pattern, or decline
    examples: Mapping[str, str]  # a text, and how it is read. Several readings of a span are written [this|that].


def span_class(opens: str, pattern: str, examples: Mapping[str, str]) -> Callable[[ReadSpan], SpanClass]:
    """Makes a function the `read` of a `SpanClass`, whose fields explain these arguments."""

    def make(read: ReadSpan) -> SpanClass:
        return SpanClass(read.__name__, opens, _compiled(pattern), read, examples)

    return make
