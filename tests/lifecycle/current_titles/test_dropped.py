"""Which words of a source are marked as left out."""

import random

import pytest

from shelftalk.lifecycle.current_titles.dropped import Comparison
from shelftalk.text.clean import one_line
from shelftalk.text.scanner import Scanner
from tests.helpers import messy_title


def pieces(source, title, lexicon):
    return Comparison(title, Scanner(lexicon), lexicon).pieces(source)


@pytest.mark.parametrize(
    ("source", "title", "dropped"),
    [
        ("Acme Pizza Sauce, 14oz Jars", "a 14 ounce jar of acme pizza sauce", []),
        ("Acme Rich & Creamy Sauce, 1.50 lbs", "1.5 pounds of acme sauce", ["Rich & Creamy"]),
        ('Ferrum 20V Drill w/ 1/2" Chuck', "a ferrum 20 volt drill with half inch chuck", []),
        ('Ferrum 20V Drill w/ 1/2" Chuck', "a ferrum drill", ["20V", '1/2" Chuck']),
        ("Nimbo Water 12 oz, 8 ct", "a 12 pack of 8 ounce nimbo water", ["12 oz"]),
        ("Nimbo Water 5 L", "1.5 liters of nimbo water", ["5 L"]),
        ("Oat Bars 6 ct", "a box of 6 oat bars", []),
        ("Stud 2 x 4 in.", "a 2 by 4 inch stud", []),
        ("Tío Tea Bags XL", "tio extra large teabags", []),
        ("NEW!! Sony KD 55XF TV free shipping", "Sony KD-55XF TV", ["NEW", "free shipping"]),
        ("Sony KD-55XF8096", "Sony KD-55XF9005", ["55XF8096"]),
        ("Sony RX1 24 3 MP for $634.95", "Sony RX1 24.3 MP", ["$634.95"]),
        ("Mug with Red Inside-Unique Gift", "a mug with red inside", ["Unique Gift"]),
        ("Table 120/180 cm", "a 120 to 180 centimeter table", []),
        ("Acme Chips - Case of 6/4 oz", "a 6 pack of 4 ounce acme chips", []),
        ("Acme Chips - Case of 6/4 oz", "4 ounces of acme chips", ["Case of 6/"]),
    ],
)
def test_a_word_that_is_said_in_another_way_is_not_left_out(lexicon, source, title, dropped):
    assert [piece.text for piece in pieces(source, title, lexicon) if piece.dropped] == dropped


def test_the_pieces_are_the_whole_source(lexicon):
    rng = random.Random(0)
    for _ in range(200):
        source = messy_title(rng)
        assert "".join(piece.text for piece in pieces(source, messy_title(rng), lexicon)) == one_line(source)
