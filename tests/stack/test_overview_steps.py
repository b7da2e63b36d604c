"""Overview through three rounds at the real gate. All ratings here are made up."""

from shelftalk.lifecycle.gate.rules import RuleState
from shelftalk.lifecycle.overview.verdicts import read_verdict
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from tests.lifecycle.gate.shop import Shop
from tests.serving.overview import card, select, texts, visit, wait_for_mlflow


def test_it_follows_a_task_from_its_first_challenger(monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
    wait_for_mlflow(monkeypatch)
    shop = Shop(VOICE, Workspace.at("shop"))
    for ending in ("", "plus"):
        shop.register(ending)
    client = visit(shop.workspace, mlflow_address="http://mlflow.test:5001")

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
