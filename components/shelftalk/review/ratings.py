"""One rater's work in a round."""

import random

from shelftalk.review.questions import Answer
from shelftalk.review.tables import Item, Rating, Round, now


def rate(item: Item, rater: str, answer: Answer) -> None:
    """Replaces the rater's earlier answer, so a form that is sent twice counts once."""
    rating = item.rating_by(rater)
    if rating is None:
        item.ratings.append(rating := Rating(rater=rater))
    rating.score, rating.issues, rating.correction = answer.score, list(answer.issues), answer.correction
    rating.rated_at = now()


def take_back(item: Item, rater: str) -> Rating | None:
    if rating := item.rating_by(rater):
        item.ratings.remove(rating)
    return rating


def rated_by(round_: Round, rater: str) -> list[Item]:
    """The latest last."""
    found = [(rating, item) for item in round_.items if (rating := item.rating_by(rater))]
    return [item for _, item in sorted(found, key=lambda pair: (pair[0].rated_at, pair[0].id))]


def waiting_for(round_: Round, rater: str) -> list[Item]:
    """The titles that still need this rater, in an order of their own so that tiredness falls on no one title.

    A product's titles stay together. The same people then rate all of them, and their strictness cancels out.
    """
    products = round_.products
    random.Random(f"{round_.id} {rater}").shuffle(products)
    begun = {product.id for product in products if any(item.rating_by(rater) for item in product.items)}
    return [
        item
        for product in sorted(products, key=lambda product: product.id not in begun)
        if product.id in begun or any(len(item.ratings) < round_.raters for item in product.items)
        for item in product.items
        if not item.rating_by(rater)
    ]
