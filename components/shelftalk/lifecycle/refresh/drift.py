"""Products unlike those that a model was trained beside."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from shelftalk.data.snapshot import snapshot_rows
from shelftalk.lifecycle.refresh.products import product_of
from shelftalk.storage.s3 import Place
from shelftalk.text.brands import brand_key
from shelftalk.text.clean import loose_words, one_line, plain

# Nearly every new product has one new word.
_UNSEEN_SHARE_OF_TITLE = 1 / 3
_SHORTEST_WORD = 3


@dataclass
class Unseen:
    products: set[str] = field(default_factory=set)
    words: Counter[str] = field(default_factory=Counter)
    brands: Counter[str] = field(default_factory=Counter)


def find_unseen(snapshot: Place, earlier: Iterable[Place | str]) -> Unseen:
    """The products of `snapshot` with a brand, or a third of their words, that no `earlier` one has."""
    words, brands = set(), {""}
    for path in set(earlier):
        for row in snapshot_rows(path):
            words.update(_words(row))
            brands.add(brand_key(row["brand"]))
    found = Unseen()
    for row in snapshot_rows(snapshot):
        own = _words(row)
        new_words, new_brand = [word for word in own if word not in words], brand_key(row["brand"]) not in brands
        if new_brand or (new_words and len(new_words) >= _UNSEEN_SHARE_OF_TITLE * len(own)):
            found.products.add(product_of(row))
            found.words.update(new_words)
            found.brands.update([one_line(row["brand"])] if new_brand else [])
    return found


def _words(row: Mapping[str, str]) -> list[str]:
    """Amounts and model numbers are always new, and are copied anyway."""
    return [word for word in loose_words(plain(row["title"])) if word.isalpha() and len(word) >= _SHORTEST_WORD]
