import json
import random

import pytest

from shelftalk.data.dataset import Dataset
from shelftalk.data.rows import CATALOG, LISTINGS
from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split
from shelftalk.lifecycle.refresh.changes import compare
from shelftalk.lifecycle.refresh.drift import Unseen, find_unseen
from shelftalk.lifecycle.refresh.examples import count_new, join, labelled_in
from shelftalk.lifecycle.refresh.reasons import Signs, find_reasons
from shelftalk.lifecycle.refresh.settings import Triggers
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import listings


@pytest.fixture
def store(tmp_path):
    return lambda rows, table=CATALOG: take_snapshot(rows, Split(), tmp_path, table).path


@pytest.mark.parametrize("seed", range(5))
def test_changes_equal_those_of_plain_sets(store, seed):
    rng = random.Random(seed)
    old, new = ({str(at): rng.choice(["Tea", "Rice"]) for at in rng.sample(range(60), 40)} for _ in range(2))
    paths = [store({"id": k, "title": v, "description": rng.random()} for k, v in each.items()) for each in (old, new)]
    same = len(old.items() & new.items())
    assert compare(VOICE, *paths).counts == {
        "new": len(new.keys() - old.keys()),
        "removed": len(old.keys() - new.keys()),
        "changed": len(old.keys() & new.keys()) - same,
        "unchanged": same,
    }


def test_a_product_changes_with_any_of_its_listings_but_not_with_their_order(store):
    before = store(listings("a x", "a y", product="a") + listings("b x", product="b"), LISTINGS)
    now = store(listings("b x", "b z", product="b") + listings("a y", "a x", product="a"), LISTINGS)
    changes = compare(PRODUCT, before, now)
    assert (changes.counts, changes.examples) == ({"changed": 1, "unchanged": 1}, {"changed": ["b"]})


def test_a_product_changes_if_its_listings_swap_a_cell(store):
    def offers(*colors):
        pairs = zip(("a x", "a y"), colors, strict=True)
        return [{"product_id": "a", "title": title, "attributes": json.dumps({"c": color})} for title, color in pairs]

    before, now = (store(offers(*each), LISTINGS) for each in (("Red", "Blue"), ("Blue", "Red")))
    assert compare(PRODUCT, before, now).counts == {"changed": 1}


def test_unseen_is_a_new_brand_or_a_third_of_the_words(store):
    known = [{"id": "old", "title": "Mild Green Tea Bags", "brand": "Ben & Jo's"}]
    added = {
        "amounts": ("Green Tea 12ct XJ9", "ben and jos"),
        "one word in four": ("Strong Green Tea Bags", ""),
        "one word in three": ("Smoky Green Tea", ""),
        "brand": ("Green Tea", "Nimbo"),
    }
    now = store(known + [{"id": key, "title": title, "brand": brand} for key, (title, brand) in added.items()])
    assert find_unseen(now, [store(known)]) == Unseen({"one word in three", "brand"}, {"smoky": 1}, {"Nimbo": 1})


@pytest.mark.parametrize(
    ("signs", "reasons", "drifted"),
    [
        (Signs(99, 19), [], 0),
        (Signs(100, 20), ["100 new labels", "20 corrections"], 0),
        (Signs(0, 0, 1_000, Unseen(set(range(49)))), [], 0),
        (Signs(0, 0, 1_000, Unseen(set(range(50)))), ["drift: 50 of 1,000 products"], 50),
        (Signs(0, 0, 30, Unseen(set(range(19)))), [], 0),
        (Signs(0, 0, 2_000, Unseen(), range(179), 0.07), [], 0),
        (Signs(0, 0, 2_000, Unseen(), range(180), 0.07), ["drift: fallbacks rose from 7.0% to 9.0%"], 180),
    ],
)
def test_each_trigger_at_its_edge(signs, reasons, drifted):
    found, products = find_reasons(signs, Triggers())
    assert len(products) == drifted
    assert all(each.startswith(start) for each, start in zip(found, reasons, strict=True))


def test_earlier_labels_stay_until_they_are_replaced(store):
    def rows(*triples):
        return [dict(zip(("id", "title", "voice_title"), triple, strict=True)) for triple in triples]

    earlier = store(rows(("1", "Tea", "tea"), ("2", "Rice", "rice"), ("3", "Oats", "oats")))
    export = rows(("1", "Salt", "salt"), ("8", "Rice", "white rice"), ("9", "Oats", "oats"), ("10", "Tea", ""))
    today = labelled_in(store(export), VOICE)
    pins = {VOICE.item_kind.source(today[1]): "white rice"}
    assert count_new(VOICE, today, [Dataset(str(earlier))], pins) == (2, 1)
    examples = labelled_in(store(join(VOICE, [today, labelled_in(earlier, VOICE)])), VOICE)
    assert sorted(row["voice_title"] for row in examples) == ["oats", "salt", "tea", "white rice"]
