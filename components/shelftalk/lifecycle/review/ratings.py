"""One rater's work in a round."""

import random
from collections.abc import Sequence

from shelftalk.core.question import Answer
from shelftalk.lifecycle.review.attention import careless_raters, counted
from shelftalk.lifecycle.review.tables import Draft, Item, Product, Rating, Round, now


def rate(item: Item, rater: str, answer: Answer) -> None:
    """Replaces the rater's earlier answer, so a form that is sent twice counts once."""
    rating = item.rating_by(rater)
    if rating is None:
        item.ratings.append(rating := Rating(rater=rater))
    rating.score, rating.issues, rating.correction = answer.score, list(answer.issues), answer.correction
    rating.rated_at = now()
    if draft := item.draft_by(rater):
        item.drafts.remove(draft)


def take_back(item: Item, rating: Rating) -> None:
    """Its correction and issues are kept as a draft, and its title is the next that the rater sees."""
    item.ratings.remove(rating)
    draft = Draft(rater=rating.rater, issues=rating.issues, correction=rating.correction, taken_back_at=now())
    item.drafts.append(draft)


def answers_by(round_: Round, rater: str) -> dict[Item, Answer]:
    return {
        item: Answer(rating.score, tuple(rating.issues), rating.correction)
        for item in round_.items
        if (rating := item.rating_by(rater))
    }


def rated_by(round_: Round, rater: str) -> list[Item]:
    """The latest last."""
    found = [(rating, item) for item in round_.items if (rating := item.rating_by(rater))]
    return [item for _, item in sorted(found, key=lambda pair: (pair[0].rated_at, pair[0].id))]


def title_groups(products: Sequence[Product]) -> list[list[Item]]:
    """The titles that are shown together: a product's real ones, or one planted title.

    Beside its product's real title, a planted one would stand out as the title too many.
    """
    groups = [[item for item in product.items if not item.planted] for product in products]
    for item in (item for product in products for item in product.items if item.planted):
        # Its code is random, and gives it the same place every time.
        groups.insert(random.Random(item.code).randint(0, len(groups)), [item])
    return groups


def waiting_for(round_: Round, rater: str) -> list[Item]:
    """The titles that still need this rater, in an order of their own so that tiredness falls on no one title.

    A product's titles stay together. The same people then rate all of them, and their strictness cancels out.
    """
    careless = careless_raters(round_).keys()
    groups = title_groups(round_.products)
    random.Random(f"{round_.id} {rater}").shuffle(groups)
    begun, needed = [], []
    for group in groups:
        unrated = [item for item in group if not item.rating_by(rater)]
        if len(unrated) < len(group):
            begun += unrated
        elif any(len(counted(item, careless)) < round_.raters for item in group):
            needed += unrated
    return list(dict.fromkeys([*_taken_back(round_, rater), *begun, *needed]))


def _taken_back(round_: Round, rater: str) -> list[Item]:
    """The latest first."""
    times = {item: draft.taken_back_at for item in round_.items if (draft := item.draft_by(rater))}
    return sorted(times, key=times.__getitem__, reverse=True)
