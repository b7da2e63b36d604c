"""What names a product in its listings: the brand and the model numbers that most of them agree on."""

from collections import Counter

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import atoms, has_digit, key

_LEAST_SHARE = 1 / 3  # of the marks, for a listing to belong
_BRAND_MARKS = 2
_WORDS_IN_A_NUMBER = 5  # sellers write "kd 55 xf 8096 bu"


def without_strays(listings: Listings) -> Listings:
    """The marks are the usual first word and every three signs of a model number, where half the listings have them."""
    most, keys = max(2, len(listings) / 2), [key(title) for title in listings.titles]
    numbers = {key(word) for title in listings.titles for word in title.split() if has_digit(word)}
    holding = Counter(triple for text in keys for triple in _triples(text))
    marks = [triple for triple in set().union(*map(_triples, numbers)) if holding[triple] >= most]
    openings = Counter(opening for title in listings.titles for opening in atoms(title)[:1])
    brand = max(openings, key=lambda word: (listings.count(word), openings[word]), default="")
    if listings.count(brand) >= most:
        marks += [brand] * _BRAND_MARKS
    least = _LEAST_SHARE * len(marks)
    kept = [row for row, text in zip(listings.rows, keys, strict=True) if sum(m in text for m in marks) > least]
    return Listings(kept) if 2 <= len(kept) < len(listings) else listings


def _triples(text: str) -> set[str]:
    return {text[at : at + 3] for at in range(len(text) - 2)}


def doubts(titles: list[str], listings: Listings) -> list[int]:
    """For each title, its model numbers that are only part of a seller's. Having none at all counts as two."""
    whole = {
        "".join(words[at : at + length])
        for words in ([key(word) for word in title.split()] for title in set(listings.titles))
        for at in range(len(words))
        for length in range(1, _WORDS_IN_A_NUMBER + 1)
    }
    missing = 2 * any(map(has_digit, listings.shared_words))
    numbers = ([key(word) for word in title.split() if has_digit(word)] for title in titles)
    return [sum(number not in whole for number in found) if found else missing for found in numbers]
