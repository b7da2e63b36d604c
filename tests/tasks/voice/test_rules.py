import random
import re
import unicodedata
from pathlib import Path
from statistics import fmean

import pytest

import shelftalk
from shelftalk.data.bundled import bundled_products
from shelftalk.tasks.voice.metrics.lost_facts import lost_facts
from tests.helpers import messy_title, read_csv

SPOKEN_UNITS = {"oz": "ounce", "fl oz": "fluid ounce", "lb": "pound", "kg": "kilogram", "ml": "milliliter"}
LINKING_WORDS = {"a", "an", "the", "and", "of", "size"}
# For each word that a messy title may gain, the written signs that allow it.
SIGNS = {
    "half": r"1[/\u2044]2|\.5",
    "percent": "%",
    "plus": r"\+",
    "to": "[-/]",
    "by": "x|per",
    "with": "w/",
    "number": "#|no",
    "count": r"\d|half|ct",
    "pack": r"\d|half|pk",
    "package": "pk",
    "fluid": "fl",
    "ounce": "oz",
    "pound": "lb|#",
    "gram": "g",
    "liter": "l",
    "meter": "m",
    "watt": "w",
    "inch": 'in|"',
    "foot": "'",
    "extra": "x",
    "large": "l",
    "sold": "each|per",
    "individually": "each",
}


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    return shelftalk.load("voice", "rules", workspace=tmp_path_factory.mktemp("empty"))


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ("Great Value Pizza Sauce, 14 oz|Great Value|jar", "a 14 ounce jar of great value pizza sauce"),
        ("Tropicana Orange Juice 52 fl oz", "52 fluid ounces of tropicana orange juice"),
        ("Whole Milk, 1 gal", "1 gallon of whole milk"),
        ("Mill No. 9 Rye Flour, 2 lb|Mill No. 9", "2 pounds of mill number 9 rye flour"),
        ("Outshine Frozen Fruit Bars, Grape, 6 ct|Outshine|box", "a box of 6 outshine grape frozen fruit bars"),
        ("Lipton Green Tea 20ct||box", "a 20 count box of lipton green tea"),
        ("Diet Coke - 12pk/12 fl oz Cans", "a 12 pack of 12 fluid ounce cans of diet coke"),
        ("(4 pack) Chobani Plain Greek Yogurt 5.3oz", "a 4 pack of 5.3 ounce chobani plain greek yogurt"),
        ("Nature Valley Granola Bars - 7.4oz/6ct||box", "a 7.4 ounce box of 6 nature valley granola bars"),
        ("Hefty Trash Bags, 13 gal|Hefty|box|80 ct", "a box of 80 hefty 13 gallon trash bags"),
        ("Yellow Mustard|Heinz|bottle", "a bottle of heinz yellow mustard"),
        ("Heinz Yellow Mustard", "heinz yellow mustard"),
        ("Canary Melon, each", "canary melons sold individually"),
        ("DEWALT 20V Cordless Drill", "a dewalt 20 volt cordless drill"),
        ("Daily Moisturizer, Medium to Tan|Olay", "an olay medium to tan daily moisturizer"),
        ("Acme Corn, No Salt Added, Packaging May Vary, 15 oz|Acme", "15 ounces of acme no salt added corn"),
        ("Oats - 8oz - Good &#38; Co&#8482;", "8 ounces of good and co oats"),
        ("Acme Drink Mix, 0.4 oz, 6 Packets", "a 0.4 ounce 6 count pack of acme drink mix packets"),
        ("Acme Classic, Kosher Penne Pasta, 16 oz|Acme", "16 ounces of acme classic kosher penne pasta"),
        ("Acme 3g Sugar Cottage Cheese - 5oz", "5 ounces of acme cottage cheese"),
        ("Acme Cola - 12 fl oz Cans", "a 12 fluid ounce can of acme cola"),
        ("Acme Zinc Tablets, 50 mg per Serving, 60 ct|Acme", "a pack of 60 acme 50 milligram zinc tablets"),
        ("9 Hills Tablets 90 ct|9 Hills|bottle", "a 90 count bottle of 9 hills tablets"),
        ("Hearthly 6 Qt Slow Cooker", "a hearthly 6 quart slow cooker"),
        ("Marlow Women's Wireless Bra 36G", "a marlow women's wireless bra 36g"),
        ("Norrby Apple Puree 120 g (4 x 30 g)", "a 4 pack of 30 gram norrby apple puree"),
        ("Lumora Niacinamide Serum 2,5% 30 ml|Lumora", "30 milliliters of lumora niacinamide serum 2.5 percent"),
        ("Aquilo Furnace Filter - 16 in x 25 in x 1 in|Aquilo", "an aquilo 16 by 25 by 1 inch furnace filter"),
        ("Whirla Salad Spinner 6.2 qt|Whirla", "a whirla 6.2 quart salad spinner"),
        ("Ridgeway 5W-30 Motor Oil 5 Qt", "5 quarts of ridgeway 5w-30 motor oil"),
        ("Marlow Baby Romper 6M", "a marlow baby romper 6m"),
        ("Aurel 18G Nose Ring", "an aurel 18g nose ring"),
        ("Marlow £25 eGift Card", "a marlow 25 british pound egift card"),
        ("Petto Flea Collar Cats over 4kg", "a petto flea collar cats over 4 kilogram"),
        ("Zorb Whatsit Quart", "1 quart of zorb whatsit"),
        ("Zorb 40 lb Whatsit", "a zorb 40 pound whatsit"),
        ("Stridex Air Zoom 1 - Black", "a stridex air zoom 1 black"),
        ("Ringlet Cake Pan, 10 Cup|Ringlet", "a ringlet 10 cup cake pan"),
        ("Loomhaus Bath Towel, Teal (4-Pack)|Loomhaus", "a pack of 4 loomhaus teal bath towels"),
        ("Marlow Sweatpants|Marlow, Marlow||One Size", "a pair of marlow sweatpants"),
    ],
)
def test_the_shapes_of_the_style_guide(rules, fields, said):
    [output] = rules.predict([dict(zip(("title", "brand", "container", "size"), fields.split("|"), strict=False))])
    assert (output["voice_title"], output["status"]) == (said, "ok")


def broken_demands(rules, row):
    title = f" {rules.predict([row])[0]['voice_title']} ".replace("-", " ")
    lacking = [phrase for phrase in row["must"].split(";") if f" {phrase.replace('-', ' ')} " not in title]
    return lacking + [phrase for phrase in row["must_not"].split(";") if phrase and f" {phrase} " in title]


@pytest.mark.parametrize("row", read_csv(Path(__file__).with_name("facts.csv")), ids=lambda row: row["id"])
def test_hard_cases(rules, row):
    assert broken_demands(rules, row) == []


def test_hard_cases_of_other_goods(rules):
    rows = read_csv(Path(__file__).with_name("general_facts.csv"))
    # These two ask for a word order that `rules` does not guess.
    assert [row["id"] for row in rows if broken_demands(rules, row)] == ["k22", "k32"]


def test_its_confidence_is_near_the_share_of_titles_that_lose_nothing(rules):
    sample = bundled_products(set(), 2_000).train
    outputs = rules.predict(sample)
    kept = [
        not lost_facts(out["voice_title"], row["voice_title"], row) for out, row in zip(outputs, sample, strict=True)
    ]
    ranked = sorted(zip([output["confidence"] for output in outputs], kept, strict=True), key=lambda pair: pair[0])
    unsure, sure = ranked[:400], ranked[-400:]
    assert fmean(kept) == pytest.approx(fmean(confidence for confidence, _ in ranked), abs=0.06)
    assert fmean(right for _, right in sure) > fmean(right for _, right in unsure) + 0.1


def test_a_long_title_gives_up_its_list_of_uses_before_its_color(rules):
    uses = "for Camping Fishing Hiking Boating Travel Picnics Festivals Gardens Garages Kitchens Offices Schools Dorms"
    [output] = rules.predict(
        [{"title": f"Acme Folding Wash Basin Lightweight Portable with Two Steel Handles {uses} Teal"}]
    )
    assert output["voice_title"].endswith(" teal")
    assert len(output["voice_title"].split()) <= 22


def test_a_title_that_is_not_english_says_so_and_gets_no_english_words(rules):
    [output] = rules.predict([{"title": "Edelstahl Trinkflasche für Kinder, 750 ml"}])
    assert (output["voice_title"], output["status"]) == ("edelstahl trinkflasche für kinder 750 ml", "fallback")
    assert "not English" in output["reason"]


def test_a_long_title_keeps_its_facts_within_22_words(rules):
    [output] = rules.predict([{"title": "Acme " + "Lovely Crisp " * 60 + "Crackers Gluten Free, 9 oz, 3 Pack"}])
    assert output["voice_title"].startswith("a 3 pack of 9 ounce acme")
    assert "gluten free" in output["voice_title"]
    assert len(output["voice_title"].split()) <= 22


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ({"title": "  "}, "empty title"),
        ({"title": None}, "empty title"),
        ({"title": "<p></p>"}, "no words"),
        ({"title": "a" * 10_000}, "too long"),
        ({"title": "Tea", "brand": "a" * 10_000}, "brand too long"),
        ({"title": "Зелёный чай 100 g"}, "Latin"),
        ({"title": "Tea", "id": 7}, "duplicate id"),
    ],
)
def test_an_unusable_item_gets_a_row_with_a_reason(rules, item, reason):
    first, bad, last = rules.predict([{"id": "7", "title": "Rice"}, item, {"title": "Rice", "brand": float("nan")}])
    assert (first["voice_title"], bad["voice_title"], last["voice_title"]) == ("rice", "", "rice")
    assert bad["status"] == "rejected"
    assert reason in bad["reason"]


def made_of_known_parts(rng):
    """An item, and the phrases that its title must say. No code of the product has a say in them."""
    brand = rng.choice(["Acme", "Nimbo Farms", "Zorb"])
    claim = rng.choice(["Organic", "Gluten Free", "Unsweetened", "No Salt Added"])
    food = rng.choice(["Peanut Butter", "Tomato Soup", "Almond Milk", "Rice"])
    number = rng.choice(["5", "12", "16.9", "0.75", "250"])
    unit = rng.choice(list(SPOKEN_UNITS))
    size = number + rng.choice(["", " "]) + unit
    count = rng.choice(["", "3", "24"])
    pack = rng.choice(["{} Pack", "{}pk", "(Pack of {})"]).format(count) if count else ""
    parts = rng.choice(
        [
            [f"{brand} {claim} {food}", size, pack],
            [f"{brand} {food}", claim, size, pack],
            [f"{claim} {food}", size, pack, brand],
        ]
    )
    title = rng.choice([", ", " - "]).join(filter(None, parts))
    phrases = [brand, claim, food, f"{number} {SPOKEN_UNITS[unit]}", *([f"{count} pack"] if count else [])]
    return {"title": title, "brand": brand}, [phrase.lower() for phrase in phrases]


def test_a_title_says_each_known_part_of_its_input_once_and_nothing_else(rules):
    rng = random.Random(0)
    items, wanted = zip(*(made_of_known_parts(rng) for _ in range(500)), strict=True)
    for phrases, output in zip(wanted, rules.predict(items), strict=True):
        rest = output["voice_title"]
        for phrase in phrases:
            rest, times = re.subn(rf"(?<!\S){re.escape(phrase)}s?(?!\S)", "", rest)
            assert times == 1, (phrase, output)
        assert set(rest.split()) <= {"a", "an", "of"}, output
        assert output["status"] == "ok", output


def invented(title, item):
    """The title's words and digits that nothing in the item accounts for, by plain search."""
    written = " ".join(item.get(column, "") for column in ("title", "brand", "container", "size"))
    written = unicodedata.normalize("NFKC", re.sub("<b>|[™®\u200b]", "", written)).lower()
    words = set(re.findall("[a-z]+", title)) - LINKING_WORDS
    allowed = {word for word, signs in SIGNS.items() if re.search(signs, written)}
    known = " ".join([written, written.replace(",", ""), *allowed])
    numbers = set(re.findall("[0-9]+", title)) - {"0", "1"}  # ".5" is said "0.5", and "Quart" is "1 quart"
    return [each for each in words | numbers if each.removesuffix("s") not in known]


def test_any_input_gets_one_row_and_a_title_that_invents_nothing(rules):
    rng = random.Random(2)
    items = [
        {"id": str(at), "title": messy_title(rng)}
        | {field: messy_title(rng)[:12] for field in ("brand", "container", "size") if rng.random() < 0.2}
        for at in range(3_000)
    ]
    outputs = rules.predict(items)
    for item, output in zip(items, outputs, strict=True):
        assert output["id"] == item["id"]
        assert bool(output["voice_title"]) == (output["status"] != "rejected"), item
        assert bool(output["reason"]) == (output["status"] != "ok"), item
        if "not English" not in output["reason"]:  # whose signs stay as they are written
            assert not re.search(r"[,()/&%<>]|  ", output["voice_title"]), item
        assert invented(output["voice_title"], item) == [], (item, output)
    assert sum(output["status"] == "ok" for output in outputs) > len(items) / 2
