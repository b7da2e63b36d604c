"""Reads a product's title, brand, container and size into one row of spans."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.text.brands import brand_key, find_brand
from shelftalk.text.clean import TRADEMARK, plain
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.patterns import LETTER
from shelftalk.text.readings.words import name_words
from shelftalk.text.scanner import Scanner
from shelftalk.text.spans import Kind, Reading, Span, Token, words

FIELD_BREAK = Token(";", Kind.BREAK)  # between the title and another column
_QUOTED = re.compile(rf'(?<![^\s(])"({LETTER}[^"]*)"')  # these marks are no inches: "Big 5"
_BETWEEN_BRANDS = re.compile(r" ?[,;|] ?")
_NUMBERED = re.compile(r"(?:^|-)\d")
_last_reader: "Reader | None" = None


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._scanner = Scanner(lexicon)
        self._recent = lru_cache(maxsize=ROWS_AT_ONCE)(self._read)  # all that a model is given at once

    def read(self, product: Mapping[str, str]) -> Parse:
        brand = product.get("brand", "")
        return self._recent(product["title"], brand, product.get("container", ""), product.get("size", ""))

    def _read(self, title: str, brand: str, container: str, size: str) -> Parse:
        title = plain(title)
        if '"' in title:
            title = _QUOTED.sub(r"\1", title)
        brand = _said_once(self._field(brand))
        spans, spoken_brand = self._with_brand(title, brand)
        if not spoken_brand:  # the title lacks it, so it goes in front
            spoken_brand = name_words(brand)
            if spoken_brand:
                spans = [_brand_span(brand, spoken_brand), _span(FIELD_BREAK), *spans]
        spans += self._size_spans(self._field(size), title, spans)
        container = self._container(self._field(container))
        if container:
            spans += [_span(FIELD_BREAK), _span(Token(container, Kind.CONTAINER))]
        return Parse(_without_idle_breaks(spans), " ".join(spoken_brand), container, self.lexicon)

    def _container(self, written: str) -> str:
        """Spelled out, and in the singular."""
        if not written:
            return ""
        said = " ".join(self.lexicon.abbreviations.get(word, word) for word in name_words(written))
        return self.lexicon.container_forms.get(said, said) if said else ""

    def _size_spans(self, size: str, title: str, in_title: list[Span]) -> list[Span]:
        spans = self._scanner.spans(size, title) if size else []
        if not spans:
            return []
        # A garment's "M" or "10" means nothing without the word.
        alone = len(spans) == 1 and len(spans[0].readings[0]) == 1
        if alone and all(span.readings[0] != spans[0].readings[0] for span in in_title):
            spans = [_span(Token("size")), *spans]
        return [_span(FIELD_BREAK), *spans]

    def read_spoken(self, title: str, given: Parse) -> Parse:
        """A finished title for the product `given`. Its `brand` is empty unless it says that product's.

        The result is kept with `given`, so that the fact check does not read again what a system has read.
        """
        said = given.unchecked.get(title)
        if said is None:
            said = self._read_spoken(title, given)
            given.unchecked[title] = said
        return said

    def _read_spoken(self, title: str, given: Parse) -> Parse:
        spans, spoken_brand = self._with_brand(_with_given_case(plain(title), given), given.brand)
        spans = [span if len(span.readings) == 1 else _as_given(span, given) for span in spans]
        return Parse(spans, " ".join(spoken_brand), "", self.lexicon)

    def _field(self, text: str) -> str:
        if not text:
            return ""
        text = plain(text)
        return "" if text.lower() in self.lexicon.blanks else text

    def _with_brand(self, title: str, brand: str) -> tuple[list[Span], list[str]]:
        """The title's spans, and the brand's words if the title has them.

        The brand is cut out first, so that "9 Hills" or "3M" is never taken for an amount.
        """
        found = find_brand(title, brand)
        if found is None:
            return self._scanner.spans(title), []
        start, end = found
        written = title[start:end]
        lacks_accents = written.isascii() and not "".join(name_words(brand)).isascii()  # "Elodie" for "Élodie"
        said = name_words(brand if lacks_accents else written)
        before = self._scanner.spans(title[:start], title)
        after = self._scanner.spans(title[end:], title)
        return [*before, _brand_span(written, said), *after], said


def reader_of(lexicon: Lexicon) -> Reader:
    """The same one as last time if it can be, so that the fact check does not read again what a system has read."""
    global _last_reader
    reader = _last_reader  # another thread may replace it
    if reader is None or reader.lexicon is not lexicon:
        reader = Reader(lexicon)
        _last_reader = reader
    return reader


def _span(token: Token) -> Span:
    return Span("", ((token,),))


def _brand_span(written: str, said: list[str]) -> Span:
    return Span(written, (tuple(Token(word, Kind.BRAND) for word in said),))


def _said_once(brand: str) -> str:
    """Exports that join their brand fields write "Acme, Acme"."""
    names = _BETWEEN_BRANDS.split(brand)
    return names[0] if len(names) == 1 or len(set(map(brand_key, names))) == 1 else brand


def _with_given_case(title: str, given: Parse) -> str:
    """In lower case, a name such as "5W-30" or "MK-207W" would read as watts. So it gets the input's case back."""
    numbered = [span for span in given.spans if not span.written.isalpha() and _NUMBERED.search(span.written)]
    names = {span.written.lower(): span.written for span in numbered if span.readings[0] == words(span.written)}
    return " ".join([names.get(word, word) for word in title.split()] if names else title.split())


def _as_given(span: Span, given: Parse) -> Span:
    """A spoken span with one reading: the first that the input offers too. So "36g" may be grams, or a bra's size."""
    for known in (given.texts, given.offered):
        for reading in span.readings:
            said = {token.text for token in reading if token.kind != Kind.BREAK}
            if said and (said - known).issubset(given.lexicon.function_words):
                return Span(span.written, (reading,))
    return Span(span.written, span.readings[:1])


def _without_idle_breaks(spans: list[Span]) -> list[Span]:
    """Of several breaks in a row, the first stays. A field's break replaces any but a trademark sign."""
    if not _has_idle_breaks(spans):
        return spans
    kept: list[list[Token]] = []
    last: list[Token] = []  # the reading that holds the last token so far
    for span in spans:
        reading: list[Token] = []
        kept.append(reading)
        for token in span.readings[0]:
            if token.kind != Kind.BREAK or (last and last[-1].kind != Kind.BREAK):
                reading.append(token)
                last = reading
            elif last and token == FIELD_BREAK and last[-1].text != TRADEMARK:
                last[-1] = token
    return [_with_first_reading(span, tuple(first)) for span, first in zip(spans, kept, strict=True)]


def _has_idle_breaks(spans: list[Span]) -> bool:
    # A title opens as if a break came before it.
    kinds = [Kind.BREAK, *[token.kind for span in spans for token in span.readings[0]]]
    return (Kind.BREAK, Kind.BREAK) in pairwise(kinds)


def _with_first_reading(span: Span, first: Reading) -> Span:
    return span if first == span.readings[0] else Span(span.written, (first, *span.readings[1:]))
