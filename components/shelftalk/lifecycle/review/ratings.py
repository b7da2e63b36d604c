"""One rater's work in a round."""

import random
from collections.abc import Sequence

from shelftalk.core.question import Answer
from shelftalk.lifecycle.review.attention import careless_raters, counted_ratings
from shelftalk.lifecycle.review.tables import Item, Product, Rating, RatingDraft, Round, now


def rate(item: Item, rater: str, answer: Answer) -> None:
    """Replaces the rater's earlier answer, so a form that is sent twice counts once."""
    rating = item.rating_by(rater)
    if rating is None:
        rating = Rating(rater=rater)
        item.ratings.append(rating)
    rating.score = answer.score
    rating.issues = list(answer.issues)
    rating.correction = answer.correction
    rating.rated_at = now()
    if draft := item.draft_by(rater):
        item.drafts.remove(draft)


def take_back(item: Item, rating: Rating) -> None:
    """Its correction and issues are kept as a draft, and its title is the next that the rater sees."""
    item.ratings.remove(rating)
    draft = RatingDraft(rater=rating.rater, issues=rating.issues, correction=rating.correction, taken_back_at=now())
    item.drafts.append(draft)


def answers_by(round_: Round, rater: str) -> dict[Item, Answer]:
    return {
        item: Answer(rating.score, tuple(rating.issues), rating.correction)
        for item in round_.items
        if (rating := item.rating_by(rater))
    }


def rated_by(round_: Round, rater: str) -> list[Item]:
    """The titles that the rater has rated, in the order of rating."""
    order = {item: (rating.rated_at, rating.id) for item in round_.items if (rating := item.rating_by(rater))}
    return sorted(order, key=lambda item: order[item])


def title_groups(products: Sequence[Product]) -> list[list[Item]]:
    """The titles that are shown together: a product's real ones, or one planted title.

    Beside its product's real title, a planted one would stand out as the title too many.
    """
    groups = [[item for item in product.items if not item.planted] for product in products]
    planted = [item for product in products for item in product.items if item.planted]
    for item in planted:
        # Its code is random, and gives it the same place every time.
        place = random.Random(item.code).randint(0, len(groups))
        groups.insert(place, [item])
    return groups


def waiting_for(round_: Round, rater: str) -> list[Item]:
    """The titles that still need this rater, in an order of their own so that tiredness falls on no one title.

    A product's titles stay together. The same people then rate all of them, and their strictness cancels out.
    """
    careless = careless_raters(round_)
    groups = title_groups(round_.products)
    random.Random(f"{round_.id} {rater}").shuffle(groups)
    begun = []
    needed = []
    for group in groups:
        unrated = [item for item in group if not item.rating_by(rater)]
        if len(unrated) < len(group):
            begun += unrated
        elif any(len(counted_ratings(item, careless)) < round_.raters for item in group):
            needed += unrated
    return list(dict.fromkeys([*_taken_back(round_, rater), *begun, *needed]))


def _taken_back(round_: Round, rater: str) -> list[Item]:
    """The latest first."""
    times = {item: draft.taken_back_at for item in round_.items if (draft := item.draft_by(rater))}
    return sorted(times, key=lambda item: times[item], reverse=True)
