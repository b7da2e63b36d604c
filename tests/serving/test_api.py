"""The API on a real registry. tests/stack/test_load.py has it as a process under load."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

import shelftalk
from shelftalk.core.model import Model
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.registry.client import Registry
from shelftalk.serving.api.app import make_app
from shelftalk.serving.api.models import Models
from shelftalk.serving.api.settings import Serving
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from shelftalk_flows.cli import main
from tests.empty_store import new_workspace
from tests.helpers import PATIENCE, job
from tests.lifecycle.gate.shop import Echo, Shop

SAUCE = {"id": "007", "title": "Harrow Lane Pizza Sauce, 14 oz", "container": "jar"}
TOKEN = "a-token-for-this-test"


def serving(workspace, reference="champion", token=None, **settings):
    (models := Models(workspace, reference, {})).load()
    client = TestClient(make_app(models, Serving(**settings), token), "http://127.0.0.1")
    client.look = models.look
    return client


@pytest.fixture
def empty(tmp_path):
    return Workspace.at(tmp_path / "none")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
    shop = Shop(VOICE, new_workspace(tmp_path))
    for ending in ("", "plus"):
        shop.register(ending)
    shop.crown(1)
    return shop


def crown(shop, version):
    with shop.locked() as session:
        shop.record(session, Action.OVERRIDDEN, version, "ann", "a test")


def said(api, title="Tea"):
    reply = api.post("/v1/voice", json={"title": title}).raise_for_status().json()
    return reply["voice_title"], reply["model"], reply["version"]


def test_with_nothing_trained_rules_answer_as_they_do_in_a_file(empty, sample):
    api = serving(empty)
    one = api.post("/v1/voice", json=SAUCE).json()
    assert (one["id"], one["voice_title"]) == ("007", "a 14 ounce jar of harrow lane pizza sauce")
    items = [*sample[:50], {"id": "x", "title": "日本のお茶"}]
    batch = api.post("/v1/voice/batch", json={"items": items}).json()
    rows = shelftalk.load("voice", "rules", workspace=empty.root).predict(items)
    assert batch == {"model": "rules", "version": None, "items": [row | {"version": None} for row in rows]}
    assert batch["items"][-1]["status"] == "rejected"
    assert api.post("/v1/voice/batch", json={"items": [SAUCE, SAUCE]}).json()["items"] == [one, one]
    assert api.post("/v1/voice/batch", json={"items": []}).json()["items"] == []
    refused = api.post("/v1/quality", json={"title": "Tea"})
    assert refused.status_code == 503 and "no champion" in refused.text
    assert not empty.root.exists()


def test_each_product_of_a_batch_gets_the_title_of_its_own_listings(empty):
    def product(*titles, **fields):
        return {"listings": [{"title": title, "attributes": {"volts": 20}} for title in titles], **fields}

    items = [
        product("Drill", "Ferrum Drill", "Ferrum Drill"),
        product("Kettle", product_id=0),
        product("Saw", "Saw", product_id=" "),
    ]
    replies = serving(empty).post("/v1/product/batch", json={"items": items}).json()["items"]
    assert [(r["product_id"], r["product_title"]) for r in replies] == [
        (None, "Ferrum Drill"),
        ("0", "Kettle"),
        (" ", "Saw"),
    ]


def test_a_judge_answers_as_it_does_in_a_file(shop, offers, tmp_path):
    kind, examples = QUALITY.system("rf-features"), job(QUALITY.examples(offers), "")
    settings = kind.settings_type.parse({"trees": 5})
    Model(QUALITY, "rf-features", kind.fit(examples, settings), settings, examples.lexicon).save(tmp_path / "model")
    registry = Registry(shop.tracker, QUALITY)
    with shop.tracker.start("judge") as run:
        version = registry.register(run, tmp_path / "model", "rf-features", "", shop.version(1).dataset)
    registry.set_challenger(version.number)
    items = [row | {"attributes": json.loads(row["attributes"] or "null")} for row in offers[:40]]
    replies = serving(shop.workspace, "challenger").post("/v1/quality/batch", json={"items": items}).json()
    assert replies["items"] == [row | {"version": 1} for row in registry.load(version).predict(offers[:40])]
    assert serving(shop.workspace).get("/health").json()["models"]["quality"] is None


def test_a_request_ends_on_its_own_model_through_a_promotion_and_a_rollback(shop, monkeypatch):
    api, begun, go_on, predict = serving(shop.workspace), threading.Event(), threading.Event(), Echo.predict

    def held(self, rows):
        if rows[0]["title"] == "Slow":
            begun.set()
            go_on.wait()
        return predict(self, rows)

    monkeypatch.setattr(Echo, "predict", held)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(said, api, "Slow")
        try:
            assert begun.wait(PATIENCE)
            crown(shop, 2)
            api.look()
            assert api.get("/health").json()["models"]["voice"] == "echo:2"
        finally:
            go_on.set()
    assert (slow.result(), said(api)) == (("slow", "echo:1", 1), ("tea plus", "echo:2", 2))
    shop.roll_back("ann", "")
    api.look()
    assert said(api) == ("tea", "echo:1", 1)


def test_a_raters_correction_is_picked_up(shop):
    api, product = serving(shop.workspace), shop.open(2).products[0]
    shop.rate(lambda role, at: 1, correct=lambda each: f"the acme {each.key} tea")
    assert not shop.promote().promoted
    api.look()
    reply = api.post("/v1/voice", json={"title": f"Acme {product.key} Tea", "brand": "Acme"}).json()
    assert (reply["voice_title"], reply["status"]) == (f"the acme {product.key} tea", "pinned")


@pytest.mark.parametrize("lost", ["mlflow.db", "artifacts"])
def test_it_keeps_its_model_while_the_registry_or_the_new_version_is_out_of_reach(shop, lost, tmp_path):
    api = serving(shop.workspace)
    crown(shop, 2)
    (tmp_path / lost).rename(tmp_path / "away")
    api.look()
    assert said(api)[1] == "echo:1" and api.get("/health").json()["status"] == "stale"
    assert 'shelftalk_stale{task="voice"} 1' in api.get("/metrics").text
    (tmp_path / "away").rename(tmp_path / lost)
    api.look()
    assert said(api)[1] == "echo:2" and api.get("/health").json()["status"] == "ok"


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("voice", "{}", ["title"]),
        ("voice", '{"title": " "}', ["title"]),
        ("voice", '{"title": NaN}', ["title"]),
        ("voice", '{"title": "Tea", "size": 1e999}', ["size"]),
        ("quality", '{"title": "Tea", "id": -Infinity}', ["id"]),
        ("voice", '{"title": "\\ud800"}', ["title"]),
        ("voice", '{"title": "Tea", "id": "\\ud800"}', ["id"]),
        ("voice", json.dumps({"title": "Tea", "brand": "b" * 201}), ["brand"]),
        ("voice/batch", '{"items": [{"title": "Tea"}, {"title": ["Tea"]}]}', ["items", 1, "title"]),
        ("product", '{"listings": []}', ["listings"]),
        ("product", '{"listings": [{"title": "Tea", "attributes": "red"}]}', ["listings", 0, "attributes"]),
        (
            "product/batch",
            json.dumps({"items": [{"product_id": 1, "listings": [SAUCE]}] * 2}),
            ["items", 1, "product_id"],
        ),
        ("voice", b'{"title": "\xff"}', []),
        ("voice", "[" * 100_000, []),
    ],
    ids=lambda value: str(value)[:30].encode("ascii", "replace").decode(),
)
def test_bad_input_gets_a_422_that_names_the_field(empty, route, body, field):
    reply = serving(empty).post(f"/v1/{route}", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (422, ["body", *field])


def test_a_request_past_a_limit_gets_a_413(empty):
    api, headers = serving(empty, max_bytes=300, max_titles=2), {"Content-Type": "application/json"}
    body = json.dumps(SAUCE).encode()
    for wrap in (bytes, lambda data: iter([data])):  # with a length, and in chunks
        codes = [api.post("/v1/voice", content=wrap(body.ljust(n)), headers=headers).status_code for n in (300, 301)]
        assert codes == [200, 413]
    for route, key in (("voice/batch", "items"), ("product", "listings")):
        assert [api.post(f"/v1/{route}", json={key: [SAUCE] * n}).status_code for n in (2, 3)] == [200, 413]


def test_only_health_answers_without_the_token(empty):
    api = serving(empty, token=TOKEN)
    for given, code in ((None, 401), (f"Bearer {TOKEN}x", 401), (f"Basic {TOKEN}", 401), (f"bearer {TOKEN}", 200)):
        headers = {"Host": "shop.example"} | ({"Authorization": given} if given else {})
        assert api.post("/v1/voice", json=SAUCE, headers=headers).status_code == code
        assert [api.get(path, headers=headers).status_code for path in ("/metrics", "/health")] == [code, 200]
    for headers in ({"Host": "shop.example"}, {"X-Forwarded-For": "192.0.2.1"}):
        assert serving(empty).post("/v1/voice", json=SAUCE, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("flags", "token", "cause"),
    [
        (["--host", "0.0.0.0"], "", "needs a token"),
        ([], "short", "16 or more"),
        (["--model", "challenger"], "", "no challenger"),
    ],
)
def test_it_does_not_start_unguarded_or_with_nothing_to_serve(empty, monkeypatch, capsys, flags, token, cause):
    monkeypatch.setenv("SHELFTALK_TOKEN", token)
    assert main(["serve", "--port", "0", "--workspace", str(empty.root), *flags]) == 2
    assert cause in capsys.readouterr().err


def test_metrics_count_what_was_answered(empty):
    api = serving(empty)
    api.post("/v1/voice/batch", json={"items": [SAUCE, SAUCE, {"title": "!!"}]})
    api.post("/v1/voice", json={})
    api.post("/v1/anything", json={})
    families = text_string_to_metric_families(api.get("/metrics").text)
    found = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert {key[1:]: count for key, count in found.items() if key[0] == "shelftalk_requests_total"} == {
        ("/v1/voice/batch", "200"): 1,
        ("/v1/voice", "422"): 1,
    }
    assert found["shelftalk_items_total", "ok", "rules", "voice"] == 2
    assert found["shelftalk_model", "rules", "voice"] == found["shelftalk_request_seconds_count", "/v1/voice"] == 1


def test_openapi_has_every_route_with_the_columns_of_the_files(empty):
    api = serving(empty).get("/openapi.json").json()
    routes = {f"/v1/{task}{kind}" for task in ("voice", "product", "quality") for kind in ("", "/batch")}
    assert set(api["paths"]) == routes | {"/health", "/metrics"}
    assert set(api["components"]["schemas"]["VoiceTitle"]["properties"]) == {*VOICE.outputs, "version"}
