"""`consensus`, on listings written for these tests."""

import random
import re

import pytest

from shelftalk.core.model import Model
from shelftalk.data.bundled import bundled_products
from shelftalk.data.listings.boilerplate import learn_boilerplate
from shelftalk.tasks.product.task import PRODUCT
from tests.helpers import listings, messy_title

BRANDS = ("Zenvik", "Orbitex", "Nimbo", "Ferrum", "Quillo", "Tarvo")
THINGS = ("Kettle", "Toaster", "Blender", "Drill", "Lamp", "Heater")


@pytest.fixture(scope="module")
def model(lexicon):
    return Model.untrained(PRODUCT, "consensus", lexicon)


def title_of(model, *titles):
    [row] = model.predict(listings(*titles))
    assert row["status"] == "ok", row
    return row["product_title"]


@pytest.mark.parametrize(
    ("titles", "agreed"),
    [
        (
            [
                "Ferrum FD-200X 20V Cordless Drill",
                "NEW!! ferrum fd200x 20v cordless drill FREE SHIP",
                "ferrum fd 200x drill + bag",
            ],
            "Ferrum FD-200X 20V Drill",
        ),
        # Sellers disagree on the color, so it is not the product's.
        (["Nimbo K7 Kettle Red", "Nimbo K7 Kettle Blue", "Nimbo K7 Kettle White"], "Nimbo K7 Kettle"),
        (["nimbo k7 kettle red", "nimbo k7 kettle in red", "nimbo k7 kettle"], "Nimbo K7 Red Kettle"),
        # No word for the kind is agreed.
        (["Zenvik ZV5500 Fridge", "Zenvik ZV5500", "Zenvik ZV5500 Larder"], "Zenvik ZV5500 Fridge"),
        (["Zenvik ZV55 TV", "Zenvik ZV55 TV 4K", "Orbitex T9 Red Toaster"], "Zenvik ZV55 TV"),
        (["Zenvik ZV55 TV"] * 3 + ["Orbitex Four Slice Red Toaster"], "Zenvik ZV55 TV"),
        (["Tarvo Cola 12 8 oz Cans", "Tarvo Cola 12 8 oz Cans Pack", "Tarvo Cola 12 oz"], "Tarvo Cola 12 8 oz Cans"),
        (["Quillo 2400MHz Memory", "Quillo Memory 2400", "Quillo XR-2400 Memory Stick"], "Quillo 2400MHz Memory"),
        (["Quillo Q9 Ribbon", "Quillo Q9 Ribbon Spool", "Quillo Q9 Printer Ribbon"], "Quillo Q9 Ribbon"),
        (["Relógio Tarvo Zx40", "Tarvo ZX40 Watch with Band"], "Tarvo ZX40 Watch"),
        (["Quillo Q9 12 1 MP Camera", "Quillo Q9 12.1MP Camera"], "Quillo Q9 12.1MP Camera"),
        (["Tarvo Gum Sugar Free", "Tarvo Gum Zero Sugar", "Tarvo Gum Sugar Free Pack"], "Tarvo Gum Sugar Free"),
        (
            ["Tarvo Case for Zenvik Z5 Phone", "Tarvo Zenvik Z5 Case", "Tarvo Slim Case for Zenvik Z5"],
            "Tarvo Case for Zenvik Z5",
        ),
    ],
)
def test_it_writes_what_the_listings_agree_on(model, titles, agreed):
    assert title_of(model, *titles) == title_of(model, *reversed(titles)) == agreed


@pytest.mark.parametrize(
    ("listed", "clean"),
    [
        (
            "NEW!! NIMBO K7 ELECTRIC KETTLE 1.7L WHITE 4006381333931 FREE SHIPPING",
            "Nimbo K7 Electric Kettle 1.7L White",
        ),
        ("★ zenvik zv-55 4k led tv with wifi ★ - Gadget Store", "Zenvik ZV-55 4K LED TV with WiFi"),
        ("Nimbo Kettle Kettle Nimbo Steel | kettles.example.com", "Nimbo Kettle Steel"),
        ("Tarvo.com 4-Port Hub", None),
        ("Tarvo Tarvo UHS UHS-II Card", "Tarvo UHS-II Card"),
        ("Miu Miu Leather Bag", None),
        ("Tarvo Tile 10 in. x 10 in., Set of 4", None),
        ("Tarvo Jar Set, 380 ml, Set of 2", None),
        ("Tarvo Steel Dishwasher with Steel Tub", None),
        ("New Balance 574 Running Shoes, Size 10", None),
    ],
)
def test_a_lone_listing_is_cleaned_and_loses_no_fact(model, listed, clean):
    assert title_of(model, listed) == (clean or listed)


def test_in_a_file_with_no_product_id_each_row_is_a_product(model):
    rows = [{"id": "a", "title": "USED Nimbo K7 Kettle"}, {"id": "b", "title": "Nimbo K7 Kettle Red"}]
    found = [(row["product_id"], row["product_title"]) for row in model.predict(rows)]
    assert found == [("a", "Nimbo K7 Kettle"), ("b", "Nimbo K7 Kettle Red")]


@pytest.mark.parametrize(
    "pattern", ["{} | Maple Corner", "{} - Maple Corner", "{} - Gizmoria", "Gizmoria | {}", "{} at Maple Corner"]
)
def test_a_shops_name_is_learned_from_the_other_products(model, pattern):
    clean = [f"{brand} X{at}0 {thing}" for at, (brand, thing) in enumerate(zip(BRANDS, THINGS, strict=True), start=1)]
    rows = [{"title": pattern.format(title)} for title in clean]
    assert [row["product_title"] for row in model.predict(rows)] == clean
    assert re.search("Maple|Gizmoria", model.predict(rows[:1])[0]["product_title"])


def test_a_name_with_no_sign_before_it_is_learned_from_the_other_sellers():
    products = [[f"{b} {t} gizmoria", f"{b} Steel {t}", f"{t} by {b}"] for b, t in zip(BRANDS, THINGS, strict=True)]
    assert learn_boilerplate(products) == {"gizmoria"}


@pytest.mark.parametrize(
    "titles",
    [
        [f"{brand} {thing} | Black" for brand, thing in zip(BRANDS, THINGS, strict=True)],
        [f"{brand} Z{at} - Running Shoes" for at, brand in enumerate(BRANDS)],
        [f"{brand} Tea | {flavor}" for brand in BRANDS for flavor in ("Peach", "Ginger Spice")],
        [f"{food} - Harrow Lane" for food in ("Rice", "Green Tea", "Sweet Corn", "Whole Milk", "Brown Sugar", "Salt")],
    ],
    ids=["color", "kind", "flavor", "brand"],
)
def test_what_describes_the_product_is_no_boilerplate(model, titles):
    written = [row["product_title"] for row in model.predict([{"title": title} for title in titles])]
    assert written == [re.sub(r" [|-]", "", title) for title in titles]


def test_boilerplate_is_in_the_key_of_a_cached_title_and_not_in_a_pins():
    rows = [{"id": b, "product_id": b, "title": f"{b} Kettle | Gizmoria", "attributes": ""} for b in BRANDS]
    among_others, alone = PRODUCT.items(rows)[0], PRODUCT.items(rows[:1])[0]
    assert PRODUCT.item_kind.source(among_others) == PRODUCT.item_kind.source(alone)
    assert PRODUCT.item_kind.cache_key(among_others) != PRODUCT.item_kind.cache_key(alone)


def test_no_title_has_a_word_that_its_listings_lack(model):
    def squashed(text):
        return re.sub(r"[\W_]", "", text.lower())

    rng = random.Random(0)
    titles = [row["title"] for row in rng.sample(bundled_products(set()).train, 150) if row["title"].isascii()]
    products = {}
    for title in titles:
        words = title.replace("&", " ").split()
        sellers = (" ".join(word for word in words if rng.random() < 0.85) for _ in range(rng.randint(0, 3)))
        products[title] = [" ".join(words), *sellers]
    for row in model.predict([row for key, own in products.items() for row in listings(*own, product=key)]):
        listed = " ".join(map(squashed, products[row["product_id"]])) + " with"
        assert all(squashed(word) in listed for word in re.split(r"\W", row["product_title"])), row
        assert 0 < len(row["product_title"]) <= 150


def test_any_listings_get_a_title_or_a_reason(model):
    rng = random.Random(0)
    rows = [row for n in range(400) for row in listings(messy_title(rng), product=str(rng.randrange(200)))]
    assert all(bool(row["product_title"]) == (row["status"] != "rejected") for row in model.predict(rows))
