"""The noun that names the product, and whether such a thing is used up."""

from enum import Enum, auto
from typing import NamedTuple

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

ENDS_THE_NAME = ("for", "with", "fits")


class Durability(Enum):
    """It decides what a size means: how much soup there is, or how much a pot holds."""

    USED_UP = auto()
    DURABLE = auto()
    UNKNOWN = auto()


class HeadNoun(NamedTuple):
    at: int | None  # its place, or None if the word lists know no noun of the title
    durability: Durability


def find_head_noun(parse: Parse) -> HeadNoun:
    """The last listed noun of the first phrase that has one: "cleaner" in "Glass Cleaner for Cars, Lemon"."""
    found = HeadNoun(None, Durability.UNKNOWN)
    before = ""
    for at, (text, kind) in enumerate(parse.tokens):
        if at in parse.options:  # a scent or a flavor is often a thing too: "Lemon Cake"
            break
        ends_phrase = text in ENDS_THE_NAME or (kind == Kind.BREAK and text not in ("/", TRADEMARK))
        if ends_phrase and found.at is not None:
            break
        durability = _durability(text, before, parse.lexicon) if kind == Kind.WORD else Durability.UNKNOWN
        if durability != Durability.UNKNOWN:
            found = HeadNoun(at, durability)
        elif kind == Kind.WORD and text.endswith("er") and found == HeadNoun(at - 1, Durability.USED_UP):
            found = HeadNoun(at, Durability.UNKNOWN)  # a "salad spinner" is no salad
        before = text
    return found


def _durability(word: str, before: str, lexicon: Lexicon) -> Durability:
    last = word.rpartition("-")[2]
    sold_empty = word in lexicon.container_forms and before in lexicon.empty_container_words
    if sold_empty or last in lexicon.durable_forms:
        return Durability.DURABLE
    return Durability.USED_UP if word in lexicon.used_up_forms else Durability.UNKNOWN
