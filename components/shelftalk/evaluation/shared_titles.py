"""Counts the different products that got the same title, which a shopper cannot tell apart by ear."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable

_BUCKETS = 256


class SharedTitles:
    """It keeps two 8-byte hashes for each row, so a million rows take 16 MB."""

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
