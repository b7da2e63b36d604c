"""A product title has no sellers' talk, and no number or model number that no listing has."""

import re
from collections.abc import Sequence

from shelftalk.listings.product import Listings
from shelftalk.listings.tokens import atoms, has_digit, key, tokens
from shelftalk.product.seller_talk import find_talk
from shelftalk.system import Row
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon


def faults(title: str, listings: Listings, lexicon: Lexicon) -> list[str]:
    if not key(title):
        return ["says nothing"]
    talk = dict.fromkeys(each[0] for each in find_talk(title, listings, lexicon.terms))
    return [*unlisted_numbers(title, listings), *(f"has the sellers' talk '{words}'" for words in talk)]


def unlisted_numbers(title: str, listings: Listings) -> list[str]:
    unsupported = [word for word in tokens(title) if has_digit(word) and not _is_listed(word, listings)]
    return [f"states '{word}', which no listing has" for word in dict.fromkeys(unsupported)]


def check(title: str, rows: Sequence[Row], lexicon: Lexicon) -> list[str]:
    return faults(title, Listings(rows), lexicon)


def _is_listed(word: str, listings: Listings) -> bool:
    """Letters may be cut off, as in "QE65Q7F" for "qe65q7fam". Digits may not: "2GB" is not in "32gb"."""
    if listings.count(word):
        return True
    pattern = re.compile(r"(?<!\d)" + " ?".join(key(word)) + r"(?!\d)")
    return any(
        pattern.search(" ".join(atoms(title)))
        for listed in set(listings.titles)
        for title in {listed, one_line(listed)}
    )
