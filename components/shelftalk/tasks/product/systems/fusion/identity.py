"""What names a product in its listings: the brand and the model numbers that most of them agree on."""

from collections import Counter
from itertools import accumulate

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import atoms, has_digit, key

_LEAST_SHARE = 1 / 3  # of the product's marks, for a listing to belong
_BRAND_MARKS = 2  # that the brand counts as
_FEWEST_LISTINGS = 2  # that can agree on anything
_WORDS_IN_A_NUMBER = 5  # sellers write "kd 55 xf 8096 bu"
_DOUBTS_WITHOUT_A_NUMBER = 2


def without_strays(listings: Listings) -> Listings:
    """Without the listings that seem to be of other products, because they have few of this one's marks."""
    keys = [key(title) for title in listings.titles]
    marks = _marks(listings, keys)

    def belongs(title_key: str) -> bool:
        return sum(mark in title_key for mark in marks) > _LEAST_SHARE * len(marks)

    kept = [row for row, title_key in zip(listings.rows, keys, strict=True) if belongs(title_key)]
    return Listings(kept) if _FEWEST_LISTINGS <= len(kept) < len(listings) else listings


def _marks(listings: Listings, keys: list[str]) -> list[str]:
    """The trigrams of model numbers, and the usual first word, where half the listings have them."""
    half = max(_FEWEST_LISTINGS, len(listings) / 2)
    numbers = {number for title in listings.titles for number in _numbers(title)}
    in_numbers = {trigram for number in numbers for trigram in _trigrams(number)}
    listings_with = Counter(trigram for title_key in keys for trigram in _trigrams(title_key))
    marks = [trigram for trigram in in_numbers if listings_with[trigram] >= half]
    openings = Counter(opening for title in listings.titles for opening in atoms(title)[:1])
    brand = max(openings, key=lambda word: (listings.count(word), openings[word]), default="")
    if listings.count(brand) >= half:
        marks += [brand] * _BRAND_MARKS
    return marks


def _trigrams(text: str) -> set[str]:
    return {text[at : at + 3] for at in range(len(text) - 2)}


def _numbers(title: str) -> list[str]:
    """The keys of its words that have a digit."""
    return [key(word) for word in title.split() if has_digit(word)]


def doubts(titles: list[str], listings: Listings) -> list[int]:
    """For each title, its model numbers that are only part of a seller's. Having none at all is doubtful too."""
    whole = _runs_of_words(listings)
    sellers_share_a_number = any(map(has_digit, listings.shared_words))
    counts = []
    for title in titles:
        numbers = _numbers(title)
        if sellers_share_a_number and not numbers:
            counts.append(_DOUBTS_WITHOUT_A_NUMBER)
        else:
            counts.append(sum(number not in whole for number in numbers))
    return counts


def _runs_of_words(listings: Listings) -> set[str]:
    """The keys of all that may be a seller's whole model number."""
    found: set[str] = set()
    for title in set(listings.titles):
        words = [key(word) for word in title.split()]
        for start in range(len(words)):
            found.update(accumulate(words[start : start + _WORDS_IN_A_NUMBER]))
    return found
