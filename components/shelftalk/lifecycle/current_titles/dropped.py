"""Which words of its source a title leaves out. "14oz" is not left out if the title says "14 ounce"."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.scanner import Scanner
from shelftalk.text.spans import Kind, Reading, Span, Token, spoken, words

_LONGEST_COMPOUND = 4  # words that may be written as one
_COUNTING_UNITS = ("count", "pack", "piece")  # a title may count without them: "a box of 6 bars"


class Piece(NamedTuple):
    text: str
    dropped: bool


class _Fate(Enum):
    SAID = auto()
    DROPPED = auto()
    MINOR = auto()  # a sign or a word such as "with". It is dropped only between two dropped words.


class Comparison:
    """One title, to compare with each text of its source."""

    def __init__(self, title: str, scanner: Scanner, lexicon: Lexicon) -> None:
        self._scanner = scanner
        self._lexicon = lexicon
        spans = scanner.spans(one_line(title))
        tokens = [token for span in spans for token in span.readings[0]]
        self._amounts = set(self._amounts_in(tokens))
        self._numbers = {number for token in tokens if token.kind == Kind.NUMBER for number in _ends(token)}
        self._compounds = {*_compounds(loose_words(title)), *_compounds(loose_words(spoken(tuple(tokens))))}
        self._compounds |= {word.replace(".", " ") for word in self._compounds}  # some shops write "24 3 MP"
        self._compounds |= {plural(word) for word in self._compounds}

    def pieces(self, source: str) -> list[Piece]:
        """They join to the source's plain text."""
        text = one_line(source)
        dropped: list[range] = []
        follows_dropped = False
        for places, fate in self._fates(text):
            if fate == _Fate.DROPPED:
                start = dropped.pop().start if follows_dropped else places.start
                dropped.append(range(start, places.stop))
            if fate != _Fate.MINOR:
                follows_dropped = fate == _Fate.DROPPED
        return _cut(text, dropped)

    def _fates(self, text: str) -> Iterator[tuple[range, _Fate]]:
        spans = [part for span in self._scanner.spans(text) for part in self._parts(span)]
        in_compound = self._in_compounds(spans)
        end = 0
        for at, span in enumerate(spans):
            start = text.index(span.written, end)
            end = start + len(span.written)
            yield range(start, end), _Fate.SAID if at in in_compound else self._fate(span)

    def _parts(self, span: Span) -> list[Span]:
        """Shops also put a hyphen between phrases, of which a title may say one: "Red Inside-Unique Gift"."""
        is_a_word = all(token.kind == Kind.WORD for token in span.readings[0])
        if is_a_word and "-" in span.written and self._fate(span) == _Fate.DROPPED:
            return [Span(part, (words(part),)) for part in span.written.split("-") if part]
        return [span]

    def _in_compounds(self, spans: Sequence[Span]) -> set[int]:
        """The places of spans that the title writes as one: "Tea Bags" in "teabags", or "KD 55" in "KD55"."""
        written = ["".join(loose_words(span.written)) for span in spans]
        found: set[int] = set()
        for start in range(len(spans)):
            for end in range(start + 2, min(start + _LONGEST_COMPOUND, len(spans)) + 1):
                if all(written[start:end]) and _joined(written[start:end]) in self._compounds:
                    found.update(range(start, end))
        return found

    def _fate(self, span: Span) -> _Fate:
        is_sign = not loose_words(span.written)
        is_minor_word = spoken(span.readings[0]) in self._lexicon.function_words
        if is_sign or is_minor_word:
            return _Fate.MINOR
        is_as_written = _joined(loose_words(span.written)) in self._compounds
        return _Fate.SAID if is_as_written or any(map(self._says, span.readings)) else _Fate.DROPPED

    def _telling(self, reading: Reading) -> list[Token]:
        tokens = (token for token in reading if token.kind != Kind.BREAK)
        return [token for token in tokens if token.text not in self._lexicon.function_words]

    def _says(self, reading: Reading) -> bool:
        tokens = self._telling(reading)
        if any(token.kind == Kind.NUMBER for token in tokens):  # "Case of 6" is said by "a 6 pack"
            tokens = [token for token in tokens if token.text not in self._lexicon.container_forms]
        # "12 oz" is not said by "a 12 pack of 8 ounce cans".
        return bool(tokens) and all(map(self._says_token, tokens)) and self._amounts >= set(self._amounts_in(reading))

    def _says_token(self, token: Token) -> bool:
        if token.kind == Kind.NUMBER:
            return self._numbers.issuperset(_ends(token))
        if token.kind == Kind.UNIT and token.text in _COUNTING_UNITS:
            return True
        parts = loose_words(token.text)
        return self._has(_joined(parts)) or all(map(self._has, parts))

    def _has(self, word: str) -> bool:
        return word in self._compounds or plural(word) in self._compounds

    def _amounts_in(self, tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
        """Each number with the unit that measures it. In "2 by 4 inch", both are inches."""
        numbers: list[str] = []
        for token in tokens:
            if token.kind == Kind.NUMBER:
                numbers += _ends(token)
            elif token.text not in self._lexicon.function_words:
                if token.kind == Kind.UNIT and token.text not in _COUNTING_UNITS:
                    yield from ((number, token.text) for number in numbers)
                numbers = []


def _ends(number: Token) -> list[str]:
    """Of a range such as "3 to 5". Any other number is its only end."""
    return number.text.split(" to ")


def _compounds(parts: Sequence[str]) -> Iterator[str]:
    """Each word, and each few in a row as one."""
    for start in range(len(parts)):
        for end in range(start + 1, min(start + _LONGEST_COMPOUND, len(parts)) + 1):
            yield _joined(parts[start:end])


def _joined(parts: Sequence[str]) -> str:
    """Digits stay apart: "1 2" is not "12"."""
    joined = ""
    for word in parts:
        joined += f" {word}" if joined[-1:].isdigit() and word[:1].isdigit() else word
    return joined


def _cut(text: str, dropped: Sequence[range]) -> list[Piece]:
    pieces = []
    end = 0
    for places in dropped:
        pieces.append(Piece(text[end : places.start], dropped=False))
        pieces.append(Piece(text[places.start : places.stop], dropped=True))
        end = places.stop
    pieces.append(Piece(text[end:], dropped=False))
    return [piece for piece in pieces if piece.text]
