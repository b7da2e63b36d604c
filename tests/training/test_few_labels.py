"""A shop with no labels, or a handful, gets a model from the bundled products. The ratings are made up."""

import json
from pathlib import Path

import pytest

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.data.split import Split, group
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.comparison import trained_on
from tests.helpers import groups
from tests.lifecycle.refresh.shop import RefreshingShop

pytestmark = pytest.mark.usefixtures("quick_reports")


@pytest.fixture
def unlabelled(sample):
    return [row | {"voice_title": "", "description": ""} for row in sample[:80]]


@pytest.fixture
def shop(tmp_path, unlabelled, tiny_bert):
    settings = (
        "train.voice=[rules, ebert-pointer]",
        "review.voice={products: 20, raters: 1}",
        "gate.voice.max_fallback=1",
    )
    return RefreshingShop(tmp_path, unlabelled, tiny_bert, *settings)


@pytest.fixture
def jobs(monkeypatch):
    """Those that the pointer was fitted with."""
    seen, fit = [], EbertPointer.fit

    def watched(job, settings):
        seen.append(job)
        job.logger.log_rows("noted", [{"id": "0012", "reason": "a test"}])
        job.logger.log_rows("empty", [])
        return fit(job, settings)

    monkeypatch.setattr(EbertPointer, "fit", watched)
    return seen


def champion(shop):
    return shelftalk.load("voice", workspace=shop.workspace).name


def test_from_no_labels_to_a_champion_and_on_to_a_handful(shop, sample, unlabelled, jobs, capsys):
    assert shop.train() == ["rules", "ebert-pointer"]
    progress = capsys.readouterr().err
    assert "ebert-pointer learns from 64 bundled, model-labelled products" in progress
    assert "Validating on 64 held-out bundled products" in progress
    [job] = jobs
    assert (len(job.train), len(job.bundled), len(job.val)) == (0, 64, 64)
    assert not groups(job.bundled) & groups([*job.val, *unlabelled])

    parent, _, rules, pointer = shop.runs()
    assert parent.data.tags["voice_validated_on"] == "bundled"
    for run in (rules, pointer):
        assert (run.data.tags["validated_on"], run.data.metrics["val_rows"]) == ("bundled", 64)
    assert "bundled_digest" in pointer.data.params and "bundled_digest" not in rules.data.params
    table = json.loads(Path(shop.client.download_artifacts(pointer.info.run_id, "noted.json")).read_text())
    assert table == {"columns": ["id", "reason"], "data": [["0012", "a test"]]}
    description = shop.client.get_model_version("voice-title", "2").description
    assert f"catalog.csv: {len(unlabelled)} rows, 0 of them labelled" in description
    assert "It learned from 64 bundled" in description and "Validation, on 64 bundled" in description
    assert trained_on(VOICE, shop.champions.tracker, shop.champions.version(2)) == groups(job.bundled)

    shop.open_round(2)
    shop.rate_well()
    assert "Fallbacks: " in shop.promote()
    assert champion(shop) == "ebert-pointer:2"

    # Five labels arrive, and all of them fall on the train side.
    five = [row["id"] for row in unlabelled if Split().side(group(row)) == "train"][:5]
    labels = {row["id"]: row["voice_title"] for row in sample if row["id"] in five}
    rows = [row | {"voice_title": labels.get(row["id"], "")} for row in unlabelled]
    report = shop.refresh(rows, "refresh.triggers.labels=5", "train.voice=[ebert-pointer]")
    assert "learns from the catalog's 5 labels and 64 bundled" in capsys.readouterr().err
    description = shop.client.get_model_version("voice-title", "3").description
    assert "5 of them labelled" in description and "Against the champion" in description
    assert "Round 2 is open" in report
    assert [row["id"] for row in jobs[-1].train] == five
    assert jobs[-1].bundled == job.bundled

    with shop.champions.locked() as session:
        assert {product.key for product in open_round(session, "voice").drawn}.isdisjoint(five)
    shop.rate_well()
    shop.promote()
    assert champion(shop) == "ebert-pointer:3"


def test_other_systems_still_need_labels_and_turning_it_off_leaves_rules(shop):
    with pytest.raises(InputError, match="training ebert needs rows with a voice_title"):
        shop.train(systems=["ebert"])
    assert shop.runs()[0].info.status == "FAILED"
    assert shop.train("bundled_products=0") == ["rules"]
    assert shelftalk.load("voice", "challenger", workspace=shop.workspace).name == "rules:1"


def test_a_shop_with_labels_learns_from_both_and_is_retrained_when_they_change(shop, sample, jobs):
    shop.export([row | {"description": ""} for row in sample[:80]])
    systems = ["ebert-pointer"]
    assert shop.train(systems=systems) == systems
    assert shop.train(systems=systems) == []
    assert shop.train("bundled_products=32", systems=systems) == systems
    assert [len(job.bundled) for job in jobs] == [64, 32]
    assert groups([*jobs[0].train, *jobs[0].val]) <= groups(sample[:80])
    assert not any("validated_on" in name for run in shop.runs() for name in run.data.tags)
