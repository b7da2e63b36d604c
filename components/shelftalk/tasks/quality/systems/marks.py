"""What an encoder cannot see in a title's words: which ones other sellers use, which repeat, and which are missing."""

import math

from shelftalk.data.listings.product import Listings, runs
from shelftalk.data.listings.tokens import has_digit, key, tokens
from shelftalk.tasks.quality.features import agreement

_LEVELS = 5  # of agreement: unknown, none, and up to a third, two thirds and all
_MISSING = 1 + 2 * _LEVELS
MARKS = _MISSING + 2
_MOST_MISSING = 4
_SHORTEST_IDENTIFIER = 5


def marked_words(title: str, listings: Listings) -> list[tuple[str, int]]:
    """The title's words, and then those that it lacks although most listings have them. No mark is 0."""
    marked, before, seen = [], "", set()
    for word in (part for token in tokens(title) for part in token.replace("/", " / ").split()):
        name = key(word)
        level = 1 + math.ceil(3 * agreement(word, listings)) if name and len(listings) > 1 else 0
        again = name in seen or (len(name) >= _SHORTEST_IDENTIFIER and has_digit(name) and name in before)
        marked.append((word, 1 + min(level, _LEVELS - 1) + _LEVELS * bool(name and again)))
        before += name
        seen.add(name)
    has = runs(title)
    missing = [word for word in listings.shared_words if key(word) not in has][:_MOST_MISSING]
    return marked + [(word, _MISSING + (listings.count(word) >= len(listings) - 1)) for word in missing]
