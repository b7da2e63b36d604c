"""A product's listings, cleaned and split into words."""

import re
from collections import Counter
from typing import NamedTuple

from shelftalk.data.listings.product import Listings
from shelftalk.tasks.product.evidence.cleaning import clean_listing
from shelftalk.tasks.product.evidence.words import Word, form_of, forms_in, split_words
from shelftalk.text.lexicon import Lexicon

_SPLIT_DECIMAL = re.compile(r"(?<![\w./-])(\d{1,3}) (\d{1,2}) ?([^\W\d_]{2,})")  # "10 1 MP"
_DECIMAL = re.compile(r"(?<![\w./-])\d{1,3}(?:\.\d{1,2})? ?[^\W\d_]{2,}")  # "10.1 MP", "10MP"
_MOST_COPIES = 2  # of one title that count, as more are mostly one seller's


class CleanOffer(NamedTuple):
    """One seller's title, without what is not about the product."""

    text: str
    words: list[Word]
    forms: frozenset[str]  # of its words, and of every stretch of it


def read_offers(listings: Listings, lexicon: Lexicon) -> list[CleanOffer]:
    copies = Counter(listings.titles)
    texts = _with_decimal_points([clean_listing(title, listings, lexicon) for title in copies], lexicon)
    offers = []
    for text, count in zip(texts, copies.values(), strict=True):
        words = split_words(text, lexicon, lexicon.unit_reader)
        if form_of(text) and words:
            forms = forms_in(text) | {word.form for word in words}
            offers += [CleanOffer(text, words, forms)] * min(count, _MOST_COPIES)
    # A bare part number has no say in which words belong.
    return [offer for offer in offers if len(offer.words) > 1] or offers


def _with_decimal_points(titles: list[str], lexicon: Lexicon) -> list[str]:
    """Writes "10 1 MP" as another listing writes that amount. Alone, it could as well be a model and an amount."""
    spellings: dict[str, str] = {form_of(found): found for title in titles for found in _DECIMAL.findall(title)}

    def respelled(match: re.Match[str]) -> str:
        whole, decimals, unit = map(str, match.groups())
        if form_of(match[0]) in spellings:
            return spellings[form_of(match[0])]
        # Cans come as "12 8 oz", but nothing comes in twelves of 8 MP.
        if unit.lower() in lexicon.terms.spelled:
            if decimals == "0":
                return f"{whole} {unit}"
            if form_of(whole + unit) in spellings:
                return f"{whole}.{decimals} {unit}"
        return match[0]

    return [_SPLIT_DECIMAL.sub(respelled, title) for title in titles]
