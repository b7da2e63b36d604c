"""Counts the titles that a person should read first."""

from collections.abc import Hashable

from shelftalk.core.neighbors import SHARED
from shelftalk.core.results import Title

UNSURE_BELOW = 0.5  # such a title is more likely to lose a fact than to keep them all


class Doubts:
    def __init__(self) -> None:
        self._unsure = 0
        self._sharing: set[int] = set()  # the products' hashes, so that one which is in two rows counts once

    def add(self, title: Title, product: Hashable) -> None:
        if title.status != "rejected":
            self._unsure += title.confidence < UNSURE_BELOW
        if SHARED in title.reason:
            self._sharing.add(hash(product))

    def __str__(self) -> str:
        return (
            f"{self._unsure:,} unsure (confidence under {UNSURE_BELOW}); "
            f"{len(self._sharing):,} different products got the same title as another"
        )
