"""Written text to spans, from left to right. At each place the longest span wins.

It reads its own output the same way, so an input and a spoken title can be compared token by token.
"""

import re
from collections.abc import Sequence

from shelftalk.text.lexicon import Lexicon
from shelftalk.text.patterns import LETTER
from shelftalk.text.readings import SPAN_CLASSES
from shelftalk.text.readings.base import Context, Found, SpanClass
from shelftalk.text.readings.words import HYPHENATED_WORD, word_readings
from shelftalk.text.remembered import remembered
from shelftalk.text.spans import Span

_WORD = re.compile(HYPHENATED_WORD)
_OPENING = re.compile(rf"{LETTER}+[^ ]?|[^ ]")  # what `SpanClass.opens` is tried on


class Scanner:
    """What it remembers of a word holds only for its own lexicon."""

    def __init__(self, lexicon: Lexicon, classes: Sequence[SpanClass] = SPAN_CLASSES) -> None:
        self._lexicon = lexicon
        self._classes = classes
        openings = dict.fromkeys(each.opens.pattern for each in classes if each.opens)
        self._opens_any = re.compile("|".join(openings), re.IGNORECASE)
        self._opened_by = remembered(self._find_opened)
        self._opened_or_listed = remembered(self._find_opened_or_listed)
        self._word_span = remembered(self._read_word)
        self._plain_word = remembered(self._read_plain_word)

    def spans(self, text: str, whole_title: str = "") -> list[Span]:
        """`text` is plain already. It may be a piece of `whole_title`, whose words say which reading is likeliest."""
        context = Context(text, whole_title or text, self._lexicon)
        spans: list[Span] = []
        at = 0  # a span may reach past the end of a piece
        end = -1
        for piece in text.split(" "):
            start = end + 1
            end = start + len(piece)
            if at <= start:
                at = start
                if not context.has_listed_span and (word := self._plain_word(piece)):  # as most pieces are
                    spans.append(word)
                    continue
            while at < end:
                if span := self._longest(context, at) or self._word(context, at):
                    spans.append(span)
                    at += len(span.written)
                else:
                    at += 1  # a sign that is not said
        return spans

    def _read_plain_word(self, piece: str) -> Span | None:
        """The span of a word that opens no class, and so is read the same wherever it stands."""
        is_plain = "-" not in piece and _WORD.fullmatch(piece) and not self._opens_any.match(_opening(piece, 0))
        return self._word_span(piece) if is_plain else None

    def _word(self, context: Context, at: int) -> Span | None:
        """A word that no class reads. It ends at a hyphen that opens another span: "Chips-12oz", "Tee-S-Blue"."""
        match = _WORD.match(context.text, at)
        if not match:
            return None
        written = match[0]
        if "-" in written:
            hyphens = (place for place, sign in enumerate(written) if sign == "-")
            end = next((place for place in hyphens if self._longest(context, at + place)), len(written))
            written = written[:end]
        return self._word_span(written)

    def _read_word(self, written: str) -> Span:
        return Span(written, word_readings(written, self._lexicon))

    def _longest(self, context: Context, at: int) -> Span | None:
        """The longest span that any class finds here. Classes that find the same characters pool their readings."""
        text = context.text
        longest: Found | None = None
        classes_for = self._opened_or_listed if context.has_listed_span else self._opened_by
        for span_class in classes_for(_opening(text, at)):
            match = span_class.pattern.match(text, at)
            if match and (found := span_class.read(match, context)):
                if longest is None or found.end > longest.end:
                    longest = found
                elif found.end == longest.end:
                    longest = Found(found.end, [*longest.readings, *found.readings])
        return Span(text[at : longest.end], tuple(dict.fromkeys(longest.readings))) if longest else None

    def _find_opened_or_listed(self, opening: str) -> list[SpanClass]:
        return [each for each in self._classes if not each.opens or each.opens.match(opening)]

    def _find_opened(self, opening: str) -> list[SpanClass]:
        if not self._opens_any.match(opening):
            return []
        return [each for each in self._classes if each.opens and each.opens.match(opening)]


def _opening(text: str, at: int) -> str:
    match = _OPENING.match(text, at)
    return match[0] if match else ""
