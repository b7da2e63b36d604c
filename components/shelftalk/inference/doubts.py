"""Counts the titles that a person should read first."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable

from shelftalk.core.results import Title

UNSURE_BELOW = 0.5  # such a title is more likely to lose a fact than to keep them all
_BUCKETS = 256


class SharedTitles:
    """Finds different products with the same title. It keeps two 8-byte hashes a row, so a million take 16 MB."""

    def __init__(self) -> None:
        # Equal titles meet in one bucket, so the buckets can be counted one at a time.
        self._buckets: dict[int, array[int]] = defaultdict(lambda: array("q"))

    def add(self, title: str, product: Hashable) -> None:
        self._buckets[hash(title) % _BUCKETS].extend((hash(title), hash(product)))

    def products(self) -> int:
        """How many have the title of another. A product that was added twice is still one product."""
        total = 0
        for bucket in self._buckets.values():
            pairs = set(zip(bucket[::2], bucket[1::2], strict=True))
            products_by_title = Counter(title for title, _ in pairs)
            total += sum(count for count in products_by_title.values() if count > 1)
        return total


class Doubts:
    def __init__(self) -> None:
        self._unsure = 0
        self._shared = SharedTitles()

    def add(self, title: Title, product: Hashable) -> None:
        if title.status != "rejected":
            self._unsure += title.confidence < UNSURE_BELOW
            self._shared.add(title.text, product)

    def __str__(self) -> str:
        return (
            f"{self._unsure:,} unsure (confidence under {UNSURE_BELOW}); "
            f"{self._shared.products():,} different products got the same title as another"
        )
