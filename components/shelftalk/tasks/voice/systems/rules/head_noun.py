"""The noun that names the product, and whether such a thing is used up."""

from enum import Enum, auto
from typing import NamedTuple

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind, Token

ENDS_THE_NAME = ("for", "with", "fits")


class Durability(Enum):
    """It decides what a size means: how much soup there is, or how much a pot holds."""

    USED_UP = auto()
    DURABLE = auto()
    UNKNOWN = auto()


class HeadNoun(NamedTuple):
    at: int | None  # its place, or None if the word lists know no noun of the title
    durability: Durability


_NOT_FOUND = HeadNoun(None, Durability.UNKNOWN)


def find_head_noun(parse: Parse) -> HeadNoun:
    """The last listed noun of the first phrase that has one: "cleaner" in "Glass Cleaner for Cars, Lemon"."""
    found = _NOT_FOUND
    end = min(parse.options, default=None)  # a scent or a flavor is often a thing too: "Lemon Cake"
    for at, token in enumerate(parse.tokens[:end]):
        if found.at is not None and _ends_a_phrase(token):
            break
        if token.kind != Kind.WORD:
            continue
        if durability := _durability(token.text, parse.text_before(at), parse.lexicon):
            found = HeadNoun(at, durability)
        elif token.text.endswith("er") and found == HeadNoun(at - 1, Durability.USED_UP):
            found = HeadNoun(at, Durability.UNKNOWN)  # a "salad spinner" is no salad
    return found


def _ends_a_phrase(token: Token) -> bool:
    return token.text in ENDS_THE_NAME or (token.kind == Kind.BREAK and token.text not in ("/", TRADEMARK))


def _durability(word: str, before: str, lexicon: Lexicon) -> Durability | None:
    """None for a word that is no listed noun."""
    last = word.rpartition("-")[2]
    sold_empty = word in lexicon.container_forms and before in lexicon.empty_container_words
    if sold_empty or last in lexicon.durable_forms:
        return Durability.DURABLE
    return Durability.USED_UP if word in lexicon.used_up_forms else None
