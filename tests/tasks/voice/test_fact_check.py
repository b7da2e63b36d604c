import random

import pytest

from shelftalk.core.results import Candidate, Title
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.tasks.voice.serve import choose
from shelftalk.tasks.voice.task import VOICE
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
        ("Acme Needle 36G", "an acme 36g needle"),
        ("Acme Needle 36G", "an acme 36 gauge needle"),
        ("Acme Glitter 36G", "36 grams of acme glitter"),
        ("Acme Bloom Qt.", "1 quart of acme bloom"),
        ("Acme Tee, L", "an acme size large tee"),
        ("Acme Zoom 5 - Black", "an acme zoom 5 in black"),
        ("Acme Table 120/180 cm", "an acme 120 to 180 centimeter table"),
        ("Acme Charger 6V/12V", "an acme 6 and 12 volt charger"),
        ("Acme Men Shoe", "a pair of acme men's shoes"),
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
        (SODA, GOOD.replace("diet ", ""), "loses the word 'diet'"),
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
        ("Acme 850 SSD 250GB MZ-250BW", "an acme 250 250 gigabyte ssd", "says 250 more often than the input"),
        ("Acme Caster 21-R 21 x 75 mm", "an acme 21 by 21 millimeter caster", "says 21 more often than the input"),
        ("Acme Case for Nix 1 V2", "an acme case for nix 2 v2", "invents the number 2"),
        ("Acme Padlock 4PCS 40 MM", "an acme padlock 4 40 millimeter", "gives 4 the wrong unit"),
        ("Acme Needle 36G", "an acme 36 ounce needle", "gives 36 the wrong unit"),
        ("Acme Puree 120 g (4 x 30 g)", "a 4 pack of 120 gram acme puree", "gives each of 4 the weight of them all"),
        ("Acme Ladder, supports 300 lb", "300 pounds of acme ladder", "says 300 pound as the amount bought"),
        ("Acme Socks 6 Pairs", "a pack of 6 acme socks", "gives 6 the wrong unit"),
        ("Acme Drill", "a pair of acme drills", "invents the word 'pair'"),
        ("Acme Phone (Refurb)", "an acme phone", "loses the word 'refurbished'"),
        ("Acme Eggs 6 ct", "an of 6 acme eggs", "is no phrase at 'an of'"),
        ("Acme Case for Phones", "an acme case for", "is no phrase at 'for'"),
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
    output = choose(SODA, [Candidate(GOOD.replace("12", "16"), 0.7), Candidate(GOOD, 0.2)], lexicon)
    assert output == Title(GOOD, 0.2, "ok", "")


def test_then_to_rules(lexicon):
    output = choose(SODA, [Candidate(GOOD.replace("12", "16"), 0.7)], lexicon)
    assert (output.text, output.status) == (GOOD, "fallback")
    assert "invents the number 16" in output.reason


def test_no_title_passes_22_words_unless_its_facts_need_more(lexicon):
    talk = " ".join(first + second for first in ("soft", "warm", "snug") for second in "abcdefghij")
    wordy = {"title": f"Acme Gum {talk}, 2pk, 3pk, 4pk, 1oz"}
    all_facts = {"title": "Acme Gum " + ", ".join(f"{count}pk" for count in range(2, 15))}
    too_long = Candidate(f"acme gum {talk} 2 pack 3 pack 4 pack 1 ounce", 0.9)
    short = choose(wordy, [too_long], lexicon)
    long = choose(all_facts, [], lexicon)
    assert short.text.endswith("2 pack 3 pack 4 pack 1 ounce")
    assert (len(short.text.split()), short.status) == (22, "fallback")
    assert "the limit is 22" in short.reason
    assert len(long.text.split()) == 28


def test_and_last_to_the_inputs_own_words(lexicon):
    output = choose({"title": "Acme Gum, 2pk, 3pk, 4pk, 1oz"}, [], lexicon)
    assert (output.text, output.status) == ("acme gum 2 pack 3 pack 4 pack 1 ounce", "fallback")


def test_a_variant_must_keep_its_options(lexicon):
    rows = [{"title": "Acme Tea -- Lemon Mint", "brand": "Acme", "container": "", "size": ""}]
    assert VOICE.fact_check("acme lemon mint tea", rows, lexicon) == []
    assert VOICE.fact_check("acme lemon tea", rows, lexicon) == ["loses the option 'mint'"]
