"""The noun that names the product, and whether such a thing is used up."""

from enum import Enum, auto
from typing import NamedTuple

from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind

ENDS_THE_NAME = ("for", "with", "fits")


class Goods(Enum):
    USED_UP = auto()
    DURABLE = auto()
    UNKNOWN = auto()


class HeadNoun(NamedTuple):
    at: int | None  # among the tokens
    goods: Goods


def find_head_noun(parse: Parse) -> HeadNoun:
    """The last listed noun of the first phrase that has one: "cleaner" in "Glass Cleaner for Cars, Lemon"."""
    found = HeadNoun(None, Goods.UNKNOWN)
    before = ""
    for at, (text, kind) in enumerate(parse.tokens):
        if at in parse.options:  # a scent or a flavor is often a thing too: "Lemon Cake"
            break
        if found.at is not None and (text in ENDS_THE_NAME or (kind == Kind.BREAK and text not in "/®")):
            break
        goods = _goods(text, before, parse.lexicon) if kind == Kind.WORD else Goods.UNKNOWN
        if goods != Goods.UNKNOWN:
            found = HeadNoun(at, goods)
        elif found.goods == Goods.USED_UP and found.at == at - 1 and kind == Kind.WORD and text.endswith("er"):
            found = HeadNoun(at, Goods.UNKNOWN)  # a "salad spinner" is no salad
        before = text
    return found


def _goods(word: str, before: str, lexicon: Lexicon) -> Goods:
    last = word.rpartition("-")[2]
    sold_empty = word in lexicon.container_forms and before in lexicon.empty_container_words
    if sold_empty or last in lexicon.durable_forms:
        return Goods.DURABLE
    return Goods.USED_UP if word in lexicon.used_up_forms else Goods.UNKNOWN
