"""Overview beside a real registry and the real gate. All ratings here are made up."""

import shutil

import pytest

from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.review.outputs import RoundOutputs
from shelftalk.registry.version import MODEL_LABELLED_TAG
from tests.serving.overview import card, select, text, texts, visit, wait_for_mlflow


@pytest.fixture
def client(shop, monkeypatch):
    wait_for_mlflow(monkeypatch)
    return visit(shop.workspace)


def test_a_verdict_of_not_yet_shows_none_of_its_figures(shop, client):
    shop.open(3)
    shop.rate(lambda role, at: 5 if at % 4 else 1)
    verdict = shop.promote()
    assert verdict.outcome == RoundOutcome.EXTENDED
    run = shop.tracker.run(verdict.version.run_id)
    run.log_metrics({"val_rows": 60, "val_rougeL": 0.8125})
    before = client.get("/overview")
    run.log_metrics(verdict.metrics)  # as the flow does
    shop.rate(lambda role, at: 5, raters=["cy"])
    leaning_up = client.get("/overview").text
    shop.rate(lambda role, at: 1, raters=["cy"])
    after = client.get("/overview")
    assert after.text == leaning_up
    assert text(before, ".challenger") == text(after, ".challenger")
    assert texts(after, ".challenger .figures div") == ["rougeL 0.812"]
    assert "extended" in text(after, ".open")
    assert not select(after, ".verdict") and "acme" not in after.text


def test_it_says_which_labels_a_model_wrote(shop, client):
    shop.registry.set_challenger(1)
    shop.tracker.client.set_model_version_tag("voice-title", "1", MODEL_LABELLED_TAG, "30 labels are by <b>qwen")
    run = shop.tracker.run(shop.version(1).run_id)
    run.log_metrics({"val_rows": 7, "val_rougeL": 0.5})
    run.tag("val_model_labelled", "5 references are by qwen")
    said = texts(client.get("/overview"), ".challenger p")
    assert said == ["30 labels are by <b>qwen.", "On 7 validation rows. 5 references are by qwen."]


def test_it_marks_a_champion_set_by_hand_and_records_nothing(shop, client):
    shop.tracker.client.set_registered_model_alias("voice-title", "champion", "2")
    databases = [shop.workspace.file(name) for name in ("mlflow", "reviews")]
    before = [file.read_bytes() for file in databases]
    with shop.workspace.lock("mlflow"), shop.workspace.lock("flow"):
        assert card(client)[0] == ["set outside the gate"]
    assert [file.read_bytes() for file in databases] == before


def test_it_warns_of_a_champion_that_has_changed_or_is_gone(shop, client, monkeypatch, tmp_path):
    shop.crown(1)
    folder = shop.registry.folder(shop.version(1))
    shutil.move(folder, tmp_path / "aside")
    try:
        assert "It cannot be loaded" in text(client.get("/overview"), "#voice .champion")
    finally:
        shutil.move(tmp_path / "aside", folder)
    monkeypatch.setattr(RoundOutputs, "count_changed", lambda *_: 3)
    assert card(client) == (["changed since review"], ["shelftalk review open voice --model champion"])
