"""What a class of spans is made of. A class is a function under `@span_class`, such as `temperature` in amounts.py."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from shelftalk.text.clean import loose_words
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.numbers import FIRST_WORD
from shelftalk.text.remembered import lazy
from shelftalk.text.spans import Reading

if TYPE_CHECKING:
    from shelftalk.text.readings.quantity import Quantity

# What opens a class of spans.
DIGIT = r"[\d.]"
NUMBER_WORD = FIRST_WORD
LISTED = None  # a pattern of the lexicon, which may match anywhere

Match = re.Match[str]


class Context:
    """The text that is being scanned, and all that a class may ask about it."""

    def __init__(self, text: str, whole_title: str, lexicon: Lexicon) -> None:
        self.text = text
        self._whole_title = whole_title
        self.lexicon = lexicon
        self.units = lexicon.unit_reader
        # Few texts have one, and the others are spared the `LISTED` classes.
        self.has_listed_span = lexicon.has_listed_span(text)
        self.quantities: dict[int, Quantity | None] = {}  # by their starts. Several classes ask for each.

    @lazy
    def title_words(self) -> frozenset[str]:
        return frozenset(loose_words(self._whole_title))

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
    # Tried on a span's first letters and the character after them, unless that is a space: "No." for "No. 9", "1" for
    # "14oz". The answer is remembered, which spares most words all patterns.
    opens: re.Pattern[str] | None
    pattern: re.Pattern[str]
    read: ReadSpan  # may read on past the pattern, or decline
    examples: Mapping[str, str]  # a text, and how it is read. Several readings of a span are written [this|that].


def span_class(opens: str | None, pattern: str, examples: Mapping[str, str]) -> Callable[[ReadSpan], SpanClass]:
    """Makes a function the `read` of a `SpanClass`, whose fields explain these arguments."""

    def make(read: ReadSpan) -> SpanClass:
        return SpanClass(read.__name__, _compiled(opens) if opens else None, _compiled(pattern), read, examples)

    return make
