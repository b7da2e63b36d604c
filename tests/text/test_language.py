import subprocess
import sys

import pytest
import wordfreq

from shelftalk.text.language import LANGUAGES, foreign_language
from shelftalk.text.word_frequencies import frequencies


@pytest.mark.parametrize(
    ("title", "language"),
    [
        ("Zahnbürste weich 4 Stück", "German"),
        ("Edelstahl Trinkflasche 750 ml", "German"),
        ("ZAHNB&Uuml;RSTE WEICH 4 ST&Uuml;CK", "German"),
        ("Robe longue en coton pour femme", "French"),
        ("Leche entera 1 L", "Spanish"),
        ("Scarpe da corsa uomo nere", "Italian"),
        ("Ração para cães adultos 15 kg", "Portuguese"),
        ("Tandenborstel zacht 4 stuks", "Dutch"),
        ("Hundfoder med kyckling och ris", "Swedish"),
        ("Buty do biegania męskie czarne", "Polish"),
        ("Erkek spor ayakkabı siyah", "Turkish"),
        ("Sepatu lari pria hitam", "Indonesian"),
        ("Sữa tươi không đường 1 L", "Vietnamese"),
    ],
)
def test_a_foreign_title_is_named(title, language):
    assert foreign_language(title) == language


@pytest.mark.parametrize(
    "title",
    [
        "ÄPPLARÖ Chair, outdoor",
        "El Yucateco Salsa Verde",
        "Eau de Toilette for Men",
        "De Cecco Penne Rigate",
        "de cecco penne rigate",
        "L'Oréal Paris Revitalift Filler",
        "Dulce de Leche",
        "Parmigiano Reggiano 200 g",
        "Tortillas de Harina Caseras 20oz",
        "Amoxicillin Clavulanate 625 mg",
        "Xqzt Vrrlk",
        "750 ml",
        "",
    ],
)
def test_foreign_names_and_foods_stay_english(title):
    assert foreign_language(title) == ""


def test_the_brand_is_no_evidence():
    title = "Kleine Zuckerbäckerei Nürnberger Cookies"
    assert foreign_language(title) == "German"
    assert foreign_language(title, brand="Kleine Zuckerbäckerei Nürnberger") == ""


def test_the_sample_is_english(sample):
    flagged = [row["title"] for row in sample if foreign_language(row["title"], row["brand"])]
    assert len(flagged) <= len(sample) / 1_000


@pytest.mark.parametrize(("word", "language"), [("chair", "en"), ("weich", "de"), ("sữa", "vi")])
def test_the_lists_are_read_as_their_library_reads_them(word, language):
    assert frequencies(language, 3.0)[word] == pytest.approx(wordfreq.zipf_frequency(word, language), abs=0.011)


def test_every_language_has_a_list_that_ends_where_it_is_asked_to():
    assert all(3.0 <= min(frequencies(language, 3.0).values()) < 3.1 for language in LANGUAGES)


def test_an_english_title_loads_only_one_short_list():
    code = """
import sys
from shelftalk.text.language import foreign_language, frequencies
foreign_language("Nimbo Sparkling Water, Lime")
print(frequencies.cache_info().currsize, "wordfreq" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["1", "False"]
