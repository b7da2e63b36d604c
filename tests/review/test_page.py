"""The real server, over HTTP."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from fastapi.testclient import TestClient

from shelftalk.review.page.app import make_app
from shelftalk.review.raters import invite
from shelftalk.review.rounds import open_round
from shelftalk.review.tables import now
from tests.review.helpers import served, shown, stored, teas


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
        client, page = sit_down(server.url, name)
        with suppress(httpx.TransportError):
            while item := shown(page):
                data = {"item": item[0], "score": 4}
                assert client.post("/rate/voice", data=data, follow_redirects=False).status_code == 303
                acknowledged.append((item[1], name))
                if len(acknowledged) >= 20:
                    server.kill()  # while the others are writing
                page = client.get("/rate/voice")

    with served(tmp_path) as server, ThreadPoolExecutor(3) as pool:
        list(pool.map(work, ["ann", "bo", "cy"]))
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
    client = TestClient(make_app(reviews, links_only=False), "http://127.0.0.1:8765")
    client.form = {"item": shown(client.post("/name", data={"name": "Zoë; ann"}))[0], "score": "5"}
    return client


def test_a_form_sent_twice_counts_once_and_so_does_an_undo(ann, reviews):
    second = shown(ann.post("/rate/voice", data=ann.form))
    ann.post("/rate/voice", data=ann.form | {"score": "4"})
    ann.post("/rate/voice", data={"item": second[0], "score": "1"})
    for _ in range(2):
        assert shown(ann.post("/undo/voice", data={"item": second[0]})) == second
    assert [(name, value[0]) for (_, name), value in stored(reviews).items()] == [("zoë; ann", 4)]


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
    client = TestClient(make_app(reviews, links_only=True), "http://review.test")
    for path in ("/", "/name", "/rate/voice", f"/join/{old}", "/join/guess"):
        page = client.get(path)
        assert (page.status_code, "Tea" in page.text) == (403, False)
    assert client.post("/name", data={"name": "ann"}).status_code == 403
    assert client.post("/rate/voice", data=form).status_code == 403
    page = client.get(f"/join/{secret}")
    assert shown(page)
    assert secret not in f"{page.url} {page.text}"
    client.post("/name", data={"name": "bo"})
    assert client.post("/rate/voice", data=form).status_code == 200
    assert list(stored(reviews)) == [("tea 0", "ann")]
    assert secret.encode() not in (tmp_path / "reviews.db").read_bytes()


@pytest.mark.parametrize(("address", "links_only"), [("127.0.0.1", False), ("0.0.0.0", True), ("192.0.2.1", True)])
def test_links_are_needed_on_any_address_but_loopback(reviews, monkeypatch, address, links_only):
    from shelftalk.review.page import server

    listener, started = type("Listener", (), {"getsockname": lambda _: (address, 1)})(), []
    monkeypatch.setattr(server, "listen", lambda *_: (listener, "an address"))
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda self, _: started.append(self.config.app))
    server.serve(reviews, "a-name", 1, links_only=False)
    assert [app.state.links_only for app in started] == [links_only]
