import random

import pytest

from shelftalk.system import Candidate
from shelftalk.voice.fact_check import faults
from shelftalk.voice.serve import serve
from tests.benchmarks.fact_check import catch_rates

SODA = {"title": "Nimbo Diet Cola, No Caffeine, 12 fl oz, 6 Pack", "brand": "Nimbo", "container": "can"}
GOOD = "a 6 pack of 12 fluid ounce cans of nimbo no caffeine diet cola"


def check(reader, product, title):
    return faults(title, reader.read({"title": product} if isinstance(product, str) else product), reader)


@pytest.mark.parametrize(
    ("product", "title"),
    [
        (SODA, GOOD),
        (SODA, GOOD.replace("no caffeine", "caffeine-free")),
        ("Acme Teabags, Decaffeinated, 20 ct", "a pack of 20 acme decaf tea bags"),
        ("Acme Milk, 1 gal (3.78 L)", "1 gallon of acme milk"),
        ("Acme Milk 1/2 gal", "a half gallon of acme milk"),
        ("3M Tape 1 in x 10 ft", "a 3m 1 inch by 10 foot tape"),
        ("Acme Canned Soup, 19 oz", "a 19 ounce can of acme soup"),
        ("Acme Cookies, No Artificial Colors", "acme cookies"),
        ("365 Rice 2 lb Bag", "a 2 pound bag of 365 rice"),
    ],
)
def test_a_faithful_title_passes(reader, product, title):
    assert check(reader, product, title) == []


@pytest.mark.parametrize(
    ("product", "title", "fault"),
    [
        (SODA, GOOD.replace("12", "16"), "invents the number 16"),
        (SODA, GOOD.replace("fluid ounce", "ounce"), "gives 12 the wrong unit"),
        (SODA, "a 12 pack of 6 fluid ounce cans of nimbo no caffeine diet cola", "gives 6 the wrong unit"),
        (SODA, GOOD.replace("cans", "bottles"), "invents the container 'bottles'"),
        (SODA, GOOD + " cherry", "invents the word 'cherry'"),
        (SODA, GOOD.replace("nimbo ", ""), "loses the brand nimbo"),
        (SODA, GOOD.replace("12 fluid ounce ", ""), "loses the amount 12 fluid ounce"),
        (SODA, GOOD.replace("a 6 pack of ", ""), "loses the amount 6 pack"),
        (SODA, GOOD.replace("diet ", ""), "loses the diet word 'diet'"),
        (SODA, GOOD.replace("no caffeine ", ""), "loses the negation of 'caffeine'"),
        (SODA, "", "says nothing"),
        ("Acme Starter Kit", "a 4 count acme starter kit", "invents the number 4"),
        ("Acme Pears 3-5ct", "a pack of 5 acme pears", "invents the number 5"),
        ("Acme Cups 3 Oz, 100 Count", "a pack of 100 acme cups", "loses the amount 3 ounce"),
        ("Acme Oats 1 lb 2 oz", "1 pound of acme oats", "loses the amount 1 pound 2 ounce"),
        ("Acme Mat 9 x 12 ft", "an acme 12 by 12 foot mat", "says 12 more often than the input"),
        ("Acme 3g Sugar Yogurt", "acme sugar yogurt", "loses the amount 3 gram of sugar"),
        ("Acme Aspirin 81 mg", "acme aspirin", "loses the amount 81 milligram"),
        ("Acme Lotion SPF 50", "a 50 pack of acme lotion", "gives 50 the wrong unit"),
        ("Acme Shake, 20g Protein, Bottle", "a 20 gram bottle of acme shake", "gives 20 the wrong unit"),
        ("Acme Tea 20 ct, 4 pk", "a 20 pack of 4 count acme tea", "swaps the number of packs and the count"),
        ("Acme Pita, 16 oz, 6 Count", "a 6 pack of 16 ounce acme pita", "gives each of 6 the weight of them all"),
        ("Acme Chips, 1 oz Bags, 9 ct", "a 1 ounce bag of 9 acme chips", "gives all 9 the size of one"),
        ("Acme No Bake Pie", "acme bake pie", "loses the negation of 'bake'"),
        ("Acme Gluten Free Sugar Pie", "acme gluten sugar free pie", "invents a negation of 'sugar'"),
        ("Acme Salsa", "salsa", "loses 'acme', which may be the brand"),
        ("Salsa - 4oz - Good Co™", "4 ounces of salsa", "loses 'good co', which may be the brand"),
        ({"title": "Salsa 4oz", "brand": "Acme"}, "4 ounces of acme", "does not name the product"),
    ],
)
def test_a_wrong_title_fails_with_its_reason(reader, product, title, fault):
    assert fault in check(reader, product, title)


def test_it_accepts_most_labels_and_catches_swaps(reader, sample):
    rates = catch_rates(sample, reader, random.Random(0))
    assert rates["accepted"][0] > 0.9
    for kind in ("number", "unit", "brand"):
        share, tried = rates[kind]
        assert tried > 500
        assert share >= 0.99


def test_a_failed_title_gives_way_to_the_next_candidate(lexicon):
    [output] = serve([SODA], [[Candidate(GOOD.replace("12", "16"), 0.7), Candidate(GOOD, 0.2)]], lexicon)
    assert output == {"voice_title": GOOD, "confidence": 0.2, "status": "ok", "reason": ""}


def test_then_to_rules(lexicon):
    [output] = serve([SODA], [[Candidate(GOOD.replace("12", "16"), 0.7)]], lexicon)
    assert (output["voice_title"], output["status"]) == (GOOD, "fallback")
    assert "invents the number 16" in output["reason"]


def test_and_last_to_the_inputs_own_words(lexicon):
    [output] = serve([{"title": "Acme Gum, 2pk, 3pk, 4pk, 1oz"}], [[]], lexicon)
    assert (output["voice_title"], output["status"]) == ("acme gum 2 pack 3 pack 4 pack 1 ounce", "fallback")
