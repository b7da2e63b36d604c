"""A product's title, brand, container and size, read into one row of spans and the facts that they state."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.text.amounts import Amount, Role, find_amounts
from shelftalk.text.brands import brand_key, find_brand
from shelftalk.text.clean import TRADEMARK, plain
from shelftalk.text.diet import Mention, Words, find_diet_words, find_negations
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.readings.words import name_words
from shelftalk.text.scanner import Scanner
from shelftalk.text.spans import OPTION_MARK, Kind, Span, Token, spoken, words
from shelftalk.text.units import LETTER

FIELD_BREAK = Token(";", Kind.BREAK)
_QUOTED = re.compile(rf'(?<![^\s(])"({LETTER}[^"]*)"')  # these marks are no inches: "Big 5"
_LONGEST_OPTION = 8  # tokens. After the same mark, more are a sentence.
_shared: list["Reader"] = []


@dataclass(frozen=True)
class Parse:
    spans: list[Span]  # [brand ;] title [; size] [; container]
    brand: str  # as it is said
    container: str
    lexicon: Lexicon
    faults: dict[str, list[str]] = field(default_factory=dict, compare=False)  # of the titles checked so far

    @cached_property
    def tokens(self) -> list[Token]:
        """The likeliest reading of every span. Amounts and mentions count their places in it."""
        return [token for span in self.spans for token in span.readings[0]]

    @cached_property
    def owners(self) -> list[Span]:
        """For each of `tokens`, its span."""
        return [span for span in self.spans for _ in span.readings[0]]

    @cached_property
    def texts(self) -> frozenset[str]:
        """Those of `tokens`."""
        return frozenset(token.text for token in self.tokens)

    @cached_property
    def spoken(self) -> str:
        return spoken(tuple(self.tokens))

    @cached_property
    def first_word(self) -> int:
        """Its place, or the end if there is none."""
        return next((at for at, token in enumerate(self.tokens) if token.kind == Kind.WORD), len(self.tokens))

    def text_before(self, at: int) -> str:
        return self.tokens[at - 1].text if at else ""

    @cached_property
    def options(self) -> frozenset[int]:
        """The places of the tokens that the title marks as a variant's options, and then of that variant's size."""
        options: list[list[int]] = []
        start = 0
        for span in self.spans:
            is_field_break = not span.written
            if span.written == OPTION_MARK or (options and is_field_break):
                options.append([])
            end = start + len(span.readings[0])
            if options:
                options[-1] += range(start, end)
            start = end
        return frozenset(at for option in options if len(option) <= _LONGEST_OPTION for at in option)

    @cached_property
    def offered(self) -> frozenset[str]:
        """The tokens of every reading."""
        return frozenset(token.text for span in self.spans for reading in span.readings for token in reading)

    def words(self, skip: Collection[int] = ()) -> list[str]:
        """Loose words of `tokens`, without those of the tokens `skip`."""
        return [word for word, at in zip(*self._split, strict=True) if word and at not in skip]

    @cached_property
    def word_counts(self) -> Counter[str]:
        """Of `words`, in their order."""
        return Counter(self.words())

    @cached_property
    def amounts(self) -> list[Amount]:
        return find_amounts(self.tokens, self.lexicon)

    @cached_property
    def other_amounts(self) -> list[Amount]:
        """Those of the less likely readings. Their places count from the start of their reading."""
        others = (reading for span in self.spans for reading in span.readings[1:])
        return [amount for reading in others for amount in find_amounts(reading, self.lexicon)]

    @cached_property
    def roles(self) -> frozenset[Role]:
        return frozenset(amount.role for amount in self.amounts)

    @cached_property
    def claimed(self) -> frozenset[int]:
        """The places of the amounts that are claims, as in "15 gram protein"."""
        return frozenset(at for amount in self.amounts if amount.role == Role.CLAIM for at in amount.span)

    @cached_property
    def strengths(self) -> list[Amount]:
        return [amount for amount in self.amounts if amount.unit in self.lexicon.strengths]

    @cached_property
    def _split(self) -> Words:
        return Words.of(self.tokens)

    @cached_property
    def diet_words(self) -> list[Mention]:
        return find_diet_words(self._split, self.lexicon)

    @cached_property
    def negations(self) -> list[Mention]:
        return find_negations(self._split, self.lexicon)

    @cached_property
    def negated(self) -> frozenset[int]:
        """The places of the negations' tokens."""
        return frozenset(at for mention in self.negations for at in mention.span)

    @cached_property
    def dietary(self) -> list[Mention]:
        """The diet words and negations that a title must keep."""
        return self.diet_words + [m for m in self.negations if m.fact in self.lexicon.avoided]


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._scanner = Scanner(lexicon)
        self._recent = lru_cache(maxsize=ROWS_AT_ONCE)(self._read)  # all that a model is given at once

    def read(self, product: Mapping[str, str]) -> Parse:
        return self._recent(product["title"], *(product.get(name, "") for name in ("brand", "container", "size")))

    def _read(self, title: str, *fields: str) -> Parse:
        brand, container, size = map(self._field, fields)
        title = _QUOTED.sub(r"\1", plain(title))
        brand = _said_once(brand)
        spans, spoken_brand = self._with_brand(title, brand)
        if not spoken_brand and (spoken_brand := name_words(brand)):
            spans = [_brand_span(brand, spoken_brand), _span(FIELD_BREAK), *spans]
        spans += self._size_spans(size, title, spans)
        if container := " ".join(self.lexicon.abbreviations.get(word, word) for word in name_words(container)):
            container = self.lexicon.container_forms.get(container, container)
            spans += [_span(FIELD_BREAK), _span(Token(container, Kind.CONTAINER))]
        return Parse(_without_idle_breaks(spans), " ".join(spoken_brand), container, self.lexicon)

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
        """A finished title for the product `given`. Its `brand` is empty unless it says that product's."""
        # In lower case, a name such as "5W-30" would read as watts.
        names = {span.written.lower(): span.written for span in given.spans if span.readings[0] == words(span.written)}
        title = " ".join(names.get(word, word) if word[0].isdigit() else word for word in plain(title).split())
        spans, spoken_brand = self._with_brand(title, given.brand)
        return Parse([_as_given(span, given) for span in spans], " ".join(spoken_brand), "", self.lexicon)

    def _field(self, text: str) -> str:
        text = text and plain(text)
        return "" if text.lower() in self.lexicon.blanks else text

    def _with_brand(self, title: str, brand: str) -> tuple[list[Span], list[str]]:
        """The brand is cut out first, so that "9 Hills" or "3M" is never taken for an amount."""
        found = find_brand(title, brand)
        if found is None:
            return self._scanner.spans(title), []
        start, end = found
        written = title[start:end]
        said = name_words(brand if written.isascii() and not "".join(name_words(brand)).isascii() else written)
        before, after = (self._scanner.spans(piece, title) for piece in (title[:start], title[end:]))
        return [*before, _brand_span(written, said), *after], said


def reader_of(lexicon: Lexicon) -> Reader:
    """The same one as last time if it can be, so that the fact check does not read again what a system has read."""
    if not (found := next((reader for reader in _shared if reader.lexicon is lexicon), None)):
        _shared[:] = [found := Reader(lexicon)]
    return found


def _span(token: Token) -> Span:
    return Span("", ((token,),))


def _brand_span(written: str, said: list[str]) -> Span:
    return Span(written, (tuple(Token(word, Kind.BRAND) for word in said),))


def _said_once(brand: str) -> str:
    """Exports that join their brand fields write "Acme, Acme"."""
    names = re.split(r" ?[,;|] ?", brand)
    return names[0] if len(set(map(brand_key, names))) == 1 else brand


def _as_given(span: Span, given: Parse) -> Span:
    """A spoken span with one reading: the first that the input offers too. So "36g" may be grams, or a bra's size."""
    if len(span.readings) == 1:
        return span
    for known in (given.texts, given.offered):
        for reading in span.readings:
            said = {token.text for token in reading if token.kind != Kind.BREAK}
            if said and (said - known).issubset(given.lexicon.function_words):
                return Span(span.written, (reading,))
    return Span(span.written, span.readings[:1])


def _without_idle_breaks(spans: list[Span]) -> list[Span]:
    """Of several breaks in a row, the first stays. A field's break replaces any but a trademark sign."""
    kept: list[list[Token]] = []
    last: list[Token] = []  # the reading that holds the last token so far
    for span in spans:
        kept.append(reading := [])
        for token in span.readings[0]:
            if token.kind != Kind.BREAK or (last and last[-1].kind != Kind.BREAK):
                reading.append(token)
                last = reading
            elif last and token == FIELD_BREAK and last[-1].text != TRADEMARK:
                last[-1] = token
    return [Span(span.written, (tuple(first), *span.readings[1:])) for span, first in zip(spans, kept, strict=True)]
