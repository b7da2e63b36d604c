"""When a refresh retrains, and which round it opens."""

import os
import time

import pytest

from shelftalk.core.question import Answer
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from shelftalk.tasks.voice.systems.rules.system import Rules
from shelftalk.training.outcome import PartlyFailedError
from shelftalk_flows.cli import main
from tests.lifecycle.refresh.shop import RefreshingShop

pytestmark = pytest.mark.usefixtures("quick_reports")
SETTINGS = ("train.voice=[ebert-pointer]", "refresh.triggers.labels=30", "review.voice={products: 20, extension: 0}")


@pytest.fixture
def unlabelled(sample):
    return [row | {"voice_title": ""} for row in sample[:200]]


@pytest.fixture
def shop(tmp_path, unlabelled, tiny_bert):
    return RefreshingShop(tmp_path, unlabelled, tiny_bert, *SETTINGS)


def test_labels_and_then_drift_bring_a_challenger_and_a_round(shop, sample, unlabelled, monkeypatch):
    assert "No reason to retrain voice: 29 new labels" in shop.refresh(sample[:29] + unlabelled[29:])
    labelled = sample[:100] + unlabelled[100:]
    with monkeypatch.context() as patch, pytest.raises(PartlyFailedError, match="ebert-pointer failed"):
        patch.setattr(EbertPointer, "save", lambda *_: 1 / 0)
        shop.refresh(labelled)
    assert "The next refresh tries again" in shop.report()
    report = shop.refresh(labelled)
    assert "because of 100 new labels" in report and "Round 1 is open" in report
    assert shop.champions.registry.aliases() == {"challenger": 1}

    before = len(shop.runs())
    assert "No reason to retrain" in shop.refresh(labelled)
    assert [run.info.run_name for run in shop.runs()[before:]] == ["refresh", "ingest catalog.csv"]

    # The export has no labels now, and a rater has begun round 1.
    with shop.champions.locked() as session:
        rate(open_round(session, "voice").items[0], "ann", Answer(5, (), ""))
    brands = [f"Zor{a}{b}" for a in "abcde" for b in "vwxyz"]
    drifted = [
        unlabelled[0] | {"id": brand, "brand": brand, "title": f"{brand} Kelp Crisps", "description": ""}
        for brand in brands
    ]
    report = shop.refresh(unlabelled + drifted)
    assert "drift: 25 of 225 products have unseen words (kelp" in report and "Version 2 gets its round when" in report
    latest = {run.info.run_name: run for run in shop.runs()}
    assert latest["refresh"].data.tags["voice_retrained_for"].startswith("drift")
    assert latest["refresh"].data.tags["pretrain"] == latest["pretrain"].info.run_id
    first, second = (run.data.params for run in shop.runs() if "version" in run.data.tags)
    assert first["train_digest"] == second["train_digest"] and first["encoder_digest"] != second["encoder_digest"]

    shop.promote(override="a test", reference="1")
    report = shop.refresh(unlabelled + drifted)
    assert "Titles computed: 225 (the model has changed)" in report and "No reason to retrain" in report
    assert shop.models_of_the_titles() == {"ebert-pointer:1"}
    with shop.champions.locked() as session:
        round_ = open_round(session, "voice")
        assert round_.versions == {"challenger": 2, "champion": 1}
        assert sum(product.key in brands for product in round_.products) >= 10

    # The versions and their data outlive the stages that made them.
    long_ago = time.time() - 15 * 24 * 3600
    for folder in shop.workspace.glob("stages/*"):
        os.utime(folder, (long_ago, long_ago))
    Workspace.at(shop.workspace).stages.prune(14)
    assert not list(shop.workspace.glob("stages/*"))
    for version in shop.champions.registry.versions():
        assert shop.champions.registry.load(version).predict(drifted[:1]) and version.dataset.sides()["train"]


@pytest.mark.filterwarnings("ignore::shelftalk.core.model.ChangedOutputsWarning")
def test_a_champion_whose_titles_have_changed_is_marked_and_gets_a_round(shop, unlabelled, monkeypatch, capsys):
    rows = unlabelled[:40]
    shop.export(rows)
    shop.train(systems=["rules"])
    shop.open_round(1)
    shop.promote(override="a test")

    predict = Rules.predict
    monkeypatch.setattr(Rules, "predict", lambda self, rows: predict(self, [row | {"container": ""} for row in rows]))
    assert "Round 2 is open for raters" in shop.refresh(rows, "refresh.retrain=false")
    assert shop.models_of_the_titles() == {"rules:1 (changed since review)"}
    assert main(["status", "--workspace", str(shop.workspace)]) == 0
    assert "champion 1 (changed since review)" in capsys.readouterr().out
