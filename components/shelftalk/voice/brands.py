"""Where the brand probably stands, for catalogs with no brand column."""

from itertools import pairwise

from shelftalk.text.amounts import Role
from shelftalk.text.clean import TRADEMARK
from shelftalk.text.normalize import Kind
from shelftalk.text.reading import Reading


def likely_brand(given: Reading) -> str:
    """A last part with a trademark sign ("Rice - 1lb - Acme™"), or else the first word."""
    marked = trademarked(given)
    if marked:
        return " ".join(given.tokens[at].text for at in marked)
    in_amounts = {at for amount in given.amounts if amount.unit or amount.role == Role.PACK for at in amount.span}
    skipped = given.lexicon.openers + given.lexicon.function_words
    words = (t.text for at, t in enumerate(given.tokens) if at not in in_amounts and t.kind == Kind.WORD)
    return next((word for word in words if word not in skipped), "")


def trademarked(given: Reading) -> range:
    """The tokens of a short later part of the title that ends in a trademark sign."""
    breaks = [at for at, token in enumerate(given.tokens) if token.kind == Kind.BREAK]
    for before, after in reversed(list(pairwise(breaks))):
        inside = range(before + 1, after)
        if (given.tokens[before].text, given.tokens[after].text) == ("-", TRADEMARK) and len(inside) <= 4:
            ends_title = after + 1 == len(given.tokens) or given.tokens[after + 1].kind != Kind.WORD
            if ends_title and all(given.tokens[at].kind == Kind.WORD for at in inside):
                return inside
    return range(0)
