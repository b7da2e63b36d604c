import random
import re

import pytest

import shelftalk
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.seller_talk import find_talk, without_talk
from shelftalk.data.listings.tokens import atoms
from shelftalk.lifecycle.loading.references import load_reference
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.fact_check import faults
from shelftalk.tasks.product.systems.stack.system import term_words
from shelftalk.tasks.product.task import PRODUCT
from shelftalk_flows.config import load_config
from tests.helpers import listings, messy_title


@pytest.mark.parametrize(
    ("listed", "clean"),
    [
        ("NEW!! Acme K7 Kettle free ship", "Acme K7 Kettle"),
        ("**Brand New** Acme K7 (Refurbished) - FAST & FREE SHIPPING | eBay", "Acme K7"),
        ("Acme 500 $299.99 Kettle, 20% off", "Acme 500 Kettle"),
        ("Acme K7 on sale for £1,299", "Acme K7"),
        ("Acme K7 650$ with 2-year warranty", "Acme K7"),
        ("Pre-Owned Acme S8+ in very good condition", "Acme S8+"),
        ("Acme K7 (Red, used) .5 L", "Acme K7 (Red) .5 L"),
        ("new New Balance 574", "New Balance 574"),
        ("Fisher-Price Pirate Ship", None),
        ("Acme Frost Free Air Conditioner, SIM free", None),
        ("Acme Mint Tea (Boxed)", None),
    ],
)
def test_talk_is_taken_out_and_the_product_stays(listed, clean, lexicon):
    assert without_talk(listed, Listings(listings(listed)), lexicon.terms) == (clean or listed)


@pytest.mark.parametrize(
    ("titles", "talk"),
    [
        (["Mint Acme K7", "Acme K7", "Acme K7 Kettle"], ["Mint"]),
        (["Mint Acme Tea", "Acme Tea Mint", "Acme Tea"], []),
        (["New Dawn K7", "New Dawn K7 Kettle", "new dawn kettle"], []),
        (["New Acme K7", "New Acme K7", "New Acme K7 Kettle"], ["New"]),
        (["New Acme K7", "New Acme K7 Red", "New Acme K7 Kettle", "Acme K7", "Acme Kettle"], ["New"]),
    ],
)
def test_the_other_listings_decide_a_doubtful_word(titles, talk, lexicon):
    found = faults(titles[0], Listings(listings(*titles)), lexicon)
    assert found == [f"has the sellers' talk '{words}'" for words in talk]


def test_cleaning_leaves_no_talk_and_adds_nothing(lexicon):
    rng = random.Random(0)
    words = ["new", "free", "shipping", "$", "20", "(", ")", "!!", "-", "in", "box", "used", "K7", "|"]
    for _ in range(500):
        title = " ".join([*rng.choices(words, k=8), *messy_title(rng).split()[:3]]).replace("\0", "")
        product = Listings(listings(title))
        clean = without_talk(title, product, lexicon.terms)
        assert not find_talk(clean, product, lexicon.terms)
        # The cleaning uses `find_talk` itself, so two plain cases are also looked for without it.
        assert not re.search(r"(?<!\S)(free shipping|\$ 20)(?!\S)", clean), title
        left = iter(atoms(title))
        assert all(atom in left for atom in atoms(clean))


def test_the_fallback_is_the_consensus(tmp_path):
    rows = [
        *listings("USED Acme K7 Red $20", "Acme K7", "USED Acme K7 Red $20", product="a"),
        *listings("NEW!! free ship", product="b"),
    ]
    cleaned, empty = shelftalk.load("product", "most-frequent", workspace=tmp_path).predict(rows)
    assert (cleaned["product_title"], cleaned["status"]) == ("Acme K7", "fallback")
    assert "'USED'" in cleaned["reason"]
    assert (empty["product_title"], empty["status"]) == ("", "rejected")


def test_a_users_terms_replace_the_lists(tmp_path):
    (tmp_path / "terms.yaml").write_text("condition: ['(wie) neu', no]")
    lexicon = load_config("cpu", [f"terms={tmp_path / 'terms.yaml'}"]).lexicon(PRODUCT)
    assert term_words(lexicon) == {("wie", "neu"), ("neu",), ("no",)}
    model = load_reference(PRODUCT, "most-frequent", Workspace.at(tmp_path), lexicon)
    assert model.predict(listings("Used Acme K7, wie neu"))[0]["product_title"] == "Used Acme K7"
