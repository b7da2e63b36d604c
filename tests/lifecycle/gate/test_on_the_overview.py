"""Overview beside a real registry and the real gate. All ratings here are made up."""

import shutil

import pytest

from shelftalk.lifecycle.gate.rules import RoundOutcome, RuleState
from shelftalk.lifecycle.overview.verdicts import read_verdict
from shelftalk.lifecycle.review.outputs import RoundOutputs
from shelftalk.registry.version import MODEL_LABELLED_TAG
from tests.serving.overview import select, text, texts, visit, wait_for_mlflow


@pytest.fixture
def client(shop, monkeypatch):
    wait_for_mlflow(monkeypatch)
    return visit(shop.workspace, mlflow_address="http://mlflow.test:5001")


def card(client):
    """The champion's marks, and the command that comes next."""
    page = client.get("/overview")
    commands = [command.partition(" --workspace")[0] for command in texts(page, "#voice .command")]
    return texts(page, "#voice .marks .badge"), commands


def test_it_follows_a_task_from_its_first_challenger(shop, client):
    shop.registry.set_challenger(1)
    assert card(client) == ([], ["shelftalk review open voice"])
    shop.open(trial=True)
    assert card(client) == ([], [])
    shop.rate()
    assert card(client) == ([], ["shelftalk promote voice"])
    shop.promote()
    assert card(client) == (["provisional"], ["shelftalk review open voice --model champion"])
    shop.crown(1)
    assert card(client) == (["passed a full round"], [])

    shop.open(2)
    shop.rate(lambda role, at: 1 + at % 4 if role == "challenger" else 5)
    verdict = shop.promote()
    assert card(client) == (["passed a full round"], ["shelftalk train voice --data FILE"])
    with shop.reviews.reading() as session:
        shown = read_verdict(session, verdict.round.id).rules
    assert {rule.state for rule in shown} == {RuleState.PASS, RuleState.FAIL, RuleState.SKIPPED}
    assert [(rule.state, rule.figure, rule.limit) for rule in shown] == [
        (rule.state, rule.figure, rule.limit) for rule in verdict.rules
    ]
    page = client.get("/overview")
    assert texts(page, "#voice .name") == ["echo:1", "echo:2"]
    assert select(page, "#voice .challenger a")[0]["href"].startswith(
        "http://mlflow.test:5001/#/models/voice-title/versions/2"
    )
    worst = texts(page, ".worst .title")
    assert len(worst) == 5 and all(f"1.00  {title}" in verdict.text() for title in worst)
    assert texts(page, "#closed .badge") == ["refused", "promoted", "provisional"]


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
