"""The Titles page, in process. All titles and ratings here are made up."""

import getpass
import random
import shutil
import threading

import pytest
from sqlalchemy import select

import shelftalk
from shelftalk.core.model import Model
from shelftalk.core.results import Title
from shelftalk.data.rows import EARLIER_SOURCE, source_digest
from shelftalk.lifecycle.current_titles.browsing import END
from shelftalk.lifecycle.review.corrections import pin_title
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.lifecycle.review.tables import Pin, WaitingCorrection, now
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import PATIENCE
from tests.lifecycle.review.helpers import catalog_row, store_round
from tests.serving.titles_site import Tab, record, titles_app

SAUCE = catalog_row("sauce", "Acme Rich Pizza Sauce, 14 oz", brand="Acme", container="jar")
DRILL = catalog_row("drill", "Ferrum Drill DCD-771C2 <i>Café</i>")
RED = catalog_row("red", "Nimbo Red Mug")
BLUE = catalog_row("blue", "Nimbo Blue Mug")
SHOP = [
    (SAUCE, Title("a 14 ounce jar of acme pizza sauce", 0.9)),
    (catalog_row("empty", "<br>"), Title("", 0.0, "rejected", "no words in the title")),
    (DRILL, Title("a ferrum drill", 0.0, "fallback", "written by rules")),
    (RED, Title("a nimbo mug", 0.3)),
    (BLUE, Title("a nimbo mug", 0.2)),
]


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path)


@pytest.fixture
def tab(workspace):
    app = titles_app(workspace)
    record(workspace, SHOP)
    return Tab(app).open()


def pins(tab):
    with tab.app.state.site.reviews.reading() as session:
        return {pin.key: pin.title for pin in session.scalars(select(Pin))}


def test_the_least_sure_come_first_with_what_they_dropped(tab):
    assert tab.ids == ["drill", "blue", "red", "sauce", "empty"]
    assert [mark.text for mark in tab.row("sauce").select("del")] == ["Rich"]
    assert "Written by rules" in tab.row("drill").text
    assert "generate.csv, written from export.csv by rules" in tab.text
    assert tab.open(status="fallback").ids == ["drill"]


def test_search(tab):
    expected = {
        "MUG nimbo": ["blue", "red"],
        "771": ["drill"],
        "dcd771c2": ["drill"],
        "cafe": ["drill"],
        "oz": ["sauce"],  # only in the source
        "ounce": ["sauce"],  # only in the title
        '"red mug"': ["red"],
        '"mug red"': [],
        "empty": ["empty"],
        "mug OR drill": [],
        "mug NOT": [],
        'mug* ^(nimbo) -"': ["blue", "red"],
        "words:mug": [],
        "%_\\'\0": [],
        "[o]": [],
    }
    for query, ids in expected.items():
        assert tab.open(q=query).ids == ids, query
        assert tab.reply.is_success
    assert tab.open(q="nimbo", status="fallback").ids == []
    assert tab.open(q="ferrum", status="fallback").ids == ["drill"]


@pytest.mark.parametrize("query", [{"q": "x" * 201}, {"task": "../x"}, {"after": "9" * 30}, {"status": "' OR 1"}])
def test_a_bad_address_is_refused(tab, query):
    assert tab.open(**query).reply.status_code == 400


@pytest.mark.parametrize("query", [{}, {"q": "tea"}, {"view": "shared"}])
def test_pages_show_every_row_once_while_rows_are_pinned(workspace, monkeypatch, query):
    monkeypatch.setattr("shelftalk.lifecycle.current_titles.browsing.ROWS_ON_A_PAGE", 4)
    numbers = random.Random(0).sample(range(10), 10)
    record(workspace, [(catalog_row(n, f"Tea {n}"), Title("tea", n / 10)) for n in numbers])
    tab = Tab(titles_app(workspace)).open(**query)
    seen = tab.ids
    while link := tab.page.select_one("[rel=next]"):
        assert tab.send("pin", tab.ids[0], title="green tea", reason="a test")["ticket"]
        seen += tab.open(link["href"]).ids
    assert seen == list("0123456789")
    assert tab.open(before=END, **query).ids == list("6789")
    assert tab.open(tab.page.select_one("[rel=prev]")["href"]).ids == list("2345" if "q" in query else "1235")


def test_the_product_with_that_very_id_comes_first(workspace):
    record(workspace, [(catalog_row(key, f"Tea {key}"), Title("tea", 0.5)) for key in (4710, 471, 9471)])
    assert Tab(titles_app(workspace)).open(q="471").ids == ["471", "4710", "9471"]


def test_a_pin_leaves_the_queue_is_found_and_is_served(tab, workspace):
    assert "Pinned by" in tab.accept("sauce")["row"]
    tab.send("pin", "red", title="a crimson nimbo mug", reason="our word for red")
    assert tab.open().ids == ["drill", "blue", "empty"]
    assert tab.open(status="pinned").ids == ["red", "sauce"]
    assert f"Pinned by {getpass.getuser()}" in tab.text
    assert "our word for red" in tab.row("red").text
    assert tab.open(q="crimson red").ids == ["red"]
    served = shelftalk.load("voice", model="rules", workspace=workspace.root).predict([SAUCE, RED, BLUE])
    assert [row["status"] for row in served] == ["pinned", "pinned", "ok"]
    assert served[1]["voice_title"] == "a crimson nimbo mug"


def test_a_title_that_fails_the_check_needs_a_reason(tab):
    for reason in ("", " \n"):
        refused = tab.send("pin", "sauce", title="a 41 ounce jar of acme pizza sauce", reason=reason)
        assert refused["needs_reason"]
        assert "41" in refused["error"]
    assert "empty" in tab.send("pin", "sauce", title="<b></b>", reason="why not")["error"]
    assert "rejected" in tab.send("pin", "empty", title="tea", reason="why not")["error"]
    assert pins(tab) == {}


def test_no_tab_overwrites_a_pin_that_it_has_not_seen(tab):
    other = Tab(tab.app).open()
    ticket = tab.accept("red")["ticket"]
    refused = other.send("pin", "red", title="a nimbo red mug")
    assert "changed meanwhile" in refused["error"]
    assert "Pinned by" in refused["row"]
    assert pins(tab) == {"red": "a nimbo mug"}

    tab.open(q="red")
    other.open(q="red").send("pin", "red", title="a nimbo red mug")
    assert "changed meanwhile" in tab.send("unpin", "red")["error"]
    assert "changed meanwhile" in tab.send("undo", "red", ticket=ticket)["error"]
    assert pins(tab) == {"red": "a nimbo red mug"}


def test_a_new_output_takes_no_pin_that_was_meant_for_the_old_one(tab, workspace):
    record(workspace, [(catalog_row("drill", "Ferrum Hammer Drill"), Title("a ferrum drill", 0.1))])
    Tab(tab.app).open()
    assert "Reload" in tab.accept("drill")["error"]
    assert pins(tab) == {}
    assert len(list((workspace.root / "current-titles/voice").iterdir())) == 2  # one copy and its index


def test_undo_brings_back_the_earlier_pin_and_the_waiting_correction(tab, tmp_path):
    reviews = store_round(tmp_path, [[RED]], {"challenger": lambda row: "a mug"})
    with reviews.transaction() as session:
        round_ = open_round(session, "voice")
        round_.closed_at = now()
        pin_title(session, VOICE, "red", [RED], "a red nimbo mug", "ann", round_id=round_.id)
        about = {"task": "voice", "source_digest": source_digest([RED], VOICE.inputs), "key": "red"}
        session.add(WaitingCorrection(**about, title="a cup", shown="a mug", raters=["bo"], why="", round_id=round_.id))
    before = tab.open(q="red").row("red")
    assert "Pinned by ann" in before.text
    assert "a cup" in before.text

    corrected = tab.send("pin", "red", title="a nimbo red mug")
    assert "a cup" not in corrected["row"]
    unpinned = tab.open(q="red").send("unpin", "red")
    assert pins(tab) == {}
    assert "no longer knows" in tab.open().send("undo", "blue", ticket=unpinned["ticket"])["error"]
    tab.send("undo", "red", ticket=unpinned["ticket"])
    tab.send("undo", "red", ticket=corrected["ticket"])
    assert tab.open(q="red").row("red") == before


def test_a_pin_under_a_rows_earlier_digest_is_shown_and_removed(workspace):
    tab = Tab(titles_app(workspace))
    with tab.app.state.site.reviews.transaction() as session:
        pin_title(session, VOICE, "red", [RED], "my mug", "ann")
    variant = catalog_row("red", "Nimbo Red Mug -- Tall") | {EARLIER_SOURCE: source_digest([RED], VOICE.inputs)}
    record(workspace, [(variant, Title("my mug", 1.0, "pinned", "a person's own title"))])
    assert tab.open().ids == []
    tab.open(status="pinned").send("unpin", "red")
    assert pins(tab) == {}
    assert "pin has been removed" in tab.open(status="unpinned").row("red").text


def test_a_shared_title_stays_until_each_product_is_dealt_with(workspace):
    copies = [(catalog_row(key, "Acme Tea"), Title("acme tea", 0.1)) for key in ("tea", "same tea")]
    caps = [(catalog_row(n, f"Grey Cap {n}"), Title(f"a {grey} cap", 0.9)) for n, grey in enumerate(["grey", "gray"])]
    green = (catalog_row("green", "Nimbo Green Mug"), Title("a nimbo mug", 0.95))
    record(workspace, [*caps, *SHOP, *copies, green])
    tab = Tab(titles_app(workspace)).open(view="shared")
    assert tab.ids == ["blue", "red", "green", "0", "1"]
    assert [group.text for group in tab.page.select(".group span")] == ["3 products share", "2 products share"]
    tab.send("pin", "blue", title="a nimbo blue mug")
    tab.accept("red")
    tab.send("pin", "0", title="a grey cap 0")
    assert tab.open(view="shared").ids == ["red", "green"]
    tab.accept("green")
    assert tab.open(view="shared").ids == []


def test_a_shortened_title_is_not_pinned_unawares(workspace):
    record(workspace, [(RED, Title("a nimbo mug", 0.2))], max_words=3)
    tab = Tab(titles_app(workspace)).open()
    assert "shortened" in tab.accept("red")["error"]
    assert "shortened" in tab.send("pin", "red", title="a nimbo mug", reason="a reason is no confirmation")["error"]
    assert pins(tab) == {}
    tab.send("pin", "red", title="a nimbo red mug", is_full="on")
    assert pins(tab) == {"red": "a nimbo red mug"}


def test_an_open_round_stays_blind(tab, tmp_path):
    stale = Tab(tab.app).open()
    with_another_id = DRILL | {"id": "7"}
    writers = {
        "champion": lambda row: "a nimbo mug" if "Mug" in row["title"] else "a tool",
        "challenger": lambda row: "x",
    }
    reviews = store_round(tmp_path, [[RED], [with_another_id]], writers, shown=1)
    for query in ({}, {"view": "shared"}, {"q": "red"}, {"q": "mug"}, {"q": "ferrum"}, {"status": "fallback"}):
        tab.open(**query)
        assert tab.ids == ([] if query else ["sauce", "empty"])
        assert tab.page.select_one("#found").text == str(len(tab.ids))
        assert "3 titles are hidden" in tab.text
    assert list(stale.accept("red")) == ["error"]
    with reviews.transaction() as session:
        open_round(session, "voice").closed_at = now()
    assert tab.open(view="shared").ids == ["blue", "red"]


def test_a_trial_does_not_take_the_place_of_refreshs_titles(tab, workspace):
    record(workspace, SHOP[:1], "refresh")
    record(workspace, SHOP[2:3])
    assert tab.open(output="generate").ids == ["drill"]
    [link] = (link for link in tab.page.select(".tabs a") if "refresh" in link.text)
    assert tab.open(link["href"]).ids == ["sauce"]


@pytest.mark.parametrize("product_id", ["7", ""])
def test_a_product_title_is_pinned_for_all_its_listings(workspace, lexicon, product_id):
    titles = ["Nimbo K7 Kettle White", "NEW nimbo k7 kettle"] if product_id else ["Nimbo K7 Kettle White"]
    listings = [{"id": f"{7 + n}", "product_id": product_id, "title": title} for n, title in enumerate(titles)]
    tab = Tab(titles_app(workspace))
    answered = Model.untrained(PRODUCT, "consensus", lexicon).answer(listings)
    record(workspace, [(each.item, title) for each, title in answered], task=PRODUCT)
    assert "White" in tab.open(q="white").send("pin", "7", title="Nimbo Kettle K7")["row"]
    assert pins(tab) == {"7": "Nimbo Kettle K7"}
    [served] = shelftalk.load("product", model="consensus", workspace=workspace.root).predict(listings)
    assert served["product_title"] == "Nimbo Kettle K7"


def test_what_is_kept_may_be_damaged_or_deleted(tab, workspace):
    folder = workspace.root / "current-titles"
    [index] = folder.rglob("*.db")
    index.write_bytes(b"no database" * 100)
    assert "Reload" in tab.accept("red")["error"]
    assert "Try again" in tab.open().text
    assert len(tab.open().ids) == len(SHOP)
    shutil.rmtree(folder)
    assert "shelftalk generate voice" in tab.open().text


def test_a_long_build_shows_its_progress_and_then_its_error(workspace, monkeypatch):
    half_done = threading.Event()
    may_end = threading.Event()

    def build(copy, path, report):
        report(0.5)
        half_done.set()
        may_end.wait()
        raise OSError("No space left on device")

    monkeypatch.setattr("shelftalk.lifecycle.current_titles.indexes.build_index", build)
    monkeypatch.setattr("shelftalk.serving.review_site.titles.page._SECONDS_TO_WAIT", 0)
    record(workspace, SHOP)
    client = Tab(titles_app(workspace)).client
    client.get("/titles")
    assert half_done.wait(PATIENCE)
    assert "50%" in client.get("/titles").text
    may_end.set()
    monkeypatch.setattr("shelftalk.serving.review_site.titles.page._SECONDS_TO_WAIT", PATIENCE)
    assert "No space left" in client.get("/titles").text


def test_only_an_engineer_gets_in(tab, workspace):
    stranger = Tab(titles_app(workspace, links_only=True)).client
    replies = [stranger.get(f"/titles{path}") for path in ("", "/row")]
    replies += [stranger.post(f"/titles/{path}", data={"task": "voice"}) for path in ("pin", "unpin", "undo")]
    assert [reply.status_code for reply in replies] == [403] * 5
