"""The shapes of the style guide, filled in from the likeliest readings of a title."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Untrained
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS
from shelftalk.tasks.voice.own_words import own_words
from shelftalk.tasks.voice.systems.confidence import Confidence, Risks
from shelftalk.tasks.voice.systems.rules.head_noun import Goods, HeadNoun, find_head_noun
from shelftalk.tasks.voice.systems.rules.packaging import Packaging, find_packaging
from shelftalk.tasks.voice.systems.rules.parts import spoken_words
from shelftalk.tasks.voice.systems.rules.product_name import Name, product_name
from shelftalk.text.amounts import Amount
from shelftalk.text.clean import loose_words
from shelftalk.text.grammar import article, is_plural, plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import Parse, reader_of
from shelftalk.text.readings.words import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.text.spans import Kind

# Fitted to the bundled products by tests/benchmarks/rules_confidence.py.
CONFIDENCE = Confidence(
    bias=3.8973,
    weights={"dropped": -0.2682, "drops_any": -0.3668, "unknown_goods": -0.4087, "numbers": -0.1918, "length": -0.7147},
)
_LIQUID = ("fluid ounce", "milliliter", "liter")
# Below these, a weight beside a count is as likely each piece's as the package's.
_LEAST_PACKAGE_WEIGHT = {"ounce": 4, "gram": 100, "pound": 0.5, "kilogram": 0.2}


class Said(NamedTuple):
    title: str
    risks: Risks


class Rules(Untrained[Candidates]):
    def __init__(self, lexicon: Lexicon) -> None:
        self.reader = reader_of(lexicon)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        found = (say(self.reader.read(row)) for row in rows)
        return [[Candidate(title, CONFIDENCE.of(risks))] for title, risks in found]


def say(parse: Parse) -> Said:
    head = find_head_noun(parse)
    packaging = find_packaging(parse, head)
    room = MAX_WORDS - len(_shape(packaging, "x", "x", head, parse).split()) - len(packaging.count_noun.split())
    name = product_name(parse, head, packaging.tokens, room, packaged=bool(packaging.size or packaging.container))
    words = spoken_words(parse, name.tokens)
    if not words:
        title = own_words(parse)
        return Said(title, _risks(title, parse, head))
    noun = parse.tokens[name.noun].text
    said = {plural(word) for word in words}
    if counted := [word for word in packaging.count_noun.split() if plural(word) not in said]:
        words, noun = words + counted, counted[-1]
    elif _counts_durables(packaging, name, head):
        words[len(words) - 1 - words[::-1].index(noun)] = noun = plural(noun)
    title = _shape(packaging, " ".join(words), noun, head, parse)
    return Said(title, _risks(title, parse, head))


def _counts_durables(packaging: Packaging, name: Name, head: HeadNoun) -> bool:
    several = bool(packaging.packs or packaging.count) and not packaging.size
    return several and head.goods == Goods.DURABLE and name.noun == head.at and name.noun in name.tokens


def _shape(packaging: Packaging, product: str, noun: str, head: HeadNoun, parse: Parse) -> str:
    container, packs, count, size = packaging.container, packaging.packs, packaging.count, packaging.size
    measure = f"{size.number} {size.unit}" if size else ""
    if size and count and not packs and (packaging.size_is_each or (size.unit in _LIQUID and not is_plural(noun))):
        packs, count = count, ""
        container = "" if container in ("box", "case") and not packaging.size_is_each else container
    if packs and not (size or count) and is_plural(noun) and container in ("", "pack", "box", "set"):
        packs, count = "", packs

    if packs:
        inner = container if container not in ("pack", "case") else ""
        return _a(packs, "pack of", count and f"{count} count", measure, inner and f"{plural(inner)} of", product)
    # "a box of 90" before "9 hills" would sound like 99.
    countable = is_plural(noun) or container == "set"
    if count and countable and not product[0].isdigit() and (not size or size.is_at_least(_LEAST_PACKAGE_WEIGHT)):
        return _a(measure, container or "pack", "of", count, product)
    if count:
        return _a(measure, count, "count", container or "pack", "of", product)
    if container:
        return _a(measure, container, "of", product)
    if size:
        return f"{_in_units(size)} of {product}"
    return _without_amount(product, noun, head, parse)


def _without_amount(product: str, noun: str, head: HeadNoun, parse: Parse) -> str:
    lexicon, texts = parse.lexicon, [token.text for token in parse.tokens]
    if SOLD_INDIVIDUALLY in texts:
        return f"{product if noun in lexicon.never_plural else plural(product)} {SOLD_INDIVIDUALLY}"
    if SOLD_BY_THE_POUND in texts:
        return f"{product} {SOLD_BY_THE_POUND}"
    if product.startswith(("a ", "an ", "the ")):
        return product
    if is_plural(noun):
        comes_in_pairs = noun in lexicon.pair_forms and head.goods == Goods.DURABLE and "pair" not in texts
        return f"a pair of {product}" if comes_in_pairs and not product[0].isdigit() else product
    return product if noun in lexicon.mass_nouns or noun in lexicon.never_plural else _a(product)


def _in_units(size: Amount) -> str:
    if size.number in ("1", "one"):
        return f"{size.number} {size.unit}"
    if size.number in ("half", "quarter", "third", "eighth"):
        return _a(size.number, size.unit)
    return f"{size.number} {plural(size.unit)}"


def _a(*words: str) -> str:
    phrase = " ".join(word for word in words if word)
    return f"{article(phrase)} {phrase}"


def _risks(title: str, parse: Parse, head: HeadNoun) -> Risks:
    said = {plural(word) for word in loose_words(title)}
    content = (text for text, kind in parse.tokens if kind in (Kind.WORD, Kind.NUMBER))
    given = {plural(word) for text in content if text not in parse.lexicon.function_words for word in loose_words(text)}
    return {
        "dropped": math.log1p(len(given - said)),
        "drops_any": bool(given - said),
        "unknown_goods": head.goods == Goods.UNKNOWN,
        "numbers": math.log1p(len(parse.amounts)),
        "length": math.log1p(len(given)),
    }
