"""Synthetic files in the layouts of shops' own exports."""

import json

import pytest

from shelftalk.data.read import Source
from shelftalk.data.rows import LISTINGS
from shelftalk.data.settings import FileSettings
from tests.helpers import read_rows

SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Image Src
tea,Green Tea,<p>Mild.</p>,Nimbo,Drinks,Flavor,Mint,Size,4 oz,,1.png
tea,,,,,,Mint,,8 oz,T-8,
tea,,,,,,,,,,2.png
mug,Mug,,Ferrum,Home,Title,Default Title,,,,
pods,Pods,,Nimbo,Drinks,Pack,12,,,,
ski,Ski,,Ferrum,Snow,Title,166cm,,,,
lost,,,,,,Large,,,,
"""
WOO = """\
ID,Type,SKU,Name,Description,Categories,Brands,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,\
Attribute 2 value(s)
12,variation,,"Cap - S, No",,,,cap,Size,S,Logo,No
10,variable,cap,Cap,Warm.,Hats,Ferrum,,Size,"S, M",Logo,"Yes, No"
13,variation,,,Its own.,,,id:10,Size,M,Logo,
14,"simple, virtual",oil,Oil,,Food,,,Volume,"1\\,5 l",,
"""


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.mark.parametrize("newer", [False, True])
def test_shopify_variants_inherit_from_their_product(tmp_path, newer):
    text = SHOPIFY.replace("Handle", "URL handle").replace("Body (HTML)", "Description") if newer else SHOPIFY
    (path := tmp_path / "products.csv").write_text(text)
    rows = read_rows(path)
    assert columns(rows, "id", "title", "brand", "size") == [
        ("tea:Mint:4 oz", "Green Tea -- Mint", "Nimbo", "4 oz"),
        ("tea:Mint:8 oz", "Green Tea -- Mint", "Nimbo", "8 oz"),
        ("mug", "Mug", "Ferrum", ""),
        ("pods:12", "Pods", "Nimbo", "12 count"),
        ("ski:166cm", "Ski", "Ferrum", "166cm"),
        ("lost:Large", "", "", ""),
    ]
    assert (rows[1]["description"], rows[1]["category"]) == ("<p>Mild.</p>", "Drinks")
    assert json.loads(rows[1]["attributes"]) == {"Flavor": "Mint", "Size": "8 oz"}
    assert read_rows(path, options_in_title=["flavor"])[1]["title"] == "Green Tea -- Mint"
    assert read_rows(path, options_in_title=["color"])[1]["title"] == "Green Tea"
    assert read_rows(path, columns={"id": "Variant SKU"})[1]["id"] == "T-8"

    header, *lines = text.splitlines()
    path.write_text("\n".join([header, *reversed(lines)]))
    assert read_rows(path) == rows[::-1]


def test_woocommerce_variations_find_their_parent_by_sku_or_id(tmp_path):
    (path := tmp_path / "products.csv").write_text(WOO)
    assert columns(read_rows(path), "id", "title", "brand", "size", "category", "description") == [
        ("12", "Cap - S -- without Logo", "Ferrum", "S", "Hats", "Warm."),
        ("10", "Cap", "Ferrum", "", "Hats", "Warm."),
        ("13", "Cap", "Ferrum", "M", "Hats", "Its own."),
        ("14", "Oil", "", "1,5 l", "Food", ""),
    ]


def test_pricerunners_product_is_a_listing_and_its_cluster_a_product(tmp_path):
    header = "Product ID, Product Title, Merchant ID, Cluster ID, Cluster Label, Category ID, Category Label"
    (path := tmp_path / "offers.csv").write_text(f"{header}\n1,nimbo k7 white,5,20,Nimbo K7,9,Kettles\n")
    assert read_rows(path, LISTINGS) == [
        {"id": "1", "product_id": "20", "title": "nimbo k7 white", "category": "Kettles", "product_title": "Nimbo K7"}
    ]


def test_the_mapping_is_told_and_a_named_column_is_not_guessed_for_another(tmp_path):
    (path := tmp_path / "a.csv").write_text("SKU,Name,Label,size\n1,Nimbo,Tea,4 oz\n")
    assert Source(path, FileSettings()).mapping() == "columns: id <- SKU, title <- Name, size"
    named = FileSettings(columns={"brand": "name", "title": "label"}, listings_columns={"product_id": "sku"})
    assert Source(path, named).mapping() == "columns: id <- SKU, title <- Label, brand <- Name, size"
    assert Source(path, named, table=LISTINGS).mapping() == "columns: product_id <- SKU, title <- Name"
