"""What a round's ratings say about each model, and about the raters."""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from shelftalk.lifecycle.review.attention import careless_raters, counted_ratings
from shelftalk.lifecycle.review.tables import Item, Product, Round


def item_of(round_: Round, product: Product, role: str) -> Item:
    """The title that the model in `role` wrote or judged."""
    if round_.compares_judges:
        return product.items[0]
    return next(item for item in product.items if item.title == product.outputs[role])


def product_scores(round_: Round, role: str) -> list[float]:
    """For each product, the mean rating of that model's title. A judge gets the share of raters who agree with it."""
    careless = careless_raters(round_)
    scores = []
    for product in round_.products:
        item = item_of(round_, product, role)
        given = [rating.score for rating in counted_ratings(item, careless)]
        if round_.compares_judges:
            given = [score == product.outputs[role] for score in given]
        scores.append(fmean(given) if given else math.nan)
    return scores


def agreement(scores_by_title: Sequence[Sequence[float]]) -> float:
    """Krippendorff's alpha for interval data: 1 is full agreement and 0 is chance. NaN where it is undefined."""
    paired = [scores for scores in scores_by_title if len(scores) > 1]
    pooled = [score for scores in paired for score in scores]
    if len(set(pooled)) < 2:
        return math.nan
    variance_within_titles = sum(len(scores) * variance(scores) for scores in paired) / len(pooled)
    return 1 - variance_within_titles / variance(pooled)
