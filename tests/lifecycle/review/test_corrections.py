"""Which corrections are pinned and which wait, and pinning by hand. All ratings here are made up."""

import json
import random
import re
from pathlib import Path

import pytest

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.core.question import Answer
from shelftalk.lifecycle.loading.references import load_pins
from shelftalk.lifecycle.review.correction_check import clean_title, correction_faults
from shelftalk.lifecycle.review.corrections import close_round, unpin, with_pins
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.lifecycle.review.tables import Pin
from shelftalk.lifecycle.review.waiting import waiting_corrections
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.lifecycle.review.helpers import catalog_row, plant, store_round

CATALOG = """id,title
ric,Acme Rice 2lb
ric,Acme Rice 2lb
two,Acme Tea
two,Acme Salt
bad,<b></b>
"""
LISTINGS = [
    {"id": "1", "product_id": "p", "title": "Ferrum FD-200 Cordl Drill &amp; Bits", "attributes": '{"color": "blue"}'},
    {"id": "2", "product_id": "p", "title": "ferrum fd200 <b>hammer</b>drill", "attributes": ""},
]


@pytest.fixture(autouse=True)
def in_the_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFTALK_WORKSPACE", str(tmp_path))
    Path("catalog.csv").write_text(CATALOG)


def rated_round(folder, corrections, raters=1):
    """`corrections` has, for each title, one for each rater. A product's id is the start of its second word."""
    products = [[catalog_row(title[5:8].lower(), title)] for title in corrections]
    reviews = store_round(folder, products, {"challenger": lambda row: row["title"]}, raters=raters)
    with reviews.transaction() as session:
        for item in open_round(session, "voice").items:
            for rater, correction in zip(("ann", "bo", "cy"), corrections[item.title], strict=False):
                rate(item, rater, Answer(3, (), correction))
    return reviews


def close(reviews, lexicon, outcome="refused"):
    with reviews.transaction() as session:
        return close_round(session, open_round(session, "voice"), outcome, VOICE, lexicon)


def state(reviews):
    """The titles that are pinned, and those that wait."""
    with reviews.transaction() as session:
        waiting = [correction["title"] for correction in waiting_corrections(session, VOICE)]
    return list(load_pins(VOICE, Workspace.at()).values()), waiting


def pin(title, *flags, key="ric"):
    return main(["pin", "voice", "catalog.csv", key, title, "--by", "Di", *flags])


def test_only_an_agreed_and_faithful_correction_is_pinned(tmp_path, lexicon):
    corrections = {
        "Acme Rice 2lb": ["2 pounds of <b>acme</b> rice", "2 Pounds of Acme  Rice", ""],
        "Acme Tea 4 oz": ["4 ounces of acme tea", "4 ounce acme tea"],
        "Acme Oats 3lb": ["5 pounds of acme oats"] * 2,
        "Acme Salt 1lb": [""],
    }
    reviews = rated_round(tmp_path, corrections)
    assert state(reviews) == ([], [])
    rice, tea, oats = close(reviews, lexicon)
    pins = load_pins(VOICE, Workspace.at())
    with reviews.transaction() as session:
        waiting = waiting_corrections(session, VOICE)
        assert [(row["id"], row["title"]) for row in session.query(Pin).one().rows] == [("ric", "Acme Rice 2lb")]
    assert list(pins.values()) == rice.titles == ["2 pounds of acme rice"]
    assert (len(tea.titles), tea.why_not) == (2, "the raters disagree")
    assert "5" in oats.why_not
    assert json.loads(json.dumps(waiting))[2] == {
        "id": "oat",
        "title": "5 pounds of acme oats",
        "shown": "Acme Oats 3lb",
        "by": ["ann", "bo"],
        "round": 1,
        "why": oats.why_not,
    }

    items = [{"title": "Acme Rice 2lb", "voice_title": "old"}, {"title": "Acme Rice 2lb", "size": "3lb"}]
    items = list(with_pins(VOICE, items, pins, pinned := set()))
    assert len(pinned) == 1
    assert [item.get("voice_title") for item in items] == ["2 pounds of acme rice", None]
    with reviews.transaction() as session:
        with pytest.raises(InputError, match="no voice title is pinned"):
            unpin(session, VOICE, "sal")
        assert unpin(session, VOICE, "ric") == (rice.titles, [])
        assert unpin(session, VOICE, "tea") == ([], tea.titles)
    assert state(reviews) == ([], oats.titles)


@pytest.mark.parametrize(
    ("outcome", "raters", "pins"),
    [("promoted", 1, True), ("overridden", 1, True), ("overridden", 2, False), ("outdated", 1, False)],
)
def test_only_a_completed_round_pins(tmp_path, lexicon, outcome, raters, pins):
    reviews = rated_round(tmp_path, {"Acme Rice": ["the acme rice"]}, raters)
    [correction] = close(reviews, lexicon, outcome)
    assert state(reviews) == ((["the acme rice"], []) if pins else ([], ["the acme rice"]))
    assert bool(correction.why_not) != pins


def test_neither_a_planted_title_nor_a_careless_rater_pins(tmp_path, lexicon):
    reviews = rated_round(tmp_path, {"Acme Rice": ["the acme rice", "an acme rice"], "Acme Tea": ["", "the acme tea"]})
    plant(reviews, ["6 acme rice", "6 acme tea"])
    with reviews.transaction() as session:
        for item in open_round(session, "voice").items:
            if item.planted:
                rate(item, "ann", Answer(2, (), item.title[2:]))
                rate(item, "bo", Answer(5))
    assert [each.why_not for each in close(reviews, lexicon)] == ["", "its rater is not counted"]
    assert state(reviews) == (["the acme rice"], ["the acme tea"])


@pytest.mark.parametrize(
    ("source", "correction", "invented"),
    [
        ("Acme Antibiotic Oint 1 oz", "1 ounce of acme antibiotic ointment", None),
        ("Acme Chkn Soup", "acme chicken soup", None),
        ("Acme Antibac Deod", "acme antibacterial deodorant", None),
        ("Acme Antibiotic Oint", "acme antibiotic oint ointment", "word 'ointment'"),
        ("Acme Oint", "acme ointment5", "word 'ointment5'"),
        ("Acme Cond", "acme conditioner condiment", "word 'condiment'"),
        ("Acme Pea Soup", "acme pear soup", "word 'pear'"),
        ("Acme Vgn Soup", "acme vegan soup", "word 'vegan'"),
        ("Ameri Soup", "american soup", "word 'american'"),
        ("Acme Phone", "acme phone plus", "word 'plus'"),
        ("Acme Soup", "acme soup 😍", "symbol '😍'"),
    ],
)
def test_a_correction_may_spell_out_a_word_but_add_none(lexicon, source, correction, invented):
    rows = [catalog_row(1, source)]
    assert correction_faults(VOICE, correction, rows, lexicon) == ([f"invents the {invented}"] if invented else [])


def test_a_models_title_may_not_spell_out_a_word(lexicon):
    assert VOICE.fact_check("acme ointment", [catalog_row(1, "Acme Oint")], lexicon)


@pytest.mark.parametrize(
    ("correction", "invented"),
    [
        ("Ferrum FD200 Cordless Hammer-Drill with Bit, Blue", []),
        ("Ferrum FD200 Waterproof Drill", ["Waterproof"]),
        ("Ferrum FD200 Plus Drill-Driver", ["Plus", "Drill-Driver"]),
    ],
)
def test_a_product_titles_words_must_be_in_its_listings(lexicon, correction, invented):
    faults = correction_faults(PRODUCT, correction, LISTINGS, lexicon)
    assert faults == [f"states '{word}', which no listing has" for word in invented]


def test_a_clean_title_has_no_markup_or_control_characters():
    rng = random.Random(0)
    pieces = ["<", ">", "b", "/", "<b>", "&lt;", "&amp;", "amp;", "lt;", "＜", "\x1b[2J", "\0", "\n", "\u202e", "&#27;"]
    for _ in range(500):
        title = clean_title("".join(rng.choices(pieces, k=10)))
        assert title.isprintable()
        assert not re.search("<[a-z/]|&lt;|&amp;", title)


def test_a_pin_by_hand_is_served_at_once_with_nothing_trained(tmp_path, capsys):
    assert pin("2 pounds of acme wild rice") == 2
    assert "invents the word 'wild'" in capsys.readouterr().err
    assert not (tmp_path / "reviews.db").exists()
    assert pin("2 pounds of acme <i>wild</i> rice\x1b[31m", "--force", "the bag says so") == 0
    [row] = shelftalk.load("voice", "rules").predict([{"title": "Acme Rice 2lb"}])
    assert (row["voice_title"], row["status"]) == ("2 pounds of acme wild rice", "pinned")
    with Reviews(Workspace.at(tmp_path)).transaction() as session:
        stored = session.query(Pin).one()
    assert (stored.by, stored.reason, stored.at is not None) == ("Di", "the bag says so", True)


def test_a_product_title_is_pinned_for_all_its_listings():
    Path("listings.jsonl").write_text("\n".join(map(json.dumps, LISTINGS)))
    assert main(["pin", "product", "listings.jsonl", "p", "Ferrum FD-200 Drill", "--by", "Di"]) == 0
    [row] = shelftalk.load("product", "most-frequent").predict(LISTINGS)
    assert (row["product_title"], row["status"]) == ("Ferrum FD-200 Drill", "pinned")


@pytest.mark.parametrize(
    ("task", "key", "title", "by", "cause"),
    [
        ("quality", "ric", "rice", "Di", "write no titles"),
        ("voice", "nut", "rice", "Di", "no product with the id 'nut'"),
        ("voice", "two", "tea", "Di", "2 different products"),
        ("voice", "bad", "tea", "Di", "no words in the title"),
        ("voice", "ric", "<br> ", "Di", "is empty"),
        ("voice", "ric", "rice " * 201, "Di", "the limit is 1,000"),
        ("voice", "ric", "rice", " ", "cannot be empty"),
    ],
)
def test_what_even_force_does_not_pin(tmp_path, capsys, task, key, title, by, cause):
    assert main(["pin", task, "catalog.csv", key, title, "--by", by, "--force", "sure"]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "reviews.db").exists()


def test_a_pin_by_hand_ends_the_wait_and_no_round_replaces_it(tmp_path, lexicon):
    reviews = rated_round(tmp_path, {"Acme Rice 2lb": ["2 pounds of acme wild rice"]})
    close(reviews, lexicon)
    assert pin("2 pounds of acme rice") == 0
    assert state(reviews) == (["2 pounds of acme rice"], [])
    [correction] = close(rated_round(tmp_path, {"Acme Rice 2lb": ["2 pound acme rice"]}), lexicon)
    assert correction.why_not == "Di has pinned another title by hand"
    assert state(reviews) == (["2 pounds of acme rice"], ["2 pound acme rice"])
    assert main(["review", "unpin", "voice", "ric"]) == 0
    assert state(reviews) == ([], [])
