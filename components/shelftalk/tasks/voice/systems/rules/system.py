"""The shapes of the style guide, filled in from the likeliest readings of a title."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from shelftalk.common.batching import batched
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Untrained
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS, check_ahead
from shelftalk.tasks.voice.own_words import own_words
from shelftalk.tasks.voice.systems.confidence import Confidence, Risks
from shelftalk.tasks.voice.systems.rules.head_noun import Durability, HeadNoun, find_head_noun
from shelftalk.tasks.voice.systems.rules.packaging import Packaging, find_packaging
from shelftalk.tasks.voice.systems.rules.parts import spoken_words
from shelftalk.tasks.voice.systems.rules.product_name import Name, product_name
from shelftalk.text.amounts import Amount
from shelftalk.text.clean import token_words
from shelftalk.text.grammar import article, is_plural, plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.numbers import ONE
from shelftalk.text.parse import Parse
from shelftalk.text.reader import reader_of
from shelftalk.text.readings.words import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.text.spans import Kind

# Fitted to the bundled products by tests/benchmarks/rules_confidence.py.
CONFIDENCE = Confidence(
    bias=3.8973,
    weights={"dropped": -0.2682, "drops_any": -0.3668, "unknown_goods": -0.4087, "numbers": -0.1918, "length": -0.7147},
)
# Each step runs for so many rows before the next starts. That keeps its code and its data in the processor's cache.
_ROWS_IN_A_STEP = 512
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
        return [candidates for batch in batched(rows, _ROWS_IN_A_STEP) for candidates in self._predict(batch)]

    def _predict(self, rows: Sequence[Row]) -> list[Candidates]:
        parses = [self.reader.read(row) for row in rows]
        found = [say(parse) for parse in parses]
        check_ahead([said.title for said in found], parses, self.reader)
        return [[Candidate(title, CONFIDENCE.of(risks))] for title, risks in found]


def say(parse: Parse) -> Said:
    head = find_head_noun(parse)
    title = _title(parse, head) or own_words(parse)
    return Said(title, _risks(title, parse, head))


def _title(parse: Parse, head: HeadNoun) -> str:
    """Empty if no words are left to name the product."""
    packaging = find_packaging(parse, head)
    with_a_stand_in = _shape(packaging, "x", "x", head, parse)  # shows how many words the packaging takes
    room = MAX_WORDS - len(with_a_stand_in.split()) - len(packaging.count_noun.split())
    name = product_name(parse, head, packaging.tokens, room, packaged=bool(packaging.size or packaging.container))
    words = spoken_words(parse, name.tokens)
    if not words:
        return ""
    noun = parse.tokens[name.noun].text
    count_noun = [word for word in packaging.count_noun.split() if plural(word) not in map(plural, words)]
    if count_noun:
        words += count_noun
        noun = count_noun[-1]
    elif _counts_durables(packaging, name, head):
        last_use = max(position for position, word in enumerate(words) if word == noun)
        noun = plural(noun)
        words[last_use] = noun
    return _shape(packaging, " ".join(words), noun, head, parse)


def _counts_durables(packaging: Packaging, name: Name, head: HeadNoun) -> bool:
    """Then the noun must be plural: "Acme Mug, Set of 4" is a set of mugs."""
    several = bool(packaging.packs or packaging.count) and not packaging.size
    return several and head.durability == Durability.DURABLE and name.noun == head.at and name.noun in name.tokens


def _shape(packaging: Packaging, product: str, noun: str, head: HeadNoun, parse: Parse) -> str:
    """The whole title: the words `product`, whose noun is `noun`, in their packaging."""
    packaging = _as_spoken(packaging, noun)
    container = packaging.container
    count = packaging.count
    size = packaging.size
    measure = f"{size.number} {size.unit}" if size else ""
    if packaging.packs:  # "a 6 pack of 12 ounce cans of cola"
        counted = f"{count} count" if count else ""
        inner = "" if container in ("", "pack", "case") else f"{plural(container)} of"
        return _with_article(packaging.packs, "pack of", counted, measure, inner, product)
    if count and _may_count_the_noun(packaging, product, noun):  # "a 12 ounce box of 6 waffles"
        return _with_article(measure, container or "pack", "of", count, product)
    if count:  # "a 20 count box of green tea"
        return _with_article(measure, count, "count", container or "pack", "of", product)
    if container:  # "a 14 ounce can of soup"
        return _with_article(measure, container, "of", product)
    if size:  # "2 pounds of rice"
        return f"{_in_units(size)} of {product}"
    return _without_amount(product, noun, head, parse)


def _as_spoken(packaging: Packaging, noun: str) -> Packaging:
    """Shops mix up packs and counts. Six of one size are said as a "6 pack", and six plain things as a "pack of 6"."""
    size = packaging.size
    container = packaging.container
    if size and packaging.count and not packaging.packs:
        if packaging.size_is_each:
            return replace(packaging, packs=packaging.count, count="")
        if size.unit in _LIQUID and not is_plural(noun):
            inner = "" if container in ("box", "case") else container
            return replace(packaging, packs=packaging.count, count="", container=inner)
    only_packs = packaging.packs and not (size or packaging.count)
    if only_packs and is_plural(noun) and container in ("", "pack", "box", "set"):
        return replace(packaging, packs="", count=packaging.packs)
    return packaging


def _may_count_the_noun(packaging: Packaging, product: str, noun: str) -> bool:
    if product[0].isdigit():
        return False  # "a box of 90" before "9 hills" would sound like 99
    countable = is_plural(noun) or packaging.container == "set"
    return countable and (not packaging.size or packaging.size.is_at_least(_LEAST_PACKAGE_WEIGHT))


def _without_amount(product: str, noun: str, head: HeadNoun, parse: Parse) -> str:
    lexicon = parse.lexicon
    texts = parse.texts
    if SOLD_INDIVIDUALLY in texts:
        products = product if noun in lexicon.never_plural else plural(product)
        return f"{products} {SOLD_INDIVIDUALLY}"
    if SOLD_BY_THE_POUND in texts:
        return f"{product} {SOLD_BY_THE_POUND}"
    if product.startswith(("a ", "an ", "the ")):
        return product
    if is_plural(noun):
        comes_in_pairs = noun in lexicon.pair_forms and head.durability == Durability.DURABLE and "pair" not in texts
        return f"a pair of {product}" if comes_in_pairs and not product[0].isdigit() else product
    return product if noun in lexicon.mass_nouns or noun in lexicon.never_plural else _with_article(product)


def _in_units(size: Amount) -> str:
    if size.number in ONE:
        return f"{size.number} {size.unit}"
    if size.number in ("half", "quarter", "third", "eighth"):
        return _with_article(size.number, size.unit)
    return f"{size.number} {plural(size.unit)}"


def _with_article(*words: str) -> str:
    phrase = " ".join(filter(None, words))
    return f"{article(phrase)} {phrase}"


def _risks(title: str, parse: Parse, head: HeadNoun) -> Risks:
    """The signs of a wrong title, from which `CONFIDENCE` is worked out."""
    content = {*parse.texts_of(Kind.WORD), *parse.texts_of(Kind.NUMBER)} - parse.lexicon.function_word_set
    given = _plural_words(content)
    dropped = given - _plural_words(title.split())
    return {
        "dropped": math.log1p(len(dropped)),
        "drops_any": bool(dropped),
        "unknown_goods": head.durability == Durability.UNKNOWN,
        "numbers": math.log1p(len(parse.amounts)),
        "length": math.log1p(len(given)),
    }


def _plural_words(texts: Iterable[str]) -> set[str]:
    return set(map(plural, chain.from_iterable(map(token_words, texts))))
