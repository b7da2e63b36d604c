"""What a title itself shows of the rubric's issues, with no model."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.seller_talk import find_talk
from shelftalk.data.listings.shop_marks import find_barcodes, find_listed_shops
from shelftalk.data.listings.tokens import atoms, has_digit, key, tokens
from shelftalk.tasks.quality.features import ENCODING_ERRORS, part_keys
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

_EXTRAS = re.compile(r"\b(?:lot of|job lot|bundle|bonus|extras|wholesale)\b", re.IGNORECASE)
# These would not make a title bad, as a product can be "sealed". In a title that is bad, they are the likely cause.
_PRAISE = re.compile(r"\b(?:genuine(?! leather)|authentic|bargain|sale|discount|wow)\b", re.IGNORECASE)
_STATE = re.compile(r"\b(?:sealed|boxed|tested|condition)\b", re.IGNORECASE)
_FOREIGN = re.compile(r"\b(?:mit|und|für|avec|voor|para)\b", re.IGNORECASE)
_LINKS = "and|for|with|of|the"
# A title that opens or ends with a linking word, has two in a row, or ends in "...".
_DANGLING = re.compile(
    rf"^(?:and|with|of) |\b(?:{_LINKS})$|\b(?:for|with|of|the) (?:and|for|with|of)\b|\.\.\.$", re.IGNORECASE
)
_SHORTEST_CODE = 4
_SHORTEST_WORD = 4


class _JudgedTitle(NamedTuple):
    written: str
    text: str  # without markup
    talk: list[re.Match[str]]
    listings: Listings
    lexicon: Lexicon

    def talks_of(self, *kinds: str) -> bool:
        return any(each.re in self.lexicon.terms.patterns[kind] for each in self.talk for kind in kinds)

    def alone_says(self, words: re.Pattern[str]) -> bool:
        """Does it have one of these words that most listings lack? What most of them say is about the product."""
        return any(not _is_most(self.listings.count(word), self.listings) for word in words.findall(self.text))


def shown_issues(title: str, listings: Listings, lexicon: Lexicon) -> list[str]:
    text = one_line(title)
    judged = _JudgedTitle(title, text, find_talk(text, listings, lexicon.terms), listings, lexicon)
    return [issue for issue, shows in _CHECKS.items() if shows(judged)]


def _has_a_shops_words(title: _JudgedTitle) -> bool:
    marks = [*find_barcodes(title.text), *find_listed_shops(title.text, title.lexicon)]
    return bool(marks) or title.talks_of("shipping", "price") or title.alone_says(_PRAISE)


def _is_garbled(title: _JudgedTitle) -> bool:
    return any(ENCODING_ERRORS[name].search(title.written) for name in ("replaced", "misread", "entities", "markup"))


def _repeats(title: _JudgedTitle) -> bool:
    """A model number, or two words in a row, or one word twice in a row."""
    words = part_keys(tokens(title.text))
    codes = Counter(word for word in words if has_digit(word) and len(word) >= _SHORTEST_CODE)
    pairs = Counter(pair for pair in pairwise(words) if not any(map(str.isdigit, pair)))
    stutters = any(first == second and len(first) >= _SHORTEST_WORD for first, second in pairs)
    return stutters or any(count > 1 for count in (*codes.values(), *pairs.values()))


def _lacks_the_brand(title: _JudgedTitle) -> bool:
    """The brand is taken to be the word that opens most of the listings."""
    openings = _agreed_openings(title.listings)
    return any(word not in key(title.text) and word not in title.lexicon.no_brands for word in openings)


def _agreed_openings(listings: Listings) -> list[str]:
    """It is kept with the listings, as each of their titles asks."""
    found: list[str] | None = listings.cache.get(_agreed_openings)
    if found is None:
        openings = Counter(word for title in listings.titles for word in atoms(title)[:1])
        found = [word for word, count in openings.items() if _is_most(count, listings)]
        listings.cache[_agreed_openings] = found
    return found


def _lacks_the_model(title: _JudgedTitle) -> bool:
    """Every word with letters and digits that most of the listings have, but for amounts."""
    shared = [word for word in title.listings.shared_words if _is_most(title.listings.count(word), title.listings)]
    codes = [key(word) for word in shared if has_digit(word) and word[0].isalpha()]
    return bool(codes) and not any(code in key(title.text) for code in codes)


def _is_most(count: int, listings: Listings) -> bool:
    return count > max(1, len(listings) / 2)


_CHECKS: dict[str, Callable[[_JudgedTitle], bool]] = {
    "seller": _has_a_shops_words,
    "condition": lambda title: title.talks_of("condition") or title.alone_says(_STATE),
    "bundle": lambda title: bool(_EXTRAS.search(title.text)),
    "encoding": _is_garbled,
    "repeat": _repeats,
    "grammar": lambda title: bool(_DANGLING.search(title.text)) or title.alone_says(_FOREIGN),
    "brand": _lacks_the_brand,
    "model": _lacks_the_model,
}
