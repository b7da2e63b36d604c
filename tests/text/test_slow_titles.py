"""Eight times the text may cost eight times as much, and little more. See also benchmarks/slow_titles.py."""

from itertools import islice

import pytest

from shelftalk.tasks.product.task import PRODUCT
from tests.benchmarks.slow_titles import (
    LIMIT,
    PATHS,
    Case,
    cpu_seconds,
    predict,
    random_cases,
    seconds,
    warm_up,
    word_for,
)

MOST_GROWTH = 11
# Long rows of amounts, and of sellers' talk. A gift card's prices are spoken.
KNOWN = {
    "rules": [Case(("$1",), "Gift Card "), *(Case((motif,)) for motif in ("½", "1 ", "1 by ", "no {w} "))],
    "consensus": [Case(("1,",)), Case(("free ",)), Case(("free ", "shipping "))],
}


def is_linear(cost, size):
    """A busy machine can spoil one measurement, but hardly ten. Each has its own size, so no cache helps it."""
    return any(cost(size - 8 * again) < MOST_GROWTH * cost(size // 8 - again) for again in range(10))


@pytest.mark.parametrize("path", PATHS)
def test_a_titles_cost_grows_with_its_length_and_no_faster(path):
    warm_up(path)
    cases = [*KNOWN.get(path, []), *islice(random_cases(path), 6)]
    slow = [case for case in cases if not is_linear(lambda length, case=case: seconds(path, case, length), LIMIT)]
    assert not slow


def test_a_products_cost_grows_with_its_listings_and_no_faster():
    def cost(count):
        # Each seller has a model number with letters of its own, and "New" opens a name.
        titles = (f"New Ferrum KD55{word_for(at)} TV {count}" for at in range(count))
        rows = [{"product_id": "1", "title": title} for title in titles]
        return cpu_seconds(lambda: predict(PRODUCT, "consensus", rows))

    warm_up("consensus")
    assert is_linear(cost, 600)


def test_a_listing_with_talk_inside_talk_inside_talk_is_dropped_and_never_served_half_clean():
    def served(depth):
        [row] = predict(PRODUCT, "consensus", [{"title": "Ferrum Drill " + "must " * depth + "see " * depth}])
        return row["product_title"], row["status"]

    assert served(3) == ("Ferrum Drill", "ok")
    assert served(100) == ("", "rejected")
