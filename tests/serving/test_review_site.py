"""The real server, over HTTP."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from shelftalk.lifecycle.review.raters import invite
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.lifecycle.review.tables import now
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.serving.review_site.app import make_app
from shelftalk.serving.review_site.site import Site
from shelftalk.serving.review_site.stray_keys import without_stray_keys
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import default_lexicon
from tests.lifecycle.review.helpers import catalog_row, plant, served, shown, store_round, stored, teas


def built_in_words(task, version):
    return default_lexicon()


def site_with(reviews, lexicon_of=built_in_words, links_only=False):
    """The raters' pages need nothing of a workspace but its reviews."""
    return Site(None, LifecycleSettings(), reviews, lexicon_of, links_only)


def visit(reviews, lexicon_of=built_in_words):
    client = TestClient(make_app(site_with(reviews, lexicon_of)), "http://127.0.0.1:8765")
    client.post("/name", data={"name": "ann"})
    return client


def codes(reviews):
    with reviews.transaction() as session:
        return {item.title: item.code for item in open_round(session, "voice").items}


def text_of(response, selector="main"):
    return " ".join(BeautifulSoup(response.text, "html.parser").select_one(selector).text.split())


def sit_down(url, name):
    client = httpx.Client(base_url=url, follow_redirects=True, trust_env=False, timeout=60)
    return client, client.post("/name", data={"name": name})


def test_ten_raters_at_once_lose_nothing(tmp_path):
    reviews = teas(tmp_path, count=10, raters=10)

    def work(number):
        client, page = sit_down(server.url, f"rater {number}")
        sent = {}
        while item := shown(page):
            score = (number + len(sent)) % 5 + 1
            sent[item[1], f"rater {number}"] = (score, "", [])
            page = client.post("/rate/voice", data={"item": item[0], "score": score}).raise_for_status()
        return sent

    with served(tmp_path) as server, ThreadPoolExecutor(10) as pool:
        sent = {key: value for each in pool.map(work, range(10)) for key, value in each.items()}
    assert len(sent) == 150
    assert stored(reviews) == sent


def test_acknowledged_ratings_survive_a_kill_and_the_rater_resumes(tmp_path):
    reviews, acknowledged = teas(tmp_path, count=40), []

    def work(name):
        client, page = seated[name]
        with suppress(httpx.TransportError):
            while item := shown(page):
                data = {"item": item[0], "score": 4}
                assert client.post("/rate/voice", data=data, follow_redirects=False).status_code == 303
                acknowledged.append((item[1], name))
                if len(acknowledged) >= 20:
                    server.kill()  # while the others are writing
                page = client.get("/rate/voice")

    with served(tmp_path) as server, ThreadPoolExecutor(3) as pool:
        # Before anyone rates, or the kill could come while a slow rater is still giving a name.
        seated = {name: sit_down(server.url, name) for name in ("ann", "bo", "cy")}
        list(pool.map(work, seated))
    kept = stored(reviews)
    assert 20 <= len(acknowledged) < 30
    assert set(acknowledged) <= set(kept)
    assert sqlite3.connect(tmp_path / "reviews.db").execute("PRAGMA integrity_check").fetchone() == ("ok",)
    with served(tmp_path) as server:
        _, page = sit_down(server.url, "Ann")
    assert f">{sum(name == 'ann' for _, name in kept)} of 60<" in page.text
    assert (shown(page)[1], "ann") not in kept


@pytest.fixture
def reviews(tmp_path):
    return teas(tmp_path)


@pytest.fixture
def ann(reviews):
    client = TestClient(make_app(site_with(reviews)), "http://127.0.0.1:8765")
    client.form = {"item": shown(client.post("/name", data={"name": "Zoë; ann"}))[0], "score": "5"}
    return client


def test_a_form_sent_twice_counts_once_and_so_does_an_undo(ann, reviews):
    second = shown(ann.post("/rate/voice", data=ann.form))
    ann.post("/rate/voice", data=ann.form | {"score": "4"})
    page = BeautifulSoup(ann.post("/rate/voice", data={"item": second[0], "score": "1"}).text, "html.parser")
    undo = {field["name"]: field["value"] for field in page.select("header input")}
    for _ in range(2):
        assert shown(ann.post("/undo/voice", data=undo)) == second
    assert [(name, value[0]) for (_, name), value in stored(reviews).items()] == [("zoë; ann", 4)]
    ann.post("/rate/voice", data={"item": second[0], "score": "2"})
    ann.post("/undo/voice", data=undo)
    assert stored(reviews)[second[1], "zoë; ann"] == (2, "", [])


def test_the_page_names_no_model(ann):
    text = ann.get("/").text.lower()
    assert "tea" in text
    assert not any(word in text for word in ("challenger", "champion", "version"))


@pytest.mark.parametrize(
    ("change", "headers", "status"),
    [
        ({}, {"origin": "http://shop.test"}, 403),
        ({}, {"origin": "null"}, 403),
        ({}, {"origin": "http://127.0.0.1:9"}, 403),
        ({}, {"sec-fetch-site": "same-site"}, 403),
        ({}, {"host": "shop.test", "origin": "http://shop.test"}, 403),
        ({}, {"x-forwarded-for": "192.0.2.1"}, 403),
        ({"score": "6"}, {}, 400),
        ({"score": ""}, {}, 400),
        ({"correction": "x" * 1001}, {}, 400),
        ({"correction": "x" * 40_000}, {}, 413),
        ({"item": "other"}, {}, 409),
    ],
)
def test_a_refused_post_stores_nothing(ann, reviews, change, headers, status):
    assert ann.post("/rate/voice", data=ann.form | change, headers=headers).status_code == status
    assert stored(reviews) == {}
    assert ann.post("/rate/voice", data=ann.form, headers={"origin": "http://127.0.0.1:8765"}).status_code == 200
    assert len(stored(reviews)) == 1


def test_a_closed_round_takes_no_rating(ann, reviews):
    with reviews.transaction() as session:
        open_round(session, "voice").closed_at = now()
    refused = ann.post("/rate/voice", data=ann.form)
    assert (refused.status_code, "round has closed" in refused.text) == (409, True)
    assert "No round is open" in ann.get("/rate/voice").text


def test_a_shared_page_needs_a_personal_link(reviews, tmp_path):
    with reviews.transaction() as session:
        old, secret = invite(session, "ann"), invite(session, "ann")
        form = {"item": open_round(session, "voice").items[0].code, "score": "5"}
    client = TestClient(make_app(site_with(reviews, links_only=True)), "http://review.test")
    for path in ("/", "/name", "/rate/voice", f"/join/{old}", "/join/guess"):
        page = client.get(path)
        assert (page.status_code, "Tea" in page.text) == (403, False)
    assert client.post("/name", data={"name": "ann"}).status_code == 403
    assert client.post("/rate/voice", data=form).status_code == 403
    assert client.post("/check/voice", data=form).status_code == 403
    page = client.get(f"/join/{secret}")
    assert shown(page)
    assert secret not in f"{page.url} {page.text}"
    client.post("/name", data={"name": "bo"})
    assert client.post("/rate/voice", data=form).status_code == 200
    assert list(stored(reviews)) == [("tea 0", "ann")]
    assert secret.encode() not in (tmp_path / "reviews.db").read_bytes()


@pytest.mark.parametrize(("address", "links_only"), [("127.0.0.1", False), ("0.0.0.0", True), ("192.0.2.1", True)])
def test_links_are_needed_on_any_address_but_loopback(reviews, monkeypatch, address, links_only):
    from shelftalk.serving.review_site import server

    listener, started = type("Listener", (), {"getsockname": lambda _: (address, 1)})(), []
    monkeypatch.setattr(server, "listen", lambda *_: (listener, "an address"))
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda self, _: started.append(self.config.app))
    server.serve(site_with(reviews), "a-name", 1)
    assert [app.state.site.links_only for app in started] == [links_only]


def test_a_correction_is_checked_with_the_challengers_words_and_kept_either_way(tmp_path, lexicon):
    reviews = store_round(tmp_path, [[catalog_row(1, "Acme Gt Tea")]], {"challenger": lambda row: "acme gt tea"})
    own_words = {("voice", 1): lexicon.parse(lexicon.model_dump() | {"abbreviations": {"gt": "green"}})}
    ann = visit(reviews, lambda *version: own_words[version])
    form = {"item": codes(reviews)["acme gt tea"], "score": 3}
    assert "nothing wrong" in ann.post("/check/voice", data=form | {"correction": "acme green tea"}).text
    form["correction"] = "acme mint tea"
    assert "invents the word 'mint'" in ann.post("/check/voice", data=form).text
    assert stored(reviews) == {}
    assert "invents the word 'mint'" in text_of(ann.post("/rate/voice", data=form))
    assert stored(reviews) == {("acme gt tea", "ann"): (3, "acme mint tea", [])}


@pytest.mark.parametrize("change", ["{}", "the {}", "{} with mint"])
def test_the_reply_to_a_correction_does_not_give_a_planted_title_away(tmp_path, change):
    real, planted = "4 ounces of acme tea", "8 ounces of acme tea"
    reviews = store_round(tmp_path, [[catalog_row(1, "Acme Tea 4 oz")]], {"challenger": lambda row: real})
    plant(reviews, [planted])
    ann = visit(reviews)
    forms = [{"item": code, "correction": change.format(title)} for title, code in codes(reviews).items()]
    assert len({ann.post("/check/voice", data=form).text for form in forms}) == 1


def test_a_careless_rater_is_told_on_the_last_page_and_not_before(reviews):
    plant(reviews, ["tea 70", "tea 71"])
    ann = visit(reviews)
    for title in ("tea 70", "tea 71"):
        page = ann.post("/rate/voice", data={"item": codes(reviews)[title], "score": 5})
    while item := shown(page):
        assert "plant" not in page.text and "counted" not in page.text
        page = ann.post("/rate/voice", data={"item": item[0], "score": 5})
    assert "not counted: you passed 2 of 2" in text_of(page)


@pytest.mark.parametrize(
    ("task", "typed", "meant"),
    [
        ("voice", "acme sugar5", "acme sugar"),
        ("voice", "acme sugar444 cubes", "acme sugar cubes"),
        ("voice", "acme ointment2", "acme ointment"),
        ("voice", "acme sugar 5", "acme sugar"),
        ("voice", "acme sugar d3 12", None),
        ("voice", "125 acme sugar7", None),
        ("product", "Acme Sugarb", "Acme Sugar"),
        ("product", "Acme Sugar Bagg", "Acme Sugar Bag"),
        ("product", "Acme Sugar Bag 500g", None),
    ],
)
def test_a_stray_score_key_is_told_from_a_word(task, typed, meant):
    assert without_stray_keys(typed, ["Acme Sugar D3 12 x 500 g"], TASKS[task].question) == (meant or typed)


def test_a_rater_is_asked_once_about_a_stray_key(ann, reviews):
    form = ann.form | {"correction": "tea5"}
    page = ann.post("/rate/voice", data=form)
    assert (text_of(page, "textarea"), stored(reviews)) == ("tea", {})
    assert 'name="asked"' in page.text
    ann.post("/rate/voice", data=form | {"asked": "yes"})
    assert list(stored(reviews).values()) == [(5, "tea5", [])]


def test_the_page_explains_an_extension_and_leads_to_another_round(tmp_path):
    reviews = teas(tmp_path, count=3, shown=1, raters=1)
    store_round(
        tmp_path, [[{"id": "1", "product_id": "1", "title": "Mug"}]], {"challenger": lambda row: "Mug"}, PRODUCT
    )
    ann = visit(reviews)
    page = ann.post("/rate/voice", data={"item": codes(reviews)["tea 0"], "score": 5})
    assert "Nothing is left" not in page.text
    assert text_of(page, "a[href='/rate/product']") == "Rate 1 product title"
    assert "may be asked to rate more" in page.text
    with reviews.transaction() as session:
        open_round(session, "voice").extended = True
    page = ann.get("/rate/voice")
    assert "extended by 2 products" in text_of(page)
    assert "extended" not in ann.post("/rate/voice", data={"item": shown(page)[0], "score": 5}).text
