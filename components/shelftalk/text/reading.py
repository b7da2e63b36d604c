"""A product's title, brand, container and size, read into one row of tokens and the facts they state."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from shelftalk.batching import ROWS_AT_ONCE
from shelftalk.text.amounts import Amount, find_amounts
from shelftalk.text.clean import WORD, loose_words, plain
from shelftalk.text.diet import Mention, Words, find_diet_words, find_negations
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.normalize import Kind, Normalizer, Token, name_words

FIELD_BREAK = Token(";", Kind.BREAK)
_shared: list["Reader"] = []


@dataclass(frozen=True)
class Reading:
    tokens: list[Token]  # [brand ;] title [; size] [; container]
    brand: str  # as it is said
    container: str
    lexicon: Lexicon
    faults: dict[str, list[str]] = field(default_factory=dict, compare=False)  # of the titles checked so far

    def words(self, skip: Collection[int] = ()) -> list[str]:
        """Loose words, without those of the tokens `skip`."""
        return [word for word, at in zip(*self._split, strict=True) if word and at not in skip]

    @cached_property
    def amounts(self) -> list[Amount]:
        return find_amounts(self.tokens, self.lexicon)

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
    def dietary(self) -> list[Mention]:
        """The diet words and negations that a title must keep."""
        return self.diet_words + [m for m in self.negations if m.fact in self.lexicon.avoided]


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._normalizer = Normalizer(lexicon)
        self._recent = lru_cache(maxsize=ROWS_AT_ONCE)(self._read)  # all that a model is given at once

    def read(self, product: Mapping[str, str]) -> Reading:
        return self._recent(product["title"], *(product.get(name, "") for name in ("brand", "container", "size")))

    def _read(self, title: str, *fields: str) -> Reading:
        brand, container, size = map(self._field, fields)
        tokens, spoken_brand = self._with_brand(plain(title), brand)
        if not spoken_brand and (spoken_brand := name_words(brand)):
            tokens = [*(Token(word, Kind.BRAND) for word in spoken_brand), FIELD_BREAK, *tokens]
        if size_tokens := self._normalizer.tokens(size):
            # A garment's "M" or "10" means nothing without the word.
            named = len(size_tokens) == 1 and size_tokens[0] not in tokens
            tokens += [FIELD_BREAK, *([Token("size")] if named else []), *size_tokens]
        if container := " ".join(self.lexicon.abbreviations.get(word, word) for word in name_words(container)):
            container = self.lexicon.container_forms.get(container, container)
            tokens += [FIELD_BREAK, Token(container, Kind.CONTAINER)]
        return Reading(_without_idle_breaks(tokens), " ".join(spoken_brand), container, self.lexicon)

    def read_spoken(self, title: str, given: Reading) -> Reading:
        """A finished title for the product `given`. Its `brand` is empty unless it says that product's."""
        # In lower case, "3M" and "5G" would read as meters and grams.
        names = {token.text for token in given.tokens if token.kind == Kind.WORD and token.text[0].isdigit()}
        title = " ".join(word.upper() if word in names else word for word in plain(title).split())
        tokens, spoken_brand = self._with_brand(title, given.brand)
        return Reading(tokens, " ".join(spoken_brand), "", self.lexicon)

    def _field(self, text: str) -> str:
        text = text and plain(text)
        return "" if text.lower() in self.lexicon.blanks else text

    def _with_brand(self, title: str, brand: str) -> tuple[list[Token], list[str]]:
        """The brand is cut out first, so that "9 Hills" or "3M" is never taken for an amount."""
        span = find_brand(title, brand)
        if span is None:
            return self._normalizer.tokens(title), []
        start, end = span
        written = title[start:end]
        words = name_words(brand if written.isascii() and not "".join(name_words(brand)).isascii() else written)
        before, after = self._normalizer.tokens(title[:start]), self._normalizer.tokens(title[end:])
        return [*before, *(Token(word, Kind.BRAND) for word in words), *after], words


def reader_of(lexicon: Lexicon) -> Reader:
    """The same one as last time if it can be, so that the fact check does not read again what a system has read."""
    if not (found := next((reader for reader in _shared if reader.lexicon is lexicon), None)):
        _shared[:] = [found := Reader(lexicon)]
    return found


@lru_cache(maxsize=100_000)
def brand_key(name: str) -> str:
    """One key for "Ben & Jerry's" and "ben and jerrys"."""
    return "".join(word for word in loose_words(name) if word not in ("and", "plus"))


def find_brand(title: str, brand: str) -> tuple[int, int] | None:
    """Where `title` names `brand`, whatever its case, accents, spaces and punctuation."""
    wanted = brand_key(brand)
    if not wanted:
        return None
    parts = list(WORD.finditer(title))
    keys = [brand_key(part[0]) for part in parts]
    for first, part in enumerate(parts):
        seen = ""
        for last in range(first, len(parts)):
            seen += keys[last]
            if seen == wanted or (seen == wanted + "s" and parts[last][0].lower().endswith("'s")):
                return part.start(), parts[last].end()
            if not seen or not wanted.startswith(seen):
                break
    return None


def _without_idle_breaks(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        if token.kind != Kind.BREAK or (kept and kept[-1].kind != Kind.BREAK):
            kept.append(token)
        elif kept and token == FIELD_BREAK and kept[-1].text != "®":
            kept[-1] = token
    return kept
