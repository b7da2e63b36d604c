import random
import re

import pytest

from shelftalk.core.model import Model
from shelftalk.data.bundled import bundled_products
from shelftalk.lifecycle.review.draw import make_products
from shelftalk.lifecycle.review.planting import add_amount, change_amount, plant_titles
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.units import Units


@pytest.mark.parametrize(
    ("title", "in_the_source", "wrong"),
    [
        ("a 14 ounce jar of salsa", {14}, "a 28 ounce jar of salsa"),
        ("a 4 ounce jar of salsa", {4}, "an 8 ounce jar of salsa"),
        ("an 8 pack of 16 ounce cans", {8, 16}, "a 24 pack of 16 ounce cans"),
        ("a 1.5 liter bottle of cola", {1.5}, "a 3 liter bottle of cola"),
        ("Acme X200 Phone 64GB Black", {200, 64}, "Acme X200 Phone 128GB Black"),
        ("a 1 liter bottle of cola", {1}, None),
        ("a 12 ounce can of cola", {355}, None),  # the rater could not check it
        ("Acme 501 Jeans", {501}, None),
    ],
)
def test_an_amount_is_changed(lexicon, title, in_the_source, wrong):
    assert change_amount(title, in_the_source, in_the_source, Units(lexicon)) == wrong


def test_a_title_without_an_amount_gets_one():
    assert add_amount(VOICE, "an acme kettle", {6}) == "a 9 pack of acme kettle"
    assert add_amount(PRODUCT, "Acme Kettle", set()) == "Acme Kettle 6 Pack"


def test_every_planted_title_is_wrong(lexicon):
    rows = random.Random(0).sample(bundled_products(set()).train, 200)
    products = make_products(
        VOICE, [[row] for row in rows], {"challenger": Model.untrained(VOICE, "rules", lexicon)}, 200
    )
    plant_titles(VOICE, products, 200, Units(lexicon))
    for product in products:
        [planted] = [item.title for item in product.items if item.planted]
        assert set(re.findall(r"[\d.]+", planted)) - set(re.findall(r"[\d.]+", " ".join(product.source)))
        assert VOICE.fact_check(planted, product.rows, lexicon), planted
