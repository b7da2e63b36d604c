"""The eBay paper's four families of features, each with a name. None of them knows a language."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from shelftalk.data.listings.product import Listings, Spread, runs
from shelftalk.data.listings.tokens import has_digit, key, tokens
from shelftalk.data.rows import Row

ENCODING_ERRORS = {
    "replaced": re.compile(r"\ufffd|\w\?+\w"),
    "misread": re.compile("[ÃÂâ][\x80-\xbf€‚„…†‡‰‹‘’“”•–—™›œž]"),  # UTF-8 that was read as Windows-1252
    "entities": re.compile(r"&#?\w+;|\\u[0-9a-f]{4}|%[0-9A-F]{2}"),
    "markup": re.compile(r"</?\w[^<>]*>|\\[nt\"]"),
    "lone_letters": re.compile(r"(?<=[^\W\d] )[^\W\d](?= [^\W\d])"),  # "k hlschrank" has lost a letter
}


_SHORTEST_IDENTIFIER = 5  # letters and digits


def features(title: str, listings: Listings) -> dict[str, float]:
    words = tokens(title)
    families = {
        "length": _lengths(title, words, listings),
        "repeat": _repeats(words),
        "encoding": _encoding(title),
        "slots": _coverage(title, words, listings),
    }
    return {f"{family}.{name}": float(value) for family, found in families.items() for name, value in found.items()}


def feature_table(items: Sequence[Row], names: Sequence[str]) -> NDArray[np.float32]:
    """[items, names]. A model keeps the names that it learned, so features can be added later."""
    table = np.zeros((len(items), len(names)), np.float32)
    if not names:
        return table
    for at, item in enumerate(items):
        title = item["title"]
        cache = item["listings"].cache
        if title not in cache:
            cache[title] = features(title, item["listings"])
        table[at] = [cache[title][name] for name in names]
    return table


def agreement(word: str, listings: Listings) -> float:
    """The share of the product's other listings that have a word of one listing. 0 if there are none."""
    return max(0, listings.count(word) - 1) / max(1, len(listings) - 1)


def part_keys(words: Sequence[str]) -> list[str]:
    """The keys of tokens, without signs. "Black/White" is two words."""
    keys = (key(part) for word in words for part in word.split("/"))
    return [name for name in keys if name]


def _lengths(title: str, words: Sequence[str], listings: Listings) -> dict[str, float]:
    def beside(unit: str, length: int, spread: Spread) -> dict[str, float]:
        """The length, and its ratios to the mean, the longest and the shortest of the listings."""
        ratios = {f"{unit}_to_{name}": length / max(1, other) for name, other in spread._asdict().items()}
        return {unit: length, **ratios}

    return {
        **beside("tokens", len(words), listings.token_lengths),
        **beside("characters", len(title), listings.character_lengths),
        "longest_token": max(map(len, words), default=0),
        "longest_number": max(map(len, re.findall(r"\d+", title)), default=0),
        "tokens_with_digits": sum(map(has_digit, words)),
        "signs": sum(not key(word) for word in words),
        "log_listings": math.log(len(listings)),
    }


def _repeats(words: Sequence[str]) -> dict[str, float]:
    """Numbers and punctuation may repeat."""
    keys = [name for name in part_keys(words) if not name.isdigit()]
    counts = Counter(keys)
    pairs = Counter(pairwise(keys))
    codes = [name for name in counts if len(name) >= _SHORTEST_IDENTIFIER and has_digit(name)]
    return {
        "tokens": len(keys) - len(counts),
        "share": 1 - len(counts) / len(keys) if keys else 0,
        "most": max(counts.values(), default=0),
        "pairs": pairs.total() - len(pairs),
        "identifiers": sum("".join(keys).count(code) > 1 for code in codes),
    }


def _encoding(title: str) -> dict[str, float]:
    found: dict[str, float] = {name: len(pattern.findall(title)) for name, pattern in ENCODING_ERRORS.items()}
    found["control"] = sum(unicodedata.category(sign).startswith("C") for sign in title)
    return found | {"not_ascii_share": sum(not sign.isascii() for sign in title) / max(1, len(title))}


def _coverage(title: str, words: Sequence[str], listings: Listings) -> dict[str, float]:
    """Most listings come without slot values, so the words that they share are counted in the same way."""
    has = runs(title)
    shared = [(word, listings.count(word) / len(listings)) for word in listings.shared_words]
    kinds = {
        "values": [(slot.value, slot.importance) for slot in listings.slots],
        "shared_words": shared,
        "shared_identifiers": [(word, share) for word, share in shared if has_digit(word)],
    }
    found: dict[str, float] = {}
    for name, wanted in kinds.items():
        covered = [importance for value, importance in wanted if key(value) in has]
        found |= {
            f"{name}_covered": len(covered),
            f"{name}_missing": len(wanted) - len(covered),
            f"{name}_share": len(covered) / len(wanted) if wanted else 1,
            f"{name}_importance_missing": sum(importance for _, importance in wanted) - sum(covered),
            f"{name}_first_covered": not wanted or key(wanted[0][0]) in has,
        }
    agreed = [agreement(word, listings) for word in words if key(word)] or [0]
    return found | {
        "mean_agreement": float(np.mean(agreed)),
        "own_words": agreed.count(0),
        "first_agreement": agreed[0],
    }


NAMES = list(features("a", Listings([{"title": "a"}])))
