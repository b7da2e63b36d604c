"""Shopify products with one vendor and one title."""

import pytest

from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from tests.helpers import write_csv


def titles(tmp_path, variants, **settings):
    rows = []
    for handle, color in variants:
        is_first = all(row["Handle"] != handle for row in rows)
        about = {"Title": "Trail Glove", "Vendor": "Acme", "Option1 Name": "Color"}
        rows.append({"Handle": handle, **(about if is_first else dict.fromkeys(about, "")), "Option1 Value": color})
    return [row["title"] for row in Source(write_csv(tmp_path / "shop.csv", rows), FileSettings(**settings))]


def test_only_variants_that_would_read_alike_get_the_words_of_their_handles(tmp_path):
    variants = [
        ("acme-trail-glove-2019", "Red"),
        ("acme-trail-glove-2019", "Blue"),
        ("acme-women-s-trail-glove-2018", "Red"),
    ]
    assert titles(tmp_path, variants) == [
        "Trail Glove -- Version 2019 -- Red",
        "Trail Glove -- Blue",
        "Trail Glove -- Women's 2018 -- Red",
    ]
    assert titles(tmp_path, variants, options_in_title=[]) == ["Trail Glove"] * 3


@pytest.mark.parametrize("handle", ["trail-glove-1", "copy-of-heated-trail-glove", "heated-mitt", "trail-glove-x7f3"])
def test_a_handle_that_shopify_made_or_that_is_out_of_date_says_nothing(tmp_path, handle):
    assert titles(tmp_path, [("trail-glove", "Red"), (handle, "Red")]) == ["Trail Glove -- Red"] * 2
