"""Products that got one title are told apart."""

import random
from collections import defaultdict
from itertools import product

import pytest

from shelftalk.core.model import Model
from shelftalk.core.neighbors import SHARED
from shelftalk.core.results import PINNED_REASON, Title
from shelftalk.tasks.voice.length.fitting import fit_to_length
from shelftalk.tasks.voice.neighbors import repair
from shelftalk.tasks.voice.neighbors.telling import tell_apart
from shelftalk.tasks.voice.serve import check
from shelftalk.tasks.voice.task import VOICE


def row(title, **columns):
    return {"title": title, "brand": "Acme", "container": "", "size": "", **columns}


def texts(lexicon, title, inputs, max_words=None):
    group = [(row(written), Title(title, 0.9)) for written in inputs]
    return [each.text for each in tell_apart(group, lexicon, max_words)]


@pytest.mark.parametrize(
    ("title", "one", "other", "expected"),
    [
        ("an acme mug", "Acme Mug, Sky Blue", "Acme Mug, Navy Blue", "an acme sky blue mug"),
        ("an acme hammer", "Acme Hammer w/ Red Handle", "Acme Hammer w/ Blue Handle", "an acme hammer with red handle"),
        ("an acme lamp", "Acme Lamp, 6 ft Cord", "Acme Lamp, 9 ft Cord", "an acme 6 foot cord lamp"),
        ("an acme bolt", "Acme 1-1/4 in. Bolt", "Acme 1-1/2 in. Bolt", "an acme 1 and a quarter inch bolt"),
        ("an acme case", "Acme Case for Nimbo 8 Plus", "Acme Case for Nimbo 8", "an acme case for nimbo 8 plus"),
        ("an acme collar", "Acme Collar, <8kg", "Acme Collar, >8kg", "an acme collar under 8 kilogram"),
        ("an acme plug", "Acme Plug Type A", "Acme Plug Type B", "an acme plug type a"),
        ("an acme shirt", "Acme Shirt, XXL", "Acme Shirt, XL", "an acme xxl shirt"),
        ("an acme drill", "Acme Drill - Like New", "Acme Drill - Brand New", "an acme like new drill"),
        ("an acme watch", "Acme Watch MK-2071W", "Acme Watch MK-2074W", "an acme watch mk-2071w"),
        ("an acme mug", "Acme Mug, Red, 4417302", "Acme Mug, Blue, 4417303", "an acme red mug"),
        ("acme soup", "Acme Soup, Can", "Acme Soup, Carton", "acme soup in a can"),
        (
            "an acme 24 by 48 inch panel",
            "Acme 24 in. x 48 in. x 2 in. Panel",
            "Acme 24 in. x 48 in. x 3 in. Panel",
            "an acme 24 by 48 by 2 inch panel",
        ),
        (
            "a 1 liter bottle of acme gin",
            "Acme Gin - 1L Plastic Bottle",
            "Acme Gin - 1L Bottle",
            "a 1 liter plastic bottle of acme gin",
        ),
        (
            "an acme screw",
            "Acme Zinc Plated Pan Head Sharp Point Screw",
            "Acme Zinc Plated Flat Head Sharp Point Screw",
            "an acme pan head screw",
        ),
    ],
)
def test_what_is_put_back_and_where(lexicon, title, one, other, expected):
    first, second = texts(lexicon, title, [one, other])
    assert first == expected
    assert second != first


@pytest.mark.parametrize(
    "other",
    [
        "ACME TEA BAGS (GREEN) 16 OZ",
        "Acme Green Teabags, 16 Ounces",
        "16oz Tea-Bags, Green, Acme",
        "Acme Tea Bags, Color: Green, 16 oz (454 g)",
        "NEW Acme Tea Bags, Green, 16 oz - Free Shipping!",
        "Acme Tea Bags, Green, 16 oz | Best Seller | 20% off",
        "Acme Delicious Tea Bags, Green, 16 oz, Great for Parties, Top Rated",
    ],
)
def test_one_product_keeps_one_title(lexicon, other):
    title = Title("16 ounces of acme tea bags", 0.9)
    same = [(row("Acme Tea Bags, Green, 16 oz"), title), (row(other), title)]
    assert tell_apart(same, lexicon, None) == [title, title]
    first, second, third = tell_apart([*same, (row("Acme Tea Bags, Black, 16 oz"), title)], lexicon, None)
    assert first == second != third
    assert "green" in first.text


@pytest.mark.parametrize("status", ["pinned", "too_long"])
def test_a_pin_stays_and_its_neighbor_gives_way_or_is_marked(lexicon, status):
    pin = Title("an acme mug", 1.0, status, PINNED_REASON)
    pinned = (row("Acme Mug, Red"), pin)
    written = Title("an acme mug", 0.9)
    assert tell_apart([pinned, (row("Acme Mug, Blue"), written)], lexicon, None) == [
        pin,
        Title("an acme blue mug", 0.9),
    ]
    assert tell_apart([pinned, (row("Acme Mug"), written)], lexicon, None) == [
        pin,
        Title("an acme mug", 0, "ok", SHARED),
    ]


def test_a_title_that_does_not_fit_says_so_once(lexicon):
    rows = [row(f"Acme {flavor} Soup, 12 oz") for flavor in ("Leek", "Lentil")]
    group = [(each, fit_to_length(each, Title("12 ounces of acme soup", 0.9), 2, lexicon)) for each in rows]
    for title, flavor in zip(tell_apart(group, lexicon, 2), ("leek", "lentil"), strict=True):
        assert flavor in title.text
        assert (title.status, title.reason) == ("too_long", f"has {len(title.text.split())} words, and the limit is 2")


FEATURES = [
    ["Red", "Sky Blue", "Navy Blue", "Matte Black"],
    ["3/8 in.", "1-1/4 in.", "12 mm", "2 ft. x 4 ft."],
    ["with Lid", "without Lid", "for Nimbo 12"],
    ["Heavy Duty", "Left Hand", "Type B"],
    ["#KT-4410", "#KT-4411"],
]
TALK = ["Free Shipping", "Best Seller", "Top Quality"]


def synthetic_catalog(chance):
    """Rows whose titles leave features out, each with the features that make it the product that it is."""
    catalog = []
    for _ in range(40):
        features = [chance.choice(kind) for kind in FEATURES if chance.random() < 0.5]
        parts = features + chance.sample(TALK, chance.randint(0, 1))
        chance.shuffle(parts)
        written = chance.choice([", ", " - "]).join(["Acme Steel Storage Bin", *parts])
        catalog.append((row(written), frozenset(features)))
    return catalog


@pytest.mark.parametrize("max_words", [None, 6])
@pytest.mark.parametrize("seed", range(6))
def test_titles_differ_exactly_where_products_do(lexicon, seed, max_words):
    chance = random.Random(seed)
    catalog = synthetic_catalog(chance)
    group = [(each, Title("an acme steel storage bin", 0.9)) for each, _ in catalog]
    titles = tell_apart(group, lexicon, max_words)

    by_product = defaultdict(set)
    for (each, features), title in zip(catalog, titles, strict=True):
        by_product[features].add(title.text)
        assert check(title.text, [each], lexicon) == []
        assert not any(talk.lower() in title.text for talk in TALK)
        assert (title.status == "too_long") == (len(title.text.split()) > (max_words or 22))
    assert all(len(own) == 1 for own in by_product.values())
    assert len({title.text for title in titles}) == len(by_product)

    order = chance.sample(range(len(group)), len(group))
    assert tell_apart([group[place] for place in order], lexicon, max_words) == [titles[place] for place in order]


def test_the_work_for_each_product_does_not_grow_with_its_group(lexicon, monkeypatch):
    checked = []
    faults = repair.faults
    monkeypatch.setattr(repair, "faults", lambda *arguments: checked.append(1) or faults(*arguments))
    inputs = [f"Acme Bolt, {length} mm, {gauge} Gauge" for length, gauge in product(range(10, 30), range(2, 22))]
    assert len(set(texts(lexicon, "an acme bolt", inputs))) == len(inputs)
    assert len(checked) <= 3 * len(inputs)


def test_a_title_changes_when_a_neighbor_arrives(lexicon):
    model = Model.untrained(VOICE, "rules", lexicon)
    inputs = [
        f"Acme Fresh Coffee - {origin} Medium Roast Single Serve Pods - 12 oz" for origin in ("Kenya", "Costa Rica")
    ]
    rows = list(map(row, inputs))
    [alone] = model.predict(rows[:1])
    kenya, costa_rica = model.predict(rows)
    assert "kenya" not in alone["voice_title"]
    assert "kenya" in kenya["voice_title"]
    assert "costa rica" in costa_rica["voice_title"]
    assert (kenya["status"], kenya["reason"]) == ("ok", "")
