import math

import pytest

from shelftalk.core.results import Judgement
from shelftalk.data.listings.product import Listings
from shelftalk.tasks.quality.issues import ISSUES
from shelftalk.tasks.quality.metrics import score
from shelftalk.tasks.quality.systems.audit import Audit
from shelftalk.tasks.quality.systems.explaining import explained
from tests.helpers import listings

GOOD, BAD = Judgement(True, 0.9), Judgement(False, 0.2)
UNSURE = dict.fromkeys(ISSUES, -0.5) | {"type": 0.1}


def explain(verdict, title, guesses, lexicon):
    product = Listings(listings(title, "Nimbo KX70 Kettle", "nimbo kx-70 kettle white", "Nimbo KX70 Jug Kettle"))
    return explained(verdict, {"title": title, "listings": product}, guesses, Audit(lexicon))


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Nimbo KX70 Kettle free shipping", "seller promotional"),
        ("Nimbo KX70 Kettle 4006381333931", "seller"),
        ("Nimbo KX70 Kettle 2 lb for with the", "grammar"),
        ("Refurbished Nimbo KX70 Kettle", "condition"),
        ("Nimbo KX70 Kettle sealed", "condition"),
        ("Genuine Nimbo KX70 Kettle", "seller"),
        ("Nimbo KX70 Wasserkocher mit Filter", "grammar"),
        ("Nimbo KX70 Kettle lot of 3", "bundle"),
        ("Nimbo KX70 Kettle KX-70", "repeat"),
        ("Nimbo KX70 Kettle &amp;nbsp;", "encoding"),
        ("KX70 Kettle", "brand"),
        ("Nimbo Kettle", "model"),
        ("Nimbo KX70", "type"),  # nothing shows this one, so the guess stands
    ],
)
def test_what_a_title_shows_beats_an_unsure_guess(lexicon, title, expected):
    assert " ".join(explain(BAD, title, UNSURE, lexicon).issues) == expected


def test_a_sure_network_adds_an_issue_or_clears_a_doubtful_one(lexicon):
    assert explain(BAD, "Used Nimbo KX70", UNSURE | {"type": 5}, lexicon).issues == ("condition", "type")
    assert explain(BAD, "Used Nimbo Kettle", UNSURE | {"model": -6}, lexicon).issues == ("condition",)


def test_a_broken_rule_makes_a_title_bad_but_capitals_are_only_noted(lexicon):
    assert explain(GOOD, "Nimbo KX70 Fucking Kettle", UNSURE, lexicon) == Judgement(False, 0.0, ("offensive",))
    assert explain(GOOD, "NIMBO KX70 KETTLE", UNSURE, lexicon) == Judgement(True, 0.9, ("capitals",))
    assert explain(GOOD, "Nimbo KX70 Kettle", UNSURE, lexicon) == GOOD


def test_each_issues_precision_and_recall_worked_by_hand():
    labelled = [("0", "seller"), ("0", "seller brand"), ("1", ""), ("0", ""), ("0", "brand")]
    named = ["seller promotional", "brand", "seller", "seller", "capitals"]
    rows = [{"good": good, "issues": issues} for good, issues in labelled]
    columns = score(rows, [Judgement(False, 0.0, tuple(issues.split())) for issues in named])
    counted = {name: [value for value in values if not math.isnan(value)] for name, values in columns.items()}
    assert (counted["seller_precision"], counted["seller_recall"]) == ([1, 0], [1, 0])
    assert (counted["brand_precision"], counted["brand_recall"]) == ([1], [1, 0])
    assert counted["first_issue_right"] == [1, 1]
    assert "type_recall" not in counted
