"""The length budget. The products are invented."""

import random
from collections import Counter
from importlib.resources import files
from itertools import pairwise

import pytest

from shelftalk.core.model import Model
from shelftalk.core.results import PINNED_REASON, Title
from shelftalk.tasks.voice.length.fitting import fit_to_length
from shelftalk.tasks.voice.serve import check
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon, load_lexicon
from tests.helpers import messy_title, read_csv

LEXICON = default_lexicon()
RULES = Model.untrained(VOICE, "rules", LEXICON)
SAUCE = {"title": "Harrow Lane Delicious Classic Pizza Sauce with Fresh Basil, 14 oz", "container": "jar"}


def served(row):
    [title] = RULES.serve([row])
    return title


def fitted(row, max_words, keep=()):
    return fit_to_length(row, served(row), max_words, LEXICON, keep)


def at_every_limit(row, title=None):
    title = title or served(row)
    return [fit_to_length(row, title, limit, LEXICON) for limit in range(1, len(title.text.split()) + 1)]


def says(title, phrase):
    return f" {phrase} " in f" {title.text} "


@pytest.mark.parametrize(
    ("max_words", "expected"),
    [
        (14, "a 14 ounce jar of harrow lane delicious classic pizza sauce with fresh basil"),
        (13, "a 14 ounce jar of harrow lane classic pizza sauce with fresh basil"),
        (11, "14 ounces of harrow lane classic pizza sauce with fresh basil"),
        (10, "14 ounces of harrow lane pizza sauce with fresh basil"),
        (7, "14 ounces of harrow lane pizza sauce"),
    ],
)
def test_the_least_telling_words_go_first(max_words, expected):
    title = fitted(SAUCE, max_words)
    assert (title.text, title.status, title.reason) == (expected, "ok", "")


def test_a_title_that_cannot_fit_is_as_short_as_it_can_be_and_says_so():
    title = fitted(SAUCE, 4)
    assert title.text == "14 ounces of harrow lane pizza sauce"
    assert (title.status, title.reason) == ("too_long", "has 7 words, and the limit is 4")


@pytest.mark.parametrize(
    ("written", "spoken", "shortest"),
    [
        ("Acme Milk, 1 gal jug", "a 1 gallon jug of acme milk", "1 gallon of acme milk"),
        ("Acme Milk, 1/2 gal jug", "a half gallon jug of acme milk", "a half gallon of acme milk"),
        ("Acme Cola 6 x 12 oz Cans", "a 6 pack of 12 ounce cans of acme cola", "a 6 pack of 12 ounce acme cola"),
        ("Acme Waffles, 6 ct box", "a box of 6 acme waffles", "6 acme waffles"),
        ("Acme Chips, 6 pack", "a pack of 6 acme chips", "a pack of 6 acme chips"),  # they are bags
        ("Acme Tea, 20 ct box", "a 20 count box of acme tea", "a 20 count acme tea"),
        ("Acme Water, Case", "a case of acme water", "a case of acme water"),
        ("Acme Mugs, Set of 4", "a set of 4 acme mugs", "a set of 4 acme mugs"),
        ("Acme Boots", "a pair of acme boots", "acme boots"),
        ("Acme Speakers, Pair", "a pair of acme speakers", "a pair of acme speakers"),
        ("Acme Tape, 30 ft roll", "a 30 foot roll of acme tape", "a 30 foot roll of acme tape"),
    ],
)
def test_an_amount_is_said_in_fewer_words_only_where_it_means_the_same(written, spoken, shortest):
    assert fit_to_length({"title": written}, Title(spoken, 0.9), 1, LEXICON).text == shortest


@pytest.mark.parametrize(
    ("written", "phrases"),
    [
        ("Norrby Premium Creamy Ice Cream with Chocolate Swirls, 1.5 qt", ["norrby", "ice cream", "1.5 quarts of"]),
        ("Vistel Slim Clear Phone Case for iPhone 12 Pro Max", ["phone case", "for iphone 12 pro max"]),
        ("For Samsung Galaxy S21 Ultra Luxury Leather Flip Cover", ["for samsung galaxy s21 ultra", "cover"]),
        ("Torvan Washable Replacement Filter for Dyson Vacuum", ["replacement filter", "for dyson vacuum"]),
        ("Torvan Fast Charger Compatible with Apple Watch", ["charger", "compatible with apple watch"]),
        ("Vistel Clear Screen Protector iPad Air 10.9 inch", ["screen protector", "ipad air"]),
        ("Ridgeway Ceramic Brake Pads Set with Hardware for 2015-2020 Corvan", ["brake pads", "2015 to 2020 corvan"]),
        ("Vistel Waterproof Camera Rain Snood", ["snood"]),  # a noun that no list has
        ("Lumora Gentle Face Wipes Cucumber & Green Tea", ["face wipes"]),
        ("Norrby Sugar Free Soothing Throat Lozenges, 30 ct", ["sugar free", "30", "lozenges"]),
        ("Bellmonte Reserve Non-Alcoholic Sparkling Wine 750 ml", ["non-alcoholic", "wine"]),
        ("Norrby Refreshing Coconut Water with Lime, 11 fl oz", ["coconut water", "11 fluid ounces"]),
        ("Used Canon EOS 70D Digital Camera Body Only Black", ["used", "canon", "eos 70d", "body only"]),
        ("Marlow Women's Quilted Faux Leather Jacket", ["faux leather", "jacket"]),
        ("Puzzlo Kids Wooden Toy Kitchen Coffee Machine with Cups", ["toy", "coffee machine"]),
        ("Pawlin Advanced Gentle Oatmeal Shampoo for Dogs", ["shampoo", "for dogs"]),
        ("Medora Extra Strength Ibuprofen 200 mg Coated Tablets, 100 ct", ["ibuprofen", "200 milligram", "100"]),
        ("Marlow $50 Birthday Gift Card in a Premium Tin", ["50 dollar", "gift card"]),
        ("Norrby Boneless Skinless Chicken Breast, per lb", ["chicken breast", "sold by the pound"]),
        ("Dr Fizz Classic Creamy Soda, 12 fl oz", ["dr fizz"]),
        ("Marlow Classic Soft Cotton Crew Socks -- Sunset Stripe", ["sunset stripe"]),
    ],
)
def test_what_always_stays(written, phrases):
    for title in at_every_limit({"title": written}):
        assert [phrase for phrase in phrases if not says(title, phrase)] == [], title.text


@pytest.mark.parametrize(
    ("written", "phrase"),
    [
        ("Hearthly Premium Non Stick Frying Pan with Lid", "non stick"),
        ("Lumora Gentle Sulfate Paraben Free Daily Hair Shampoo, 12 fl oz", "sulfate paraben free"),
        ("Norrby Rice Crackers No Artificial Flavors or Preservatives, 9 oz", "no artificial flavors or preservatives"),
        ("Aquilo Furnace Filter - 16 in. W x 25 in. H x 1 in. D", "16 by 25 by 1 inch"),
        ("Loomhaus Wool Area Rug 5 ft 3 in x 7 ft 6 in, Navy", "5 foot 3 inch by 7 foot 6 inch"),
        ("Torvan Zinc Anchor Bolt M12 x 140mm", "m12 by 140 millimeter"),
        ("Torvan 1-1/4 in. Brass Ball Valve", "1 and a quarter inch"),
        ("Marlow Men's Long Sleeve Casual Oxford Shirt", "long sleeve"),
        ("Marlow 100% Cotton Casual Oxford Shirt", "100 percent cotton"),
        ("Torvan Left Hand Steel Entry Door", "left hand"),
        ("Norrby Strawberry Banana Creamy Greek Yogurt, 5 oz", "strawberry banana"),
        ("Hearthly Stainless Steel Manual Coffee Grinder", "stainless steel"),
        ("Tempora Women's Gold Dial Quartz Wrist Watch", "gold dial"),
    ],
)
def test_a_phrase_stays_or_goes_whole(written, phrase):
    row = {"title": written, "brand": written.split()[0]}
    assert says(served(row), phrase)
    telling_words = set(phrase.split()) - {"a"}
    for title in at_every_limit(row):
        assert says(title, phrase) or telling_words.isdisjoint(title.text.split()), title.text


def test_the_article_follows_the_new_first_word():
    row = {"title": "Elegant Acme Desk Lamp", "brand": "Acme"}
    assert fit_to_length(row, Title("a stylish acme desk lamp", 1), 4, LEXICON).text == "an acme desk lamp"


def test_the_article_goes_only_to_save_a_measure_or_the_fit():
    row = {"title": "HELMVIK Modern Wardrobe, 74x51x149 cm"}
    assert fitted(row, 8).text == "helmvik 74 by 51 by 149 centimeter wardrobe"
    assert fitted(row, 3).text == "a helmvik wardrobe"
    assert fitted(row, 2).text == "helmvik wardrobe"
    assert fitted(row, 1).text == "a helmvik wardrobe"


def test_no_cut_brings_two_numbers_together():
    row = {"title": "Premium 5 Inch Acme Nails, Box of 20", "brand": "Acme"}
    for title in at_every_limit(row, Title("a box of 20 premium 5 inch acme nails", 1)):
        assert not says(title, "20 5")


@pytest.mark.parametrize(
    ("keep", "expected"),
    [
        (["Basil"], "14 ounces of harrow lane pizza sauce with fresh basil"),
        (["delicious classic"], "14 ounces of harrow lane delicious classic pizza sauce"),
        (["jar"], "a 14 ounce jar of harrow lane pizza sauce"),
        (["14 ounce", "oregano", ""], "14 ounces of harrow lane pizza sauce"),
    ],
)
def test_the_words_to_keep_stay(keep, expected):
    assert fitted(SAUCE, 7, keep).text == expected


def test_a_shops_own_sales_talk_goes_first(tmp_path):
    words = tmp_path / "words.yaml"
    words.write_text("filler: [zingtastic]")
    row = {"title": "Acme Mild Zingtastic Classic Pizza Sauce", "brand": "Acme"}
    title = Title("acme mild zingtastic classic pizza sauce", 1)
    assert fit_to_length(row, title, 5, LEXICON).text == "acme mild zingtastic pizza sauce"
    assert fit_to_length(row, title, 5, load_lexicon(words)).text == "acme mild classic pizza sauce"


def test_confidence_falls_with_what_is_cut():
    whole, without_sales_talk, without_basil = (fitted(SAUCE, limit).confidence for limit in (14, 13, 7))
    assert whole > without_sales_talk > without_basil > 0


def test_confidence_stays_when_only_the_wording_changes():
    row = {"title": "Acme Pizza Sauce, 14 oz", "container": "jar"}
    assert fitted(row, 6) == served(row)._replace(text="14 ounces of acme pizza sauce")


def test_a_pin_is_not_cut():
    pin = Title(served(SAUCE).text, 1.0, "pinned", PINNED_REASON)
    title = fit_to_length(SAUCE, pin, 8, LEXICON)
    assert title == (pin.text, 1.0, "too_long", f"has 14 words, and the limit is 8; {PINNED_REASON}")
    assert fit_to_length(SAUCE, title, 8, LEXICON) == title
    assert fit_to_length(SAUCE, title, 14, LEXICON) == pin


def test_a_fallback_is_cut_and_keeps_its_reason():
    fallback = Title(served(SAUCE).text, 0.0, "fallback", "written by rules")
    short = fallback._replace(text="14 ounces of harrow lane pizza sauce")
    too_long = fit_to_length(SAUCE, fallback, 3, LEXICON)
    assert fit_to_length(SAUCE, fallback, 7, LEXICON) == short
    assert too_long == (short.text, 0.0, "too_long", "has 7 words, and the limit is 3; written by rules")
    assert fit_to_length(SAUCE, too_long, 7, LEXICON) == short


def test_another_language_is_not_cut():
    row = {"title": "Edelstahl Trinkflasche auslaufsicher mit Strohhalm und Deckel spülmaschinenfest 750 ml"}
    title = fitted(row, 5)
    assert (title.text, title.status) == (served(row).text, "too_long")
    assert "German" in title.reason


def sample_rows():
    rng = random.Random(0)
    tables = [read_csv(files("shelftalk") / "data" / name) for name in ("sample.csv", "general.csv")]
    return [row for table in tables for row in rng.sample(table, 120)]


def new_pairs(title, before):
    """The neighboring words of `title` that were no neighbors before. An empty word stands for the start or end."""
    return set(pairwise(["", *title.text.split(), ""])) - set(pairwise(["", *before.text.split(), ""]))


def assert_faithful(row, before, limit):
    title = fit_to_length(row, before, limit, LEXICON)
    words = title.text.split()
    assert (title.status == "too_long") == (len(words) > limit)
    assert title.confidence <= before.confidence
    if len(before.text.split()) <= limit:
        assert title == before
    if before.status == "ok":
        assert check(title.text, [row], LEXICON) == []
    # Only an article, a unit's plural and the word "pack" may be new.
    added = Counter(words) - Counter(before.text.split())
    singulars = set(before.text.split())
    for word in added.keys() - {"a", "an", "pack"}:
        assert not singulars.isdisjoint((word.removesuffix("s"), word.removesuffix("es"))), title.text
    for first, second in new_pairs(title, before):
        assert first not in ("and", "or", "for", "with", "by", "to", "no", "non", "without"), title.text
        assert second not in ("and", "or", "free"), title.text
        assert (first, second) not in (("of", ""), ("", "of"), ("of", "of"), ("a", "of")), title.text
    return title


def test_the_bundled_labels_stay_faithful_at_any_limit():
    rng = random.Random(1)
    fits = []
    for row in sample_rows():
        label = Title(row["voice_title"], 0.9)
        if check(label.text, [row], LEXICON):
            continue
        shortest = assert_faithful(row, label, 1)
        limit = rng.randint(3, 12)
        title = assert_faithful(row, label, limit)
        assert title.status == "ok" or title.text == shortest.text
        assert says(shortest, row["brand"].lower()) == says(label, row["brand"].lower())
        fits.append(assert_faithful(row, label, 8).status == "ok")
    assert len(fits) > 200
    assert sum(fits) > 0.7 * len(fits)


def test_messy_titles_stay_faithful_at_any_limit():
    rng = random.Random(2)
    rows = [{"title": messy_title(rng), "brand": rng.choice(("", "", "Acme", "12", "A"))} for _ in range(400)]
    for gathered in RULES.gather(rows):
        if not gathered.reason:
            assert_faithful(gathered.item, served(gathered.item), rng.randint(1, 8))


def test_any_word_can_be_kept():
    rng = random.Random(3)
    for row in sample_rows():
        label = Title(row["voice_title"], 0.9)
        word = rng.choice([word for word in label.text.split() if word not in ("a", "an")])
        title = fit_to_length(row, label, rng.randint(1, 8), LEXICON, [word])
        assert word.removesuffix("s") in title.text, title.text


def test_a_model_named_in_words_is_not_parted_from_its_ending():
    row = {"title": "Ferrum Torvalux Pro Brushless Cordless Hammer Drill with Case", "brand": "Ferrum"}
    titles = at_every_limit(row)
    assert any(says(title, "torvalux pro") for title in titles[:6])
    assert [title.text for title in titles if says(title, "torvalux") != says(title, "pro")] == []
