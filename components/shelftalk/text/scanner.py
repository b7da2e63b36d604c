"""Written text to spans, from left to right. At each place the longest span wins.

It reads its own output the same way, so an input and a spoken title can be compared token by token.
"""

import re
from functools import lru_cache

from shelftalk.text.clean import loose_words
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.readings import SPAN_CLASSES
from shelftalk.text.readings.base import Context, Found, SpanClass
from shelftalk.text.readings.words import HYPHENATED_WORD, word_readings
from shelftalk.text.spans import Span

_WORD = re.compile(HYPHENATED_WORD)


class Scanner:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._units = lexicon.unit_reader
        self._word_span = lru_cache(maxsize=100_000)(self._read_word)

    def spans(self, text: str, whole_title: str = "") -> list[Span]:
        """`text` is plain already. It may be a piece of `whole_title`, whose words say which reading is likeliest."""
        context = Context(text, frozenset(loose_words(whole_title or text)), self._lexicon, self._units)
        spans: list[Span] = []
        at = 0
        while at < len(text):
            if text[at] == " ":
                at += 1
            elif span := _longest(context, at) or self._word(context, at):
                spans.append(span)
                at += len(span.written)
            else:
                at += 1  # a sign that is not said
        return spans

    def _word(self, context: Context, at: int) -> Span | None:
        """A word that no class reads. It ends at a hyphen that opens another span: "Chips-12oz", "Tee-S-Blue"."""
        match = _WORD.match(context.text, at)
        if not match:
            return None
        written = match[0]
        if "-" in written:
            hyphens = (place for place, sign in enumerate(written) if sign == "-")
            end = next((place for place in hyphens if _longest(context, at + place)), len(written))
            written = written[:end]
        return self._word_span(written)

    def _read_word(self, written: str) -> Span:
        return Span(written, word_readings(written, self._lexicon))


def _longest(context: Context, at: int) -> Span | None:
    """The longest span that any class finds here. Classes that find the same characters pool their readings."""
    all_found: list[Found] = []
    for span_class in _classes_opened_by(context.text[at]):
        match = span_class.pattern.match(context.text, at)
        if match and (found := span_class.read(match, context)):
            all_found.append(found)
    if not all_found:
        return None
    end = max(found.end for found in all_found)
    readings = [reading for found in all_found if found.end == end for reading in found.readings]
    return Span(context.text[at:end], tuple(dict.fromkeys(readings)))


@lru_cache(maxsize=1_000)
def _classes_opened_by(sign: str) -> list[SpanClass]:
    return [each for each in SPAN_CLASSES if re.match(each.opens, sign, re.IGNORECASE)]
