"""Overview's rounds, and the page without a registry. All ratings here are made up."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import Engine, event

from shelftalk.common.errors import OutageError
from shelftalk.core.question import Answer
from shelftalk.lifecycle.overview.background import BackgroundReader
from shelftalk.lifecycle.overview.registry_state import RegistryReader, RegistryState
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round, progress
from shelftalk.lifecycle.review.tables import Pin, Round, WaitingCorrection, now
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from tests.helpers import PATIENCE
from tests.lifecycle.review.helpers import catalog_row, plant, store_round, teas
from tests.serving.overview import select, text, texts, visit, wait_for_mlflow

MARKUP = "<img src=x> {{ 7*7 }}"
LOWER = {"challenger": lambda row: row["title"].lower()}


@pytest.fixture
def client(tmp_path, monkeypatch):
    wait_for_mlflow(monkeypatch)
    return visit(Workspace.at(tmp_path))


def rate_all(reviews, answer, raters=("ann", "bo"), task="voice"):
    with reviews.transaction() as session:
        round_ = open_round(session, task)
        for item in round_.items:
            for rater in raters:
                rate(item, rater, answer(item, rater))
        return progress(round_)


def close(reviews, task="voice", outcome="refused"):
    with reviews.transaction() as session:
        round_ = open_round(session, task)
        round_.closed_at = now()
        round_.outcome = outcome
        round_.verdict = "Not promoted.\n\n  FAIL  Mean score: 2.500 (needs 4.1)"


def closed_voice_round(folder, names):
    """The first title gets 1, the second 2, and so on."""
    reviews = store_round(folder, [[catalog_row(name, f"{name} Tea")] for name in names], LOWER, raters=2)
    rate_all(reviews, lambda item, _: Answer(min(5, 1 + names.index(item.product.key))))
    close(reviews)
    return reviews


def listings(*titles):
    return [[{"id": title, "product_id": title, "title": title}] for title in titles]


def test_an_empty_workspace_says_how_to_begin_and_gets_no_registry(client, tmp_path):
    page = client.get("/overview")
    assert text(page, "#voice .command") == f"shelftalk train voice --data FILE --workspace {tmp_path}"
    assert "No round is open" in text(page)
    assert [file.name for file in tmp_path.iterdir()] == ["reviews.db"]


def test_progress_counts_each_raters_titles(client, tmp_path):
    reviews = teas(tmp_path, count=6, shown=4, raters=2)  # six titles are shown
    with reviews.transaction() as session:
        items = open_round(session, "voice").items
        for rater, count in {"ann": 6, "bo": 2, MARKUP: 1}.items():
            for item in items[:count]:
                rate(item, rater, Answer(5))
    page = client.get("/overview")
    assert text(page, ".open .row") == "8 of 12 ratings"  # the third rating of the first title is not needed
    assert texts(page, ".open tr")[1:] == [f"{MARKUP} 1 of 6", "ann 6 of 6", "bo 2 of 6"]
    assert "Collect 4 more ratings" in text(page, "#voice")


@pytest.mark.parametrize("extended", [False, True])
def test_the_page_is_the_same_however_an_open_round_is_rated(client, tmp_path, extended):
    reviews = teas(tmp_path, count=8, shown=4, raters=2)
    plant(reviews, ["tea 70", "tea 71"])
    with reviews.transaction() as session:
        open_round(session, "voice").extended = extended

    def favouring(role):
        return lambda item, _: Answer(5 if item.title == item.product.outputs[role] else 1)

    def careless_bo(item, rater):
        return Answer(5, (), "a correction") if rater == "bo" else Answer(2)

    pages = set()
    complete = []
    for answer in (favouring("challenger"), favouring("champion"), careless_bo):
        complete.append(rate_all(reviews, answer).complete)
        pages.add(tuple(client.get(path).text for path in ("/overview", "/overview/rounds", "/overview/rounds/1")))
    assert complete == [True, True, False]
    assert len(pages) == 1
    assert not any(f"tea {number}" in page.lower() for page in pages.pop() for number in range(8))
    assert "Every title of round 1 is rated" in text(client.get("/overview"), "#voice")


@pytest.mark.parametrize(
    "again",
    [catalog_row("Elm", "Elm Tea, New"), catalog_row("x9", "Elm Tea"), catalog_row("x9", "ELM TEA", brand="Other")],
    ids=["its id", "its source", "its title"],
)
def test_a_closed_round_hides_a_product_that_an_open_round_has_in_reserve(client, tmp_path, again):
    reviews = closed_voice_round(tmp_path, ["Elm", "Fir", "Oak", "Yew", "Ash"])
    assert texts(client.get("/overview"), ".worst .title") == ["elm tea", "fir tea", "oak tea", "yew tea"]
    writers = {"challenger": lambda row: "Elm tea" if row["brand"] else "another title"}
    store_round(tmp_path, [[catalog_row("new", "Mint")], [again]], writers, shown=1)
    for path in ("/overview", "/overview/rounds/1"):
        page = client.get(path)
        assert texts(page, ".worst .title") == ["fir tea", "oak tea", "yew tea"]
        assert "elm tea" not in page.text.lower()
    close(reviews, outcome="outdated")
    assert "elm tea" in text(client.get("/overview"), "#round-1")


def test_a_closed_round_shows_no_figures_while_most_of_its_products_are_rated_again(client, tmp_path):
    closed_voice_round(tmp_path, ["Elm", "Fir", "Oak"])
    assert texts(client.get("/overview"), ".rules li") == ["failed Mean score : 2.500 needs 4.1"]
    store_round(tmp_path, [[catalog_row(name, f"{name} Tea")] for name in ("Elm", "Fir")], LOWER)
    for path in ("/overview", "/overview/rounds/1"):
        verdict = text(client.get(path), "#round-1")
        assert "shown when that one has closed" in verdict
        assert "2.5" not in verdict and "tea" not in verdict


def test_the_worst_titles_and_issues_are_the_challengers(client, tmp_path):
    writers = {"challenger": lambda row: row["title"], "champion": lambda row: f"Old {row['title']}"}
    reviews = store_round(tmp_path, listings("Mug", MARKUP, "Cup"), writers, PRODUCT, raters=2)
    issues = {("Mug", "ann"): ("brand",), (MARKUP, "ann"): ("brand", "type"), (MARKUP, "bo"): ("brand",)}
    issues["Old Cup", "bo"] = ("seller",)

    def answer(item, rater):
        ticked = issues.get((item.title, rater), ())
        return Answer(0 if ticked else 1, ticked)

    rate_all(reviews, answer, task="product")
    close(reviews, "product")
    page = client.get("/overview")
    assert texts(page, ".worst .title") == [MARKUP, "Mug"]
    assert texts(page, ".worst li > span") == ["0% good", "50% good"]
    assert texts(page, ".worst .ticked") == ["brand 2 type 1", "brand 1"]
    assert text(page, ".totals") == "brand 2 type 1"
    assert not select(page, "main img")


def test_a_judges_worst_titles_are_those_on_which_raters_disagree_with_it(client, tmp_path):
    judge = {"challenger": lambda row: int(row["title"] != "Mug")}
    reviews = store_round(tmp_path, listings("Mug", "Cup", "Jar"), judge, QUALITY, raters=2)
    rate_all(reviews, lambda item, _: Answer(1) if item.title == "Jar" else Answer(0, ("type",)), task="quality")
    close(reviews, "quality")
    page = client.get("/overview")
    assert texts(page, ".worst li") == ["0% agree Cup The judge called it good. type 2"]
    assert text(page, ".totals") == "type 1"


def test_pins_and_waiting_corrections_are_counted_by_task(client, tmp_path):
    with teas(tmp_path).transaction() as session:
        for key in "ab":
            session.add(Pin(task="voice", source_digest=key, key=key, title="t", by="ann", reason=""))
        fields = {"source_digest": "c", "key": "c", "title": "t", "shown": "s", "raters": [], "why": ""}
        session.add(WaitingCorrection(task="voice", round_id=1, **fields))
    page = client.get("/overview")
    assert text(page, ".pins").startswith("2 pinned titles. 1 waiting correction")
    assert select(page, "#voice .pins")


def test_more_rounds_need_no_more_queries_and_each_can_be_reached(client, tmp_path):
    reviews = closed_voice_round(tmp_path, ["Elm", "Fir"])

    def count_queries():
        queries = []

        def note(*_):
            queries.append(1)

        event.listen(Engine, "before_cursor_execute", note)
        client.get("/overview")
        event.remove(Engine, "before_cursor_execute", note)
        return len(queries)

    with_one = count_queries()
    fields = {"task": "voice", "trial": False, "raters": 1, "versions": {"challenger": 1}, "aliases": {}}
    with reviews.transaction() as session:
        session.add_all(Round(closed_at=now(), outcome="outdated", **fields) for _ in range(119))
    assert count_queries() == with_one

    listed = []
    older = select(client.get("/overview"), "#closed p a")
    while older:
        page = client.get(older[0]["href"])
        listed += texts(page, ".rounds a")
        older = select(page, "section > p a")
    assert listed == [f"Round {number}" for number in range(120, 0, -1)]


@pytest.mark.parametrize(
    ("path", "status"), [("/9", 404), ("/0", 404), (f"/{10**30}", 404), ("/x", 400), ("?before=x", 400)]
)
def test_a_wrong_address_gets_a_message(client, path, status):
    page = client.get(f"/overview/rounds{path}")
    assert (page.status_code, len(select(page, "[role=alert]"))) == (status, 1)


def test_the_page_waits_for_no_lock(client, tmp_path):
    reviews = teas(tmp_path)
    workspace = Workspace.at(tmp_path)
    with ThreadPoolExecutor() as pool, workspace.lock("flow"), workspace.lock("champion"), reviews.transaction():
        page = pool.submit(client.get, "/overview").result(timeout=PATIENCE)
    assert text(page, ".open .row") == "0 of 18 ratings"


@pytest.mark.parametrize(
    ("error", "said"), [(OutageError("cannot reach MLflow"), "cannot reach MLflow"), (KeyError("secret"), "KeyError")]
)
def test_the_rounds_are_shown_when_mlflow_fails(client, tmp_path, monkeypatch, error, said):
    def fail(_):
        raise error

    monkeypatch.setattr(RegistryReader, "read", fail)
    teas(tmp_path)
    page = client.get("/overview")
    assert said in text(page, "[role=alert]")
    assert "secret" not in page.text and "Nothing is trained" not in page.text
    assert text(page, ".open .row") == "0 of 18 ratings"


def test_the_rounds_are_shown_while_mlflow_does_not_answer(client, tmp_path, monkeypatch):
    may_answer = threading.Event()
    monkeypatch.setattr(RegistryReader, "read", lambda _: may_answer.wait() and RegistryState())
    wait_for_mlflow(monkeypatch, 0)
    teas(tmp_path)
    page = client.get("/overview")
    may_answer.set()
    assert "has not answered yet" in text(page, "#pending")
    assert text(page, ".open .row") == "0 of 18 ratings"


def test_a_slow_reading_is_not_begun_twice_and_the_one_before_stands_in(monkeypatch):
    may_answer = threading.Semaphore(1)
    begun = threading.Semaphore(0)

    def read():
        begun.release()
        may_answer.acquire()
        return "an answer"

    reader = BackgroundReader(read)
    wait_for_mlflow(monkeypatch)
    first = reader.latest()
    wait_for_mlflow(monkeypatch, 0)
    later = [reader.latest() for _ in range(3)]
    assert (first.value, first.is_old) == ("an answer", False)
    assert later == [replace(first, is_old=True)] * 3
    assert [begun.acquire(timeout=seconds) for seconds in (PATIENCE, PATIENCE, 0)] == [True, True, False]
    may_answer.release()
