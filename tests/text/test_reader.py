import random
import re
import time
from timeit import timeit

import pytest

from shelftalk.common.errors import InputError
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.text.amounts import Role
from shelftalk.text.clean import plain
from shelftalk.text.grammar import article, plural
from shelftalk.text.lexicon import load_lexicon
from shelftalk.text.reader import Reader
from shelftalk.text.scanner import Scanner
from shelftalk.text.spans import Kind
from tests.helpers import messy_title


def spoken(reader, title, **fields):
    return " ".join(t.text for t in reader.read({"title": title, **fields}).tokens if t.kind != Kind.BREAK)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("14oz", "14 ounce"),
        (".5 fl. oz.", "0.5 fluid ounce"),
        ("12 FLOZ", "12 fluid ounce"),
        ("16.0 Ounces", "16 ounce"),
        ("12Z", "12 ounce"),
        ("1 dry pint", "1 pint"),
        ("\x1b[32mTea\x1b[0m", "tea"),
        ("100 g", "100 gram"),
        ("1,000 g", "1000 gram"),
        ("1 000 g", "1000 gram"),
        ("1.000 g", "1.000 gram"),
        ("1,5 l", "1.5 liter"),
        ("12 Oz.12 Count", "12 ounce 12 count"),
        ("1/2 gal", "half gallon"),
        ("1½ gal", "1 and a half gallon"),
        ('3/4"', "three quarter inch"),
        ("4-7/8 in.", "4 and seven eighths inch"),
        ("1 lb 2 oz", "1 pound 2 ounce"),
        ("3-5ct", "3 to 5 count"),
        ("2.4 - 5.0 lb", "2.4 to 5 pound"),
        ("8 x 330ml", "8 pack 330 milliliter"),
        ("500ml x 6", "500 milliliter 6 pack"),
        ("2-12oz Cans", "2 pack 12 ounce cans"),
        ("Case of 3/4 oz", "case of 3 4 ounce"),
        ("2x4x8", "2 by 4 by 8"),
        ("34W x 32L", "34 by 32"),
        ("2-in-1", "2 in 1"),
        ("B12 500 mcg", "b12 500 microgram"),
        ("5G Phone 5g", "5g phone 5 gram"),
        ("5W-30", "5w-30"),
        ("599-579-12", "599-579-12"),
        ('"Big 5" Snack', "big 5 snack"),
        ("2 V-Neck", "2 v-neck"),
        ("#2 w/ 85% Lean + More", "number 2 with 85 percent lean plus more"),
        ("Chips $3.99", "chips"),
        ("Coffee16oz", "coffee 16 ounce"),
        ("Tía’s <b>Jalapeño</b> &amp;amp; Lime&#8482;", "tía's jalapeño and lime"),
        ("Pears - price per lb", "pears sold by the pound"),
    ],
)
def test_written_forms_are_spoken(reader, written, said):
    assert spoken(reader, written) == said


@pytest.mark.parametrize(
    ("title", "roles"),
    [
        ("Bars, 15g Protein, 2 oz, 12 ct (Pack of 3)", [Role.CLAIM, Role.SIZE, Role.COUNT, Role.PACK]),
        ("Sunscreen SPF 50, 20 Tea Bags", [Role.BARE, Role.COUNT]),
        ("Diapers Size 4 (22-37 lb)", [Role.BARE, Role.MEASURE]),
        ("Syrup 10 mg/5 ml, 4 oz", [Role.MEASURE, Role.MEASURE, Role.SIZE]),
        ("Paper 4 x 6 in", [Role.MEASURE, Role.MEASURE]),
    ],
)
def test_numbers_get_their_roles(reader, title, roles):
    assert [amount.role for amount in reader.read({"title": title}).amounts] == roles


def test_a_brand_is_never_an_amount(reader):
    assert spoken(reader, "7 Oz Valley Soap 3oz", brand="7 Oz Valley") == "7 oz valley soap 3 ounce"


def test_a_brand_is_found_in_another_spelling_and_added_where_missing(reader):
    assert spoken(reader, "ELODIE AND CO Coat", brand="Élodie & Co") == "élodie and co coat"
    assert spoken(reader, "Coat", brand="M&M's") == "m and m's coat"
    assert spoken(reader, "Coat", brand="N/A") == "coat"


def test_the_fact_check_does_not_scan_a_title_that_a_system_has_read(lexicon, monkeypatch):
    reader = Reader(lexicon)
    given = reader.read({"title": "Nimbo Green Tea, 20 ct"})
    reader.read_spoken("a 30 count pack of nimbo green tea", given)
    monkeypatch.delattr(Scanner, "spans")
    assert "invents the number 30" in faults("a 30 count pack of nimbo green tea", given, reader)


def test_plain_drops_scripts_and_keeps_list_items_apart():
    assert plain("<ul><li>Raw</li><li>Pure <2 g</li></ul><script>x()</script>\x1b") == "Raw\nPure <2 g"


@pytest.mark.parametrize(
    "phrase", ["8 ounce", "11 ounce", "18 count", "800", "11000", "organic", "hp", "m and s", "hour"]
)
def test_vowel_sounds_take_an(phrase):
    assert article(phrase) == "an"


@pytest.mark.parametrize("phrase", ["1 pound", "110 count", "180", "1100 gram", "usb", "unicorn", "one", "mr", "half"])
def test_other_sounds_take_a(phrase):
    assert article(phrase) == "a"


def test_plurals():
    nouns = ["box", "loaf", "gummy", "tray", "square foot", "bars", "glass", "kid's"]
    assert list(map(plural, nouns)) == [
        "boxes",
        "loaves",
        "gummies",
        "trays",
        "square feet",
        "bars",
        "glasses",
        "kid's",
    ]


def test_a_user_can_add_units_and_spellings(tmp_path):
    (tmp_path / "words.yaml").write_text("units:\n  bushel: {kind: size, written: [bu]}\n  ounce: {written: [onc]}\n")
    reader = Reader(load_lexicon(tmp_path / "words.yaml"))
    assert spoken(reader, "Corn 2bu, 3 onc, 4oz") == "corn 2 bushel 3 ounce 4 ounce"


@pytest.mark.parametrize(("text", "cause"), [("unit: {}", "nearest is 'units'"), ("not_amounts: ['(']", "regular")])
def test_a_bad_word_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "words.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_lexicon(tmp_path / "words.yaml")


def test_every_spelling_of_every_unit_keeps_its_number(reader, lexicon):
    rng = random.Random(0)
    for name, unit in lexicon.units.items():
        for form in [name, *unit.written]:
            value = rng.randint(6, 99_999) / rng.choice((1, 10, 100))
            written = rng.choice((form, form.upper())) if form.isascii() else form
            [amount] = reader.read({"title": f"Soap, {value:,}{rng.choice(('', ' '))}{written}"}).amounts
            assert (float(amount.number), amount.unit) == (value, name)


def test_any_text_is_read_into_words_that_can_be_said(reader):
    rng = random.Random(1)
    for _ in range(3_000):
        title = messy_title(rng)
        assert not re.search(r'[,()/&%#"<>®™$+]', spoken(reader, title)), title


@pytest.mark.parametrize("unit", ["1", "1 ", "1-", "1.", "1x", '"a', "a.", "<a", " ", "1/"])
def test_the_longest_title_is_read_quickly(reader, unit):
    # timeit pauses the garbage collector, which can take seconds in a process that has run many tests.
    assert timeit(lambda: reader.read({"title": (unit * 1_000)[:1_000]}), timer=time.thread_time, number=1) < 1
