"""One product's listings. Everything is counted in one pass over them, so time is linear in their number."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from statistics import fmean
from typing import Any, NamedTuple

from shelftalk.data.listings.tokens import atoms, key, tokens

INPUTS = ("product_id", "title", "attributes")
_LONGEST_RUN = 10  # in atoms
_SHARED_WORDS = 12
_MOST_SLOTS = 10


class Slot(NamedTuple):
    """An attribute that sellers state, such as the brand."""

    name: str
    value: str
    importance: float  # the share of listings that contain the value


class Spread(NamedTuple):
    mean: float
    longest: int
    shortest: int


@lru_cache(maxsize=256)  # each step of reading one product asks again
def runs(text: str) -> frozenset[str]:
    """Every stretch of a title, without spaces or punctuation. It has "32gb" for "32 GB", but not "2gb"."""
    parts = atoms(text)
    return frozenset(chain.from_iterable(accumulate(parts[at : at + _LONGEST_RUN]) for at in range(len(parts))))


class Listings:
    def __init__(self, rows: Sequence[Mapping[str, str]], boilerplate: frozenset[str] = frozenset()) -> None:
        self.boilerplate = boilerplate  # the phrases in these titles that recur across the file's products
        # Sorted, so that the order of a file decides no tie.
        self.rows = sorted(({column: row.get(column, "") for column in INPUTS} for row in rows), key=_order)
        self.titles = [row["title"] for row in self.rows]
        self.cache: dict[Any, Any] = {}  # for what a search would otherwise work out in every trial

    def __len__(self) -> int:
        return len(self.titles)

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [tokens(title) for title in self.titles]

    @cached_property
    def token_lengths(self) -> Spread:
        return _spread([len(found) for found in self.tokens])

    @cached_property
    def character_lengths(self) -> Spread:
        return _spread([len(title) for title in self.titles])

    @cached_property
    def _holding(self) -> Counter[str]:
        return Counter(chain.from_iterable(map(runs, self.titles)))

    def count(self, text: str) -> int:
        """How many listings contain `text`, whatever its case, spaces and punctuation."""
        return self._holding[key(text)]

    @cached_property
    def _distinct_holding(self) -> Counter[str]:
        return Counter(chain.from_iterable(map(runs, set(self.titles))))

    def count_distinct(self, text: str) -> int:
        """As `count`, with the copies of one title as one."""
        return self._distinct_holding[key(text)]

    @cached_property
    def by_frequency(self) -> list[tuple[str, int]]:
        """The distinct titles with their counts, the commonest first. Ties go by agreement, so that no stray wins."""
        counts = Counter(self.titles)
        return sorted(((title, counts[title]) for title in self.by_agreement), key=lambda pair: -pair[1])

    @cached_property
    def by_agreement(self) -> list[str]:
        """The distinct titles. The first have the most of the shared words, and then the fewest words of their own."""
        shared = {key(word): self.count(word) for word in self.shared_words}

        def rank(title: str) -> tuple[int, int]:
            has = runs(title)
            agreement = sum(count for word, count in shared.items() if word in has)
            own_words = sum(self.count(token) < 2 for token in tokens(title))
            return -agreement, own_words

        return sorted(dict.fromkeys(self.titles), key=rank)

    @cached_property
    def shared_words(self) -> list[str]:
        """The tokens that most listings have, the commonest first."""
        spellings: dict[str, str] = {}
        for token in chain.from_iterable(self.tokens):
            spellings.setdefault(key(token), token)
        shared = [token for token in spellings.values() if self.count(token) >= max(2, len(self) / 2)]
        return sorted(shared, key=lambda token: -self.count(token))[:_SHARED_WORDS]

    @cached_property
    def slots(self) -> list[Slot]:
        """The most important slot values, each value once. In a tie, the one that more sellers state wins."""
        stated = Counter(pair for row in self.rows for pair in _slot_values(row["attributes"]))

        def rank(pair: tuple[str, str]) -> tuple[int, int]:
            _, value = pair
            return -self.count(value), -stated[pair]

        best: dict[str, Slot] = {}
        named: set[str] = set()
        for name, value in sorted(stated, key=rank):
            # Sellers disagree, but a product has one value for a slot.
            if name not in named and len(best) < _MOST_SLOTS:
                named.add(name)
                best.setdefault(key(value), Slot(name, value, self.count(value) / len(self)))
        return list(best.values())


def _slot_values(attributes: str) -> Iterator[tuple[str, str]]:
    """The names and values in one listing's JSON. A list gives each of its values, and an object gives none."""
    for name, stated in json.loads(attributes or "{}", parse_constant=_no_value).items():
        values = stated if isinstance(stated, list) else [stated]
        for value in values:
            if isinstance(value, str | int | float) and key(str(value)):
                yield name, " ".join(str(value).split())


def _no_value(constant: str) -> None:
    """For NaN and Infinity."""


def _order(row: Mapping[str, str]) -> tuple[str, str]:
    return row["title"], row["attributes"]


def _spread(lengths: Sequence[int]) -> Spread:
    return Spread(fmean(lengths), max(lengths), min(lengths))
