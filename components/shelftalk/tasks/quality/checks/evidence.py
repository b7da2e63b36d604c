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
from shelftalk.tasks.quality.features import ENCODING_ERRORS
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

_EXTRAS = re.compile(r"\b(?:lot of|job lot|bundle|bonus|extras|wholesale)\b", re.IGNORECASE)
# These would not make a title bad, as a product can be "sealed". In a title that is bad, they are the likely cause.
_PRAISE = re.compile(r"\b(?:genuine(?! leather)|authentic|bargain|sale|discount|wow)\b", re.IGNORECASE)
_STATE = re.compile(r"\b(?:sealed|boxed|tested|condition)\b", re.IGNORECASE)
_FOREIGN = re.compile(r"\b(?:mit|und|für|avec|voor|para)\b", re.IGNORECASE)
_LINKS = "and|for|with|of|the"
_DANGLING = re.compile(
    rf"^(?:and|with|of) |\b(?:{_LINKS})$|\b(?:for|with|of|the) (?:and|for|with|of)\b|\.\.\.$", re.IGNORECASE
)
_SHORTEST_CODE = 4
_SHORTEST_WORD = 4


class Seen(NamedTuple):
    title: str  # as written
    text: str  # without markup
    talk: list[re.Match[str]]
    listings: Listings
    lexicon: Lexicon

    def talks_of(self, *kinds: str) -> bool:
        return any(each.re in self.lexicon.terms.patterns[kind] for each in self.talk for kind in kinds)

    def alone_says(self, words: re.Pattern[str]) -> bool:
        """What most of the listings say is about the product."""
        return any(not _is_most(self.listings.count(word), self.listings) for word in words.findall(self.text))


def shown_issues(title: str, listings: Listings, lexicon: Lexicon) -> list[str]:
    text = one_line(title)
    seen = Seen(title, text, find_talk(text, listings, lexicon.terms), listings, lexicon)
    return [issue for issue, shows in _SIGNS.items() if shows(seen)]


def _has_a_shops_words(seen: Seen) -> bool:
    marks = [*find_barcodes(seen.text), *find_listed_shops(seen.text, seen.lexicon)]
    return bool(marks) or seen.talks_of("shipping", "price") or seen.alone_says(_PRAISE)


def _is_garbled(seen: Seen) -> bool:
    return any(ENCODING_ERRORS[name].search(seen.title) for name in ("replaced", "misread", "entities", "markup"))


def _repeats(seen: Seen) -> bool:
    """A model number, or two words in a row, or one word twice in a row."""
    words = [key(part) for token in tokens(seen.text) for part in token.split("/") if key(part)]
    codes = Counter(word for word in words if has_digit(word) and len(word) >= _SHORTEST_CODE)
    pairs = Counter(pair for pair in pairwise(words) if not any(map(str.isdigit, pair)))
    stutters = any(first == second and len(first) >= _SHORTEST_WORD for first, second in pairs)
    return stutters or any(count > 1 for count in (*codes.values(), *pairs.values()))


def _lacks_the_brand(seen: Seen) -> bool:
    """The word that opens most of the listings."""
    cache = seen.listings.cache
    if _lacks_the_brand not in cache:
        openings = Counter(word for title in seen.listings.titles for word in atoms(title)[:1])
        cache[_lacks_the_brand] = [word for word, count in openings.items() if _is_most(count, seen.listings)]
    return any(word not in key(seen.text) and word not in seen.lexicon.no_brands for word in cache[_lacks_the_brand])


def _lacks_the_model(seen: Seen) -> bool:
    """Every word with letters and digits that most of the listings have, but for amounts."""
    shared = [word for word in seen.listings.shared_words if _is_most(seen.listings.count(word), seen.listings)]
    codes = [key(word) for word in shared if has_digit(word) and word[0].isalpha()]
    return bool(codes) and not any(code in key(seen.text) for code in codes)


def _is_most(count: int, listings: Listings) -> bool:
    return count > max(1, len(listings) / 2)


_SIGNS: dict[str, Callable[[Seen], bool]] = {
    "seller": _has_a_shops_words,
    "condition": lambda seen: seen.talks_of("condition") or seen.alone_says(_STATE),
    "bundle": lambda seen: bool(_EXTRAS.search(seen.text)),
    "encoding": _is_garbled,
    "repeat": _repeats,
    "grammar": lambda seen: bool(_DANGLING.search(seen.text)) or seen.alone_says(_FOREIGN),
    "brand": _lacks_the_brand,
    "model": _lacks_the_model,
}
