"""`rules`: the shapes of the style guide, filled in from the normalized title. It needs no training."""

from collections.abc import Sequence

from shelftalk.system import Candidate, Row, Untrained
from shelftalk.text.amounts import Amount
from shelftalk.text.clean import loose_words
from shelftalk.text.grammar import article, is_plural, plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.normalize import Kind
from shelftalk.text.reading import Reading, reader_of
from shelftalk.text.rewrites import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.voice.packaging import Packaging, find_packaging
from shelftalk.voice.product_name import product_name

MAX_WORDS = 22
_LIQUID = ("fluid ounce", "milliliter", "liter")
# Below these, a weight beside a count is as likely each piece's as the package's.
_LEAST_PACKAGE_WEIGHT = {"ounce": 4, "gram": 100, "pound": 0.5, "kilogram": 0.2}


class Rules(Untrained):
    def __init__(self, lexicon: Lexicon) -> None:
        self.reader = reader_of(lexicon)

    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        readings = [self.reader.read(row) for row in rows]
        return [[Candidate(title := say(reading), _share_kept(title, reading))] for reading in readings]


def say(reading: Reading) -> str:
    packaging = find_packaging(reading)
    room = MAX_WORDS - len(_shape(packaging, ["x"], reading).split()) - len(packaging.count_noun.split())
    name = product_name(reading, packaging.tokens, room)
    said = {plural(word) for word in name}
    name += [word for word in packaging.count_noun.split() if plural(word) not in said]
    return _shape(packaging, name, reading) if name else own_words(reading)


def own_words(reading: Reading) -> str:
    """Every word of the input in its own order, with the units spelled out."""
    words = [token.text for token in reading.tokens if token.kind not in (Kind.BREAK, Kind.CONTAINER)]
    if reading.container and not {reading.container, plural(reading.container)}.intersection(words):
        words.append(reading.container)
    return " ".join(words)


def _shape(packaging: Packaging, name: list[str], reading: Reading) -> str:
    product, container = " ".join(name), packaging.container
    packs, count, size = packaging.packs, packaging.count, packaging.size
    noun = _noun(name, reading.lexicon)
    measure = f"{size.number} {size.unit}" if size else ""
    if size and (count or packs) and _sold_empty(name, reading.lexicon):
        product = " ".join([*name[:-2], measure, *name[-2:]])
        size, measure = None, ""
    if size and count and not packs and (packaging.size_is_each or (size.unit in _LIQUID and not is_plural(noun))):
        packs, count = count, ""
        container = "" if container in ("box", "case") and not packaging.size_is_each else container
    if packs and not (size or count) and is_plural(noun) and container in ("", "pack", "box", "set"):
        packs, count = "", packs

    if packs:
        inner = container if container not in ("pack", "case") else ""
        return _a(packs, "pack of", count and f"{count} count", measure, inner and f"{plural(inner)} of", product)
    # "a box of 90" before "9 hills" would sound like 99.
    if count and is_plural(noun) and not product[0].isdigit() and (not size or size.is_at_least(_LEAST_PACKAGE_WEIGHT)):
        return _a(measure, container or "pack", "of", count, product)
    if count:
        return _a(measure, count, "count", container or "pack", "of", product)
    if container:
        return _a(measure, container, "of", product)
    if size:
        return f"{_in_units(size)} of {product}"
    return _without_amount(product, noun, reading)


def _noun(name: list[str], lexicon: Lexicon) -> str:
    """The last word before any "for" or "with", measures aside: "diapers" in "diapers size 4"."""
    end = next((at for at, word in enumerate(name) if at and word in ("for", "with")), len(name))
    words = [word for word in name[:end] if word[0].isalpha() and word not in (*lexicon.units, "size", "by")]
    return (words or name)[-1]


def _without_amount(product: str, noun: str, reading: Reading) -> str:
    texts = [token.text for token in reading.tokens]
    if SOLD_INDIVIDUALLY in texts:
        return f"{product if noun in reading.lexicon.never_plural else plural(product)} {SOLD_INDIVIDUALLY}"
    if SOLD_BY_THE_POUND in texts:
        return f"{product} {SOLD_BY_THE_POUND}"
    bare = (
        is_plural(noun)
        or noun in reading.lexicon.mass_nouns + reading.lexicon.never_plural
        or product.startswith(("a ", "an ", "the "))
    )
    return product if bare else _a(product)


def _in_units(size: Amount) -> str:
    if size.number in ("1", "one"):
        return f"{size.number} {size.unit}"
    if size.number in ("half", "quarter", "third", "eighth"):
        return _a(size.number, size.unit)
    return f"{size.number} {plural(size.unit)}"


def _sold_empty(name: list[str], lexicon: Lexicon) -> bool:
    return len(name) > 1 and name[-1] in lexicon.container_forms and name[-2] in lexicon.empty_container_words


def _a(*words: str) -> str:
    phrase = " ".join(word for word in words if word)
    return f"{article(phrase)} {phrase}"


def _share_kept(title: str, reading: Reading) -> float:
    """Rules have no probability. What they risk is dropping a word that mattered."""
    given = {plural(word) for word in loose_words(own_words(reading))}
    return len(given & {plural(word) for word in loose_words(title)}) / len(given) if given else 0.0
