"""Where the brand probably stands, for catalogs with no brand column."""

from itertools import pairwise

from shelftalk.text.amounts import Role
from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind, places_of, spoken

_MOST_DIGITS = 2  # in a brand. A word with more is a stock number.
_LONGEST_TRADEMARK = 4  # words


def likely_brand(given: Parse) -> list[str]:
    """The ways to say it: a last part with a trademark sign ("Rice - 1lb - Acme™"), or else the first word."""
    marked = trademarked(given)
    if marked:
        return [" ".join(given.tokens[at].text for at in marked)]
    in_amounts = {at for amount in given.amounts if amount.unit or amount.role == Role.PACK for at in amount.span}
    for at, (text, kind) in enumerate(given.tokens):
        if kind == Kind.WORD and at not in in_amounts and text not in given.lexicon.function_word_set:
            others = [spoken(reading) for reading in given.owners[at].readings[1:]]
            return [text, *filter(None, others)] if _may_be_a_brand(text, given.lexicon) else []
    return []


def _may_be_a_brand(word: str, lexicon: Lexicon) -> bool:
    """A title that opens with a stock number, sales talk or the kind of product has its brand elsewhere, or none."""
    is_stock_number = sum(map(str.isdigit, word)) > _MOST_DIGITS
    return not is_stock_number and word not in lexicon.durable_forms and word not in lexicon.openers


def trademarked(given: Parse) -> range:
    """The tokens of a short later part of the title that ends in a trademark sign."""
    if TRADEMARK not in given.texts:
        return range(0)
    breaks = places_of(Kind.BREAK, given.tokens)
    for before, after in reversed(list(pairwise(breaks))):
        inside = range(before + 1, after)
        is_marked = given.tokens[before].text == "-" and given.tokens[after].text == TRADEMARK
        if is_marked and len(inside) <= _LONGEST_TRADEMARK:
            ends_title = after + 1 == len(given.tokens) or given.tokens[after + 1].kind != Kind.WORD
            if ends_title and all(given.tokens[at].kind == Kind.WORD for at in inside):
                return inside
    return range(0)
