"""Drift: products whose words or brand the catalog did not have when the model was trained."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from shelftalk.data.snapshot import snapshot_rows
from shelftalk.lifecycle.refresh.products import ID_COLUMNS, product_id_of
from shelftalk.storage.s3 import Place
from shelftalk.text.brands import brand_key
from shelftalk.text.clean import loose_words, one_line, plain

# One new word is not enough, as nearly every new product has one.
_UNSEEN_SHARE_OF_TITLE = 1 / 3
_SHORTEST_WORD = 3


@dataclass
class Unseen:
    products: set[str] = field(default_factory=set)
    words: Counter[str] = field(default_factory=Counter)
    brands: Counter[str] = field(default_factory=Counter)


def find_unseen(snapshot: Place, earlier: Iterable[Place | str]) -> Unseen:
    """The products of `snapshot` with a brand, or a third of their words, that no `earlier` one has."""
    known_words = set()
    known_brands = {""}  # a missing brand is no new one
    known_rows = set()  # their hashes. Most of today's are among them, and those need no closer look.
    for path in set(earlier):
        for row in snapshot_rows(path, ["title", "brand"]):
            known_rows.add(hash((row["title"], row["brand"])))
            known_words.update(_words(row))
            known_brands.add(brand_key(row["brand"]))
    found = Unseen()
    for row in snapshot_rows(snapshot, [*ID_COLUMNS, "title", "brand"]):
        if hash((row["title"], row["brand"])) in known_rows:
            continue
        words = _words(row)
        new_words = [word for word in words if word not in known_words]
        has_new_brand = brand_key(row["brand"]) not in known_brands
        if has_new_brand or (new_words and len(new_words) >= _UNSEEN_SHARE_OF_TITLE * len(words)):
            found.products.add(product_id_of(row))
            found.words.update(new_words)
        if has_new_brand:
            found.brands[one_line(row["brand"])] += 1
    return found


def _words(row: Mapping[str, str]) -> list[str]:
    return [word for token in plain(row["title"]).split() for word in _words_in(token)]


@lru_cache(maxsize=100_000)
def _words_in(token: str) -> tuple[str, ...]:
    """Without amounts and model numbers. Those are always new, and a model only copies them."""
    return tuple(word for word in loose_words(token) if word.isalpha() and len(word) >= _SHORTEST_WORD)
