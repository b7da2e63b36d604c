"""What an encoder cannot see in a title's words: which ones other sellers use, which repeat, and which are missing."""

import math

from shelftalk.data.listings.product import Listings, runs
from shelftalk.data.listings.tokens import has_digit, key, tokens
from shelftalk.tasks.quality.features import agreement

_LEVELS = 5  # of agreement: unknown, none, and up to a third, two thirds and all

# The ids of the marks. Stored models depend on them.
NO_MARK = 0
_SAID_ONCE = 1  # plus the word's level of agreement
_SAID_AGAIN = _SAID_ONCE + _LEVELS  # likewise
_MISSING = _SAID_AGAIN + _LEVELS
_MISSING_ONLY_HERE = _MISSING + 1  # at most one listing lacks it
MARKS = _MISSING_ONLY_HERE + 1

_MOST_MISSING = 4  # words
_SHORTEST_IDENTIFIER = 5  # characters


def marked_words(title: str, listings: Listings) -> list[tuple[str, int]]:
    """The title's words, and then those that it lacks although most listings have them. Each has a mark."""
    return _own_words(title, listings) + _missing_words(title, listings)


def _own_words(title: str, listings: Listings) -> list[tuple[str, int]]:
    words = [part for token in tokens(title) for part in token.replace("/", " / ").split()]
    marked = []
    keys_before: set[str] = set()
    text_before = ""  # with no spaces, so that "KD55XF" is found in "KD 55 XF"
    for word in words:
        word_key = key(word)
        is_identifier = len(word_key) >= _SHORTEST_IDENTIFIER and has_digit(word_key)
        is_repeat = word_key in keys_before or (is_identifier and word_key in text_before)
        first_id = _SAID_AGAIN if word_key and is_repeat else _SAID_ONCE
        marked.append((word, first_id + _agreement_level(word, listings)))
        keys_before.add(word_key)
        text_before += word_key
    return marked


def _agreement_level(word: str, listings: Listings) -> int:
    """It is unknown, which is 0, for a sign and for a product's only listing."""
    if not key(word) or len(listings) <= 1:
        return 0
    thirds = math.ceil(3 * agreement(word, listings))
    return min(1 + thirds, _LEVELS - 1)


def _missing_words(title: str, listings: Listings) -> list[tuple[str, int]]:
    in_the_title = runs(title)
    missing = [word for word in listings.shared_words if key(word) not in in_the_title]
    others = len(listings) - 1
    return [
        (word, _MISSING_ONLY_HERE if listings.count(word) >= others else _MISSING) for word in missing[:_MOST_MISSING]
    ]
