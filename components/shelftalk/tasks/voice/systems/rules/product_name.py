"""The part of a rule-made title that names the product: brand first, flavor before the noun, no sales talk."""

from collections.abc import Collection
from typing import NamedTuple

from shelftalk.tasks.voice.brands import trademarked
from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, Durability, HeadNoun
from shelftalk.tasks.voice.systems.rules.later_parts import LONGEST_VARIETY, later_parts
from shelftalk.tasks.voice.systems.rules.parts import LINKS, Part, split_parts, texts
from shelftalk.tasks.voice.systems.rules.placing import LIKELY_BRAND_WORDS, closing_measure, noun_start, safe_position
from shelftalk.tasks.voice.systems.rules.shortening import fit_name
from shelftalk.text.grammar import is_plural
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind, places_of

_LATE_NOUN_PHRASE = range(2, 6)  # its possible lengths, as of "Kosher Penne Pasta"


class Name(NamedTuple):
    tokens: Part
    noun: int  # among the parse's tokens; -1 if the name is empty


def product_name(parse: Parse, head: HeadNoun, said_elsewhere: Collection[int], max_words: int, packaged: bool) -> Name:
    """`said_elsewhere` are the tokens of amounts and containers. A `packaged` product has a size or a container."""
    # The titles of consumables have a fixed form: the name, its variety, and then sales talk.
    consumable = packaged and head.durability != Durability.DURABLE
    brand, name, later = _split_title(parse, head, said_elsewhere, consumable)
    noun = _noun(parse, name or brand, head)
    before, after = later_parts(parse, brand + name, later, max_words, consumable)
    measure = [] if consumable else closing_measure(parse, name)
    if measure:
        name = name[: -len(measure)]
        before = measure + before

    if brand:
        chosen = brand + before + name + after
    elif not before:
        chosen = name + after
    else:
        cut = noun_start(parse, name) if consumable else safe_position(parse, name, head)
        chosen = name + sorted(before + after) if cut is None else name[:cut] + before + name[cut:] + after
    kept = {*brand, noun, *parse.options}
    if head.at is not None:
        kept |= {head.at - 1, head.at}  # "cat food"
    return Name(fit_name(parse, chosen, kept, max_words), noun)


def _split_title(
    parse: Parse, head: HeadNoun, said_elsewhere: Collection[int], consumable: bool
) -> tuple[Part, Part, list[Part]]:
    """Into the brand, the name, and the later parts."""
    brand = places_of(Kind.BRAND, parse.tokens) or list(trademarked(parse))
    parts = split_parts(parse, {*said_elsewhere, *brand})
    name = _without_brand_words(parse, parts.pop(0), brand) if parts else []

    def may_join_next() -> bool:
        return bool(parts) and parts[0][0] not in parse.options

    may_be_the_brand = consumable and not brand and len(name) <= LIKELY_BRAND_WORDS
    if may_be_the_brand and may_join_next() and len(parts[0]) > 1:  # "Quaker, Instant Oatmeal"
        brand = name
        name = parts.pop(0)
    if head.at is None or any(head.at in part for part in parts):
        while may_join_next() and _noun_is_later(parse, name, parts[0], head, consumable):
            name += parts.pop(0)
    return brand, name, parts


def _without_brand_words(parse: Parse, name: Part, brand: Part) -> Part:
    """A title may open with only a part of its brand: "Birchall Great Rift" of the brand "Birchall Tea"."""
    brand_words = set(texts(parse, brand))
    while len(name) > 1 and parse.tokens[name[0]].text in brand_words and brand[-1] + 1 != name[0]:
        name = name[1:]
    return name


def _noun_is_later(parse: Parse, name: Part, following: Part, head: HeadNoun, consumable: bool) -> bool:
    """Does the noun only come after a comma, as in "Classic Non-GMO, Kosher Penne Pasta"?"""
    if head.at is None:  # a few words alone are as often the brand, or a slogan
        return not consumable and len(name) <= LONGEST_VARIETY < len(following)
    if head.at < following[0]:
        return False
    if not consumable:
        return True
    stops_short = len(name) <= LIKELY_BRAND_WORDS and not is_plural(parse.tokens[name[-1]].text)
    return stops_short and head.at == following[-1] and len(following) in _LATE_NOUN_PHRASE


def _noun(parse: Parse, name: Part, head: HeadNoun) -> int:
    """The last word before any "for" or "with", measures aside: "diapers" in "diapers size 4"."""
    if not name:
        return -1
    if head.durability == Durability.DURABLE and head.at in name and is_plural(parse.tokens[head.at].text):
        return head.at  # "shoes su16"
    said = texts(parse, name)
    end = next((position for position in range(1, len(name)) if said[position] in ENDS_THE_NAME), len(name))
    for at in reversed(name[:end]):
        text, kind = parse.tokens[at]
        if kind == Kind.WORD and text not in parse.lexicon.color_set and text not in (*LINKS, "size"):
            return at
    return name[-1]
