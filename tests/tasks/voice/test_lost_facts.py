import subprocess
import sys

import pytest

from shelftalk.tasks.voice.metrics.lost_facts import invented_numbers, lost_facts
from shelftalk.tasks.voice.metrics.scoring import score


@pytest.mark.parametrize(
    ("title", "reference"),
    [
        ("a box of 6 acme berry jerseys", "a pack of 6 acme berries jersey"),
        ("acme mens glass knife", "a pair of acme men's glasses knives"),
        ("acme teabags sugar free", "acme sugar-free tea bags"),
        ("an acme tee xl", "an acme size extra large tee"),
        ("a 20 pack of acme tea", "a 20 count box of acme tea"),
        ("an acme usb 3 hub 300mbps", "an acme 300 mbps usb 3.0 hub"),
        ("a gallon of acme jalapeno paint", "1 gallon of acme jalapeño paint"),
        ("a great new acme case iphone", "an acme case for iphone"),
        ("an acme 6 ounce tuna", "6 ounces of acme tuna"),
    ],
)
def test_other_wording_loses_nothing(title, reference):
    assert lost_facts(title, reference, {"title": reference}) == []


@pytest.mark.parametrize(
    ("title", "reference", "expected"),
    [
        ("", "acme tea", ["is empty"]),
        ("a lumo eos body", "a lumo eos 6d body", ["lacks '6d'"]),
        ("acme tea", "5 ounces of acme mint tea", ["lacks '5'", "lacks 'ounces'", "lacks 'mint'"]),
        ("an acme 36 gram bra", "an acme 36g bra", ["lacks '36g'"]),
        ("an acme phone", "an acme phone case", ["lacks 'case'"]),  # outside an amount, a case is the product
        ("6 quarts of acme cooker", "an acme 6 quart cooker", ["says 6 as the amount bought"]),
        ("a pack of 1000 acme piece jigsaws", "an acme 1000 piece jigsaw", ["says 1000 as the amount bought"]),
        ("an acme 9 volt drill", "an acme drill", ["invents the number 9"]),
    ],
)
def test_each_kind_of_fault_is_named(title, reference, expected):
    assert lost_facts(title, reference, {"title": reference}) == expected


def test_a_number_of_the_input_is_not_invented():
    row = {"title": "Acme Serum 2,5%", "brand": "", "size": "No.7"}
    assert lost_facts("acme 2.5 percent number 7 serum", "acme serum", row) == []


def test_the_metric_is_true_where_nothing_is_lost(lexicon):
    row = {"title": "Acme Mint Tea", "brand": "", "container": "", "size": "", "true_brand": ""}
    rows = [row | {"voice_title": "acme mint tea"}] * 2
    served = ["acme tea mint", "acme tea"]
    assert score(rows, served, lexicon)["facts_kept"] == [True, False]


def test_it_stands_apart_from_the_reader():
    code = "import sys, shelftalk.tasks.voice.metrics.lost_facts\n"
    code += "print(*(m for m in sys.modules if m.startswith('shelftalk.text.')))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert sorted(loaded.split()) == ["shelftalk.text.clean", "shelftalk.text.grammar", "shelftalk.text.remembered"]


@pytest.mark.parametrize(
    ("given", "title", "invented"),
    [
        ("Acme Primer Quart", "1 quart of acme primer", set()),
        ("Acme Primer 5 Quart", "1 quart of acme primer", {1}),
        ("Acme Drops Twin Pack", "a 2 pack of acme drops", set()),
        ("Acme Drops Twin Pack", "a 3 pack of acme drops", {3}),
        ("Acme Two Piece Suit", "an acme 2 piece suit", set()),
    ],
)
def test_a_number_that_the_input_gives_in_words_is_not_invented(given, title, invented):
    assert invented_numbers(title, "", {"title": given}) == invented
