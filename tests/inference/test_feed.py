"""Merchant Center feeds, read back by parsers that share no code with the writer."""

import csv
from dataclasses import replace
from pathlib import Path
from xml.dom import minidom

import pytest

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.results import Candidate
from shelftalk.data.feed.offers import Offers
from shelftalk.data.listings.product import INPUTS
from shelftalk.data.read import Source
from shelftalk.data.rows import LISTINGS, source_digest
from shelftalk.data.settings import FileSettings
from shelftalk.inference.executors import LocalExecutor
from shelftalk.inference.feed import Feed
from shelftalk.inference.output_file import Outputs, write_output
from shelftalk.tasks.product.feed.shortening import shortened_to
from shelftalk.tasks.product.task import PRODUCT
from shelftalk_flows.cli import main
from tests.helpers import write_csv

GOOGLE = "http://base.google.com/ns/1.0"
BY_A_MODEL = "trained_algorithmic_media"
SHOPIFY = """\
Handle,Title,Vendor,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant ID
boot,Trail Boot,Black Fern,Color,Black,Size,9.5,'0071,1
boot,,,,Gray/Green,,8,-B2,2
boot,,,,Gray/Green,,9,,3
wipes,"Linden & Loom Wipes, 28 Count",Linden & Loom,Size,28 ct,,,W1,4
phone,Nimbo K7 Phone Refurbished,Nimbo,Title,Default Title,,,P1,5
tea,Green Tea,Norvik,Size,8 oz,,,TWICE,6
tea,,,,16 oz,,,TWICE,7
junk,???,Norvik,Title,Default Title,,,J1,8
"""


def read_feed(name):
    """Each id with who wrote its title, and the title."""
    offers = []
    if name.endswith(".xml"):
        rss = minidom.parse(name).documentElement
        assert (rss.tagName, rss.getAttribute("version")) == ("rss", "2.0")
        for item in rss.getElementsByTagName("item"):
            cells = {each.localName: each.firstChild.nodeValue for each in item.getElementsByTagNameNS(GOOGLE, "*")}
            assert ("title" in cells) != ("content" in cells)
            offers.append((cells["id"], cells.get("digital_source_type", ""), cells.get("title") or cells["content"]))
    else:
        with Path(name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                assert bool(row["title"]) != bool(row.get("structured_title"))
                [parts] = csv.reader([row.get("structured_title") or ":"], delimiter=":")
                source_type, content = parts
                offers.append((row["id"], source_type, row["title"].strip() or content))
    assert len({offer_id for offer_id, _, _ in offers}) == len(offers)
    return {offer_id: (source_type, title) for offer_id, source_type, title in offers}


def run(text, *flags, output="feed.tsv"):
    Path("in.csv").write_text(text)
    return main(["generate", "product", "in.csv", "-o", output, "--format", "merchant", "--model", "consensus", *flags])


def plain_titles(text, *flags, output="feed.tsv"):
    assert run(text, *flags, output=output) == 0
    feed = read_feed(output)
    assert {source_type for source_type, _ in feed.values()} == {""}
    return {offer_id: title for offer_id, (_, title) in feed.items()}


@pytest.mark.parametrize("output", ["feed.tsv", "feed.xml"])
def test_a_shopify_export_gives_each_variant_its_title_under_its_sku(output, capsys):
    assert plain_titles(SHOPIFY, output=output) == {
        "0071": "Black Fern Trail Boot - Black - Size 9.5",
        "-B2": "Black Fern Trail Boot - Gray/Green - Size 8",
        "W1": "Linden & Loom Wipes, 28 Count",
        "P1": "Nimbo K7 Phone - Refurbished",
    }
    said = capsys.readouterr().out
    for count in ("4 left out", "1 with no id", "2 with the id of another offer", "1 with a rejected row"):
        assert count in said


def test_the_id_may_be_made_of_other_columns():
    assert list(plain_titles(SHOPIFY, "--set", "offer_id=shop_{variant id}")) == [f"shop_{n}" for n in range(1, 8)]


def test_the_variants_of_a_merchant_feed_differ():
    feed = "id,title,color,size,item_group_id\n1,Cotton Tee,Red,L,T\n2,Cotton Tee - Red - M,Red,M,T\n3,Mug,Blue,,\n"
    feed += "4,Olive Oil,,500 ml,\n5,Olive Oil,,1 l,\n"
    assert list(plain_titles(feed).values()) == [
        "Cotton Tee - Red - Size L",
        "Cotton Tee Red M",
        "Mug",
        "Olive Oil - 500 ml",
        "Olive Oil - 1 l",
    ]


def test_each_listing_gets_its_products_title_unless_that_would_misname_it():
    listings = """\
id,product_id,title
a,1,Nimbo K70 Kettle 1.7L White
t1,2,Norvik Cotton Tee Red S
b,1,NEW!! nimbo k70 kettle 1.7 l white FREE SHIPPING
c,1,Nimbo K70 Electric Kettle
d,1,Nimbo K70 Kettle 1L White
t2,2,Norvik Cotton Tee Blue M
"""
    titles = plain_titles(listings)
    assert titles["a"] == titles["b"] == titles["c"]
    assert "1.7" in titles["a"]
    assert [titles[key] for key in ("d", "t1", "t2")] == [
        "Nimbo K70 Kettle 1L White",
        "Norvik Cotton Tee Red S",
        "Norvik Cotton Tee Blue M",
    ]


def test_listings_with_no_id_of_their_own_give_one_line_for_each_product():
    assert plain_titles("product_id,title\n007,Acme Kettle\n007,Acme Kettle\n") == {"007": "Acme Kettle"}


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("title\nAcme Tea\n", [], "offer_id=COLUMN"),
        ("Handle,Title,Variant SKU\ntea,Acme Tea,\n", [], "no offer of in.csv has an id"),
        ("id,title\n1,???\n", [], "would have no offer"),
        (SHOPIFY, ["--set", "offer_id=Barcode"], "has no column 'Barcode'"),
        (SHOPIFY, ["--keep", "Handle"], "--keep does not go with"),
        (SHOPIFY, ["--ssml"], "--ssml is for voice"),
        (SHOPIFY, ["--max-words", "8"], "--max-words is for voice"),
        (SHOPIFY, ["-o", "feed.csv"], "must end in .tsv, .xml"),
    ],
)
def test_a_refusal_leaves_the_last_feed(text, flags, message, capsys):
    Path("feed.tsv").write_text("the last")
    assert run(text, *flags) == 2
    assert message in capsys.readouterr().err
    assert Path("feed.tsv").read_text() == "the last"


@pytest.mark.parametrize("output", ["feed.tsv", "feed.xml"])
def test_only_a_trained_models_titles_are_structured(output, lexicon):
    pan = 'Acme Pan: 12" Steel, Black'
    by_the_model = {
        pan: pan,
        "Acme Kettle": "Acme Golden Kettle",  # fails the fact check
        "Acme Eggs 60 ct": "Acme Eggs",
        "Acme Steel Mug": "Acme Mug",
        "Acme Steel Cup": "Acme Cup",
        "Acme Tray": "Acme Tray",
    }
    pins = {"Acme Steel Mug": "Acme Mug", "Acme Steel Cup": '=Cup\t<b>"A"</b> & \x00B', "Acme Tray": "Acme 1 " * 30}

    class Trained:
        def predict(self, items):
            return [[Candidate(by_the_model[item["listings"].titles[0]], 0.9)] for item in items]

    def digest_of(title):
        return source_digest([dict.fromkeys(INPUTS, "") | {"title": title}], INPUTS)

    model = Model(PRODUCT, "trained", Trained(), Settings(), lexicon)
    model = replace(model, pins={digest_of(title): pin for title, pin in pins.items()})
    path = write_csv(Path("in.csv"), [{"id": at, "title": title} for at, title in enumerate(by_the_model)])
    source = Source(path, FileSettings(), table=LISTINGS)
    outputs = Outputs(None, feed=Feed(Path(output), Offers(source, FileSettings())))
    written = write_output(model, source, len(by_the_model), outputs, LocalExecutor(model))
    assert read_feed(output) == {
        "0": (BY_A_MODEL, pan),
        "1": ("", "Acme Kettle"),
        "2": ("", "Acme Eggs 60 ct"),
        "3": (BY_A_MODEL, "Acme Mug"),
        "4": ("", '=Cup <b>"A"</b> & B'),
    }
    assert written.feed.left_out == {"facts that need over 150 characters": 1}
    assert "\t=" not in Path(output).read_text()
    assert next(iter(Source(output, FileSettings())))["title"] == pan


def test_a_long_title_loses_only_words_that_state_no_fact(lexicon):
    name = "Harrow Lane Extra Large Insulated Travel Mug Tumbler"
    title = (
        f"{name} with Handy Lid, Loved by Commuters, 40 fl oz, A Great Present, Sugar Free, Fits Nimbo Cruiser, Teal"
    )
    assert shortened_to(len(title) - 1, title, [], lexicon) == title.replace(" A Great Present,", "")
    shortest = f"{name}, 40 fl oz, Sugar Free, Fits Nimbo Cruiser, Teal"
    assert shortened_to(len(shortest), title, [], lexicon) == shortest
    assert shortened_to(len(shortest) - 1, title, [], lexicon) == ""


def test_a_long_title_keeps_its_model_number_and_its_options():
    parts = "Loved by Busy Commuters, Lovely Present Idea, Easily Washed Afterwards, Keeps Drinks Warm All Day Long"
    title = f"Norvik Extra Sturdy Insulated Travel Mug Tumbler Flask, {parts}, NV-4410X"
    [fitted] = plain_titles(
        f'Handle,Title,Option1 Name,Option1 Value,Variant SKU\nm,"{title}",Color,Sea Teal,M\n'
    ).values()
    assert len(title) > 150 >= len(fitted)
    assert fitted.endswith("NV-4410X - Sea Teal")


def test_one_pin_serves_all_the_variants_of_a_product(monkeypatch):
    source = source_digest([dict.fromkeys(INPUTS, "") | {"title": "Trail Boot"}], INPUTS)
    monkeypatch.setattr("shelftalk.lifecycle.loading.index.TaskIndex.pins", lambda _: {source: "Hiking Boot"})
    titles = plain_titles(SHOPIFY)
    assert [titles["0071"], titles["-B2"]] == [
        "Black Fern Hiking Boot - Black - Size 9.5",
        "Black Fern Hiking Boot - Gray/Green - Size 8",
    ]
