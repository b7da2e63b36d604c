"""Whose ratings count. A rater who passes most of the planted titles was not reading them."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from shelftalk.lifecycle.review.tables import Item, Rating, Round

_FEWEST_MISSES = 2  # anybody slips once


class Misses(NamedTuple):
    """How many planted titles a rater passed, of those that they rated."""

    passed: int
    rated: int

    def __str__(self) -> str:
        return f"passed {self.passed} of {self.rated} titles that were planted with a wrong amount"


def careless_raters(round_: Round) -> dict[str, Misses]:
    lowest_pass = round_.question.lowest_pass
    ratings = [rating for item in round_.items if item.planted for rating in item.ratings]
    rated = Counter(rating.rater for rating in ratings)
    passed = Counter(rating.rater for rating in ratings if rating.score >= lowest_pass)
    return {
        rater: Misses(count, rated[rater])
        for rater, count in sorted(passed.items())
        if count >= _FEWEST_MISSES and count > rated[rater] / 2
    }


def counted_ratings(item: Item, careless: Container[str]) -> list[Rating]:
    return [rating for rating in item.ratings if rating.rater not in careless]
