import json
import random
from itertools import groupby

import pytest

from shelftalk.data.bundled import bundled_products
from shelftalk.data.dataset import Dataset
from shelftalk.data.listings.product import Listings, Slot
from shelftalk.data.listings.synthetic import synthetic_listings
from shelftalk.data.listings.tokens import key, tokens
from shelftalk.data.rows import LISTINGS
from shelftalk.data.snapshot import read_snapshot, take_snapshot
from shelftalk.data.split import Split
from shelftalk.tasks.product.fact_check import check
from shelftalk.tasks.quality.issues import ISSUES
from tests.helpers import listings, messy_title


def test_identifiers_stay_whole():
    assert "|".join(tokens("Sony DM-234/5, 16.3MP (S8+) 1,5l - 3")) == "Sony|DM-234/5|,|16.3MP|(|S8+|)|1,5l|-|3"


def test_tokens_lose_nothing_but_spaces():
    rng = random.Random(0)
    for title in (messy_title(rng) for _ in range(500)):
        assert "".join(tokens(title)) == "".join(title.split())


def test_listings_are_counted_whatever_their_spaces_but_not_inside_a_number():
    product = Listings(listings("Sony KD-55XF 32GB", "sony kd55xf 32 gb 32gb", "LG 2GB"))
    assert [product.count(word) for word in ("kd 55 xf", "32gb", "2GB", "55", "5", "-")] == [2, 2, 1, 2, 0, 0]
    assert [key(word) for word in product.shared_words] == ["gb", "sony", "kd55xf", "32gb", "32"]
    assert product.by_agreement[-1] == "LG 2GB"


def test_a_slots_importance_is_the_share_of_listings_that_contain_its_value():
    stated = [{"brand": "Nikon", "zoom": "10x", "parts": {"a": 1}}, {"brand": "Nikkon", "maker": "NIKON", "mp": [16]}]
    rows = listings("Nikon 10 X", "nikon 16 MP", "Nikon 10x", "Camera")
    for row, attributes in zip(rows, stated, strict=False):
        row["attributes"] = json.dumps(attributes)
    assert Listings(rows).slots == [Slot("brand", "Nikon", 0.75), Slot("zoom", "10x", 0.5), Slot("mp", "16", 0.25)]


def test_a_snapshot_keeps_repeated_listings_and_whole_products_on_one_side(tmp_path, offers):
    rows = [{name: value for name, value in row.items() if name != "id"} for row in offers * 2]
    bad = [{"title": "a", "good": "maybe"}, {"title": "b", "attributes": "[1]"}, {"title": "--"}]
    snapshot = take_snapshot([*rows, {"title": "相机", "good": "TRUE"}, *bad], Split(), tmp_path, LISTINGS)
    kept = read_snapshot(snapshot.path)
    assert (len(kept), snapshot.metrics["products"]) == (len(rows) + 1, 151)
    assert snapshot.reasons == {"bad label": 1, "bad attributes": 1, "no words in the title": 1}
    assert len({(row["product_id"], row["split"]) for row in kept}) == 151
    assert {row["good"] for row in kept} == {"0", "1"}


def test_unlabelled_listings_stay_beside_their_labelled_siblings(tmp_path):
    rows = [*listings("a", good="1"), *listings("b"), *listings("c", product="other")]
    path = take_snapshot(rows, Split(val=0, test=0), tmp_path, LISTINGS).path
    assert sorted(row["title"] for row in Dataset(str(path)).labelled("good")["train"]) == ["a", "b"]


def test_synthetic_listings_are_seeded_and_labelled_by_their_faults(sample, offers):
    assert synthetic_listings(sample, 150, seed=0) == offers != synthetic_listings(sample, 150, seed=1)
    assert {issue for row in offers for issue in row["issues"].split()} == ISSUES.keys() - {"offensive"}
    assert sum(row["good"] == "1" for row in offers) / len(offers) == pytest.approx(0.42, abs=0.06)
    for row in offers:
        assert (row["good"] == "1") == (not row["issues"])
        assert row["issues"] or key(row["title"]).startswith(key(row["product_title"]))


def test_synthetic_listings_state_only_their_products_own_facts(sample):
    bundled = bundled_products(set())
    titles = {row["id"]: row["title"].lower() for row in (*bundled.train, *bundled.val)}
    for row in synthetic_listings(sample, 1_000, seed=0):
        stated = [row["product_title"], *json.loads(row["attributes"] or "{}").values()]
        assert all(key(word) in key(titles[row["product_id"]]) for word in " ".join(stated).split())


def test_clean_synthetic_titles_pass_the_fact_check(offers, lexicon):
    for _, group in groupby(offers, key=lambda row: row["product_id"]):
        rows = list(group)
        for title in {rows[0]["product_title"], *(row["title"] for row in rows if row["good"] == "1")}:
            assert check(title, rows, lexicon) == []
