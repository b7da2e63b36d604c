"""A shop with no labels, or a handful, gets a model from the bundled products. The ratings are made up."""

import json
from pathlib import Path

import pandas as pd
import pytest

import shelftalk
from shelftalk.data.split import Split, group
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.flows.shop import Shop
from tests.helpers import write_csv


@pytest.fixture
def unlabelled(sample):
    return [row | {"voice_title": "", "description": ""} for row in sample[:80]]


@pytest.fixture
def shop(tmp_path, unlabelled, tiny_bert):
    shop = Shop(tmp_path, unlabelled, tiny_bert)
    shop.flags += ["--set", "review.voice={products: 20, raters: 1}", "--set", "gate.voice.max_fallback=1"]
    return shop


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


def groups(rows):
    return {group(row) for row in rows}


def review_and_promote(shop, version):
    assert main(["review", "open", "voice", "--model", str(version), *shop.flags]) == 0
    assert main(["review", "export", "voice", "-o", "sheet.csv", *shop.flags]) == 0
    sheet = pd.read_csv("sheet.csv", dtype=str, keep_default_na=False).to_dict("records")
    write_csv(Path("sheet.csv"), shop.noticing("voice", [row | {"score": "5"} for row in sheet]))
    assert main(["review", "import", "voice", "sheet.csv", "--rater", "ann", *shop.flags]) == 0
    assert main(["promote", "voice", *shop.flags]) == 0
    assert shelftalk.load("voice", workspace=shop.workspace).name == f"ebert-pointer:{version}"


def test_from_no_labels_to_a_champion_and_on_to_a_handful(shop, sample, unlabelled, jobs, capsys):
    assert shop.stages_run_by("run", "--catalog", shop.catalog) == ["rules", "ebert-pointer"]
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

    review_and_promote(shop, 2)
    assert "Fallbacks: " in capsys.readouterr().out

    # Five labels arrive, and all of them fall on the train side.
    five = [row["id"] for row in unlabelled if Split().side(group(row)) == "train"][:5]
    labels = {row["id"]: row["voice_title"] for row in sample if row["id"] in five}
    write_csv(Path(shop.catalog), [row | {"voice_title": labels.get(row["id"], "")} for row in unlabelled])
    refresh = ["refresh", "--catalog", shop.catalog, "-o", "out", "--set", "refresh.triggers.labels=5"]
    assert main([*refresh, "--set", "train.voice=[ebert-pointer]", *shop.flags]) == 0
    assert "learns from the catalog's 5 labels and 64 bundled" in capsys.readouterr().err
    assert "Round 2 is open" in Path("out/report.txt").read_text()
    assert [row["id"] for row in jobs[-1].train] == five
    assert jobs[-1].bundled == job.bundled

    with Champions(VOICE, Workspace(shop.workspace)).locked() as session:
        assert {product.key for product in open_round(session, "voice").drawn}.isdisjoint(five)
    review_and_promote(shop, 3)


def test_other_systems_still_need_labels_and_turning_it_off_leaves_rules(shop, capsys):
    train = ["train", "voice", "--data", shop.catalog]
    assert main([*train, "--system", "ebert", *shop.flags]) == 2
    assert "training ebert needs rows with a voice_title" in capsys.readouterr().err
    assert shop.runs()[0].info.status == "FAILED"
    assert shop.stages_run_by(*train, "--set", "bundled_products=0") == ["rules"]
    assert shelftalk.load("voice", "challenger", workspace=shop.workspace).name == "rules:1"


def test_a_shop_with_labels_learns_from_both_and_is_retrained_when_they_change(tmp_path, sample, tiny_bert, jobs):
    shop = Shop(tmp_path, [row | {"description": ""} for row in sample[:80]], tiny_bert)
    train = ["train", "voice", "--data", shop.catalog, "--system", "ebert-pointer"]
    assert shop.stages_run_by(*train) == ["ebert-pointer"]
    assert shop.stages_run_by(*train) == []
    assert shop.stages_run_by(*train, "--set", "bundled_products=32") == ["ebert-pointer"]
    assert [len(job.bundled) for job in jobs] == [64, 32]
    assert groups([*jobs[0].train, *jobs[0].val]) <= groups(sample[:80])
    assert not any("validated_on" in name for run in shop.runs() for name in run.data.tags)


def test_run_with_no_file_learns_from_both_bundled_files(shop, monkeypatch, capsys):
    seen = []

    def stop(job, settings):
        seen.append(job)
        raise RuntimeError("enough is known")

    monkeypatch.setattr(EbertPointer, "fit", stop)
    only = "train={voice: [ebert-pointer], quality: [majority], product: [most-frequent]}"
    flags = ["--set", only, "--set", "bundled_products=null", "--set", "pretraining.steps=0"]
    assert main(["run", *shop.flags, *flags]) == 1
    [job] = seen
    assert {row["id"][0] for row in job.train} == {"s"}
    assert {row["id"][0] for row in job.bundled} == {"w"}
    assert len(job.bundled) > 4_000
    assert f"the catalog's {len(job.train):,} labels and {len(job.bundled):,} bundled" in capsys.readouterr().err
