"""What a round's ratings say about each model, and about the raters."""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from shelftalk.core.task import JudgingTask
from shelftalk.lifecycle.review.attention import careless_raters, counted
from shelftalk.lifecycle.review.tables import Item, Product, Round
from shelftalk.tasks.table import TASKS


def item_of(round_: Round, product: Product, role: str) -> Item:
    if isinstance(TASKS[round_.task], JudgingTask):
        return product.items[0]
    return next(item for item in product.items if item.title == product.outputs[role])


def product_scores(round_: Round, role: str) -> list[float]:
    """For each product, the mean rating of that model's title. A judge gets the share of raters who agree with it."""
    careless = careless_raters(round_).keys()
    scores = []
    for product in round_.products:
        given = [rating.score for rating in counted(item_of(round_, product, role), careless)]
        if isinstance(TASKS[round_.task], JudgingTask):
            given = [score == product.outputs[role] for score in given]
        scores.append(fmean(given) if given else math.nan)
    return scores


def agreement(scores_by_title: Sequence[Sequence[float]]) -> float:
    """Krippendorff's alpha for interval data: 1 is full agreement and 0 is chance. NaN where it is undefined."""
    paired = [scores for scores in scores_by_title if len(scores) > 1]
    pooled = [score for scores in paired for score in scores]
    if len(set(pooled)) < 2:
        return math.nan
    return 1 - sum(len(scores) * variance(scores) for scores in paired) / len(pooled) / variance(pooled)
