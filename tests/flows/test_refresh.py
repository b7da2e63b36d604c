"""`refresh` on a catalog that changes. The ratings are made up."""

import os
import time

import pytest

from shelftalk.core.question import Answer
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from shelftalk.tasks.voice.systems.rules.system import Rules
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.flows.shop import Shop
from tests.helpers import read_csv, write_csv

SETTINGS = ("train.voice=[ebert-pointer]", "refresh.triggers.labels=30", "review.voice={products: 20, extension: 0}")


class LivingShop(Shop):
    def __init__(self, folder, rows, encoder, capsys):
        super().__init__(folder, rows, encoder)
        self.flags += [word for setting in SETTINGS for word in ("--set", setting)]
        self.out, self.capsys = folder / "out", capsys

    def refresh(self, rows, *flags, code=0):
        """The report, or the message of a refusal."""
        write_csv(self.folder / "catalog.csv", rows)
        self.capsys.readouterr()
        found = main(["refresh", "--catalog", self.catalog, "-o", str(self.out), *self.flags, *flags])
        printed = self.capsys.readouterr()
        assert found == code, printed.err
        return printed.err if code else (self.out / "report.txt").read_text()

    @property
    def champions(self):
        return Champions(VOICE, Workspace(self.workspace))


@pytest.fixture
def unlabelled(sample):
    return [row | {"voice_title": ""} for row in sample[:200]]


@pytest.fixture
def shop(tmp_path, unlabelled, tiny_bert, capsys):
    return LivingShop(tmp_path, unlabelled, tiny_bert, capsys)


def test_only_what_changed_is_titled_and_a_broken_export_changes_nothing(shop, sample, unlabelled, offers, monkeypatch):
    listings = ["--listings", str(write_csv(shop.folder / "offers.csv", offers[:25]))]
    first = shop.refresh(unlabelled, *listings)
    assert "200 new, 0 changed" in first and "rules, as there is no champion" in first
    assert {row["product_id"] for row in read_csv(shop.out / "product.csv")} == {r["product_id"] for r in offers[:25]}

    titled, predict = [], Rules.predict
    monkeypatch.setattr(Rules, "predict", lambda self, rows: [titled.extend(rows), predict(self, rows)][1])
    changed, described = unlabelled[0] | {"size": "99 oz"}, unlabelled[1] | {"description": "Now better."}
    added, blank = (unlabelled[2] | {"id": title, "title": title} for title in ("=Tea 3 oz", ""))
    rows = [added, *unlabelled[3:], blank, changed, described]
    report = shop.refresh(rows, *listings)
    assert "1 new, 1 changed, 1 removed, 198 unchanged" in report and "1 empty title" in report
    assert [row["id"] for row in titled] == [added["id"], changed["id"]]
    assert main(["generate", "voice", shop.catalog, "-o", str(shop.folder / "anew.csv"), "--model", "rules"]) == 0
    assert (last := (shop.out / "voice.csv").read_bytes()) == (shop.folder / "anew.csv").read_bytes()

    assert "no usable row" in shop.refresh([blank], code=2)
    message = shop.refresh(sample[:99], code=2)  # whose labels would be a reason to retrain
    assert "99 usable products, and a recent export had 200" in message and "--accept" in message
    assert (shop.out / "voice.csv").read_bytes() == last
    why = shop.runs()[-2].data.tags["not_refreshed"]
    assert "99 usable products" in why
    heading, _, rest = (shop.out / "report.txt").read_text().partition("\n")
    assert heading.startswith("NOT REFRESHED") and rest == f"{why}\n\n{report}"
    accepted = shop.refresh(rows[:99], "--accept")
    assert "101 removed, 99 unchanged" in accepted and "Accepted: " in accepted and "NOT REFRESHED" not in accepted
    assert "0 removed, 99 unchanged" in shop.refresh(rows[:99])
    assert not shop.client.search_model_versions()
    # The first and the last catalog, and the listings.
    assert len(list((shop.workspace / "refresh" / "snapshots").glob("*.parquet"))) == 3
    memos = (shop.workspace / "refresh" / "titles").glob("*/*")
    assert 99 in [len(path.read_text().splitlines()) for path in memos]


def test_labels_and_then_drift_bring_a_challenger_and_a_round(shop, sample, unlabelled, monkeypatch):
    assert "No reason to retrain voice: 29 new labels" in shop.refresh(sample[:29] + unlabelled[29:])
    labelled = sample[:100] + unlabelled[100:]
    with monkeypatch.context() as patch:
        patch.setattr(EbertPointer, "save", lambda *_: 1 / 0)
        assert "ebert-pointer failed" in shop.refresh(labelled, code=1)
    assert "The next refresh tries again" in (shop.out / "report.txt").read_text()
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
    runs = {run.info.run_name: run.data for run in shop.runs()}
    assert runs["refresh"].tags["voice_retrained_for"].startswith("drift")
    assert runs["refresh"].tags["pretrain"] == [r for r in shop.runs() if r.info.run_name == "pretrain"][-1].info.run_id
    first, second = (run.data.params for run in shop.runs() if "version" in run.data.tags)
    assert first["train_digest"] == second["train_digest"] and first["encoder_digest"] != second["encoder_digest"]

    assert main(["promote", "voice", "--override", "a test", "--by", "ann", "--model", "1", *shop.flags]) == 0
    report = shop.refresh(unlabelled + drifted)
    assert "Titles computed: 225 (the model has changed)" in report and "No reason to retrain" in report
    assert {row["model"] for row in read_csv(shop.out / "voice.csv")} == {"ebert-pointer:1"}
    with shop.champions.locked() as session:
        round_ = open_round(session, "voice")
        assert round_.versions == {"challenger": 2, "champion": 1}
        assert sum(product.key in brands for product in round_.products) >= 10

    long_ago = time.time() - 15 * 24 * 3600
    (shop.workspace / "checkpoints" / "stopped").mkdir()
    for folder in (*shop.workspace.glob("stages/*"), *shop.workspace.glob("checkpoints/*")):
        os.utime(folder, (long_ago, long_ago))
    (shop.workspace / "checkpoints" / "recent").mkdir()
    shop.refresh(unlabelled + drifted)
    assert [path.name for part in ("stages", "checkpoints") for path in shop.workspace.glob(f"{part}/*")] == ["recent"]
    for version in shop.champions.registry.versions():
        assert shop.champions.registry.load(version).predict(drifted[:1]) and version.dataset.sides()["train"]


@pytest.mark.filterwarnings("ignore::shelftalk.core.model.ChangedOutputsWarning")
def test_a_champion_whose_titles_have_changed_is_marked_and_gets_a_round(tmp_path, sample, monkeypatch, capsys):
    rows = [row | {"voice_title": ""} for row in sample[:40]]
    shop = LivingShop(tmp_path, rows, "none", capsys)
    shop.flags += ["--set", "refresh.retrain=false"]
    for command in (
        ["train", "voice", "--data", shop.catalog, "--system", "rules"],
        ["review", "open", "voice"],
        ["promote", "voice", "--override", "a test", "--by", "ann"],
    ):
        assert main([*command, *shop.flags]) == 0

    predict = Rules.predict
    monkeypatch.setattr(Rules, "predict", lambda self, rows: predict(self, [row | {"container": ""} for row in rows]))
    assert "Round 2 is open for raters" in shop.refresh(rows)
    assert {row["model"] for row in read_csv(shop.out / "voice.csv")} == {"rules:1 (changed since review)"}
    assert main(["status", *shop.flags]) == 0
    assert "champion 1 (changed since review)" in capsys.readouterr().out


def test_an_export_that_cannot_be_opened_is_reported_where_people_follow_a_report(tmp_path):
    (tmp_path / "empty.csv").touch()
    command = ["refresh", "--catalog", "empty.csv", "-o", "out"]
    assert main(command) == 2
    assert not (tmp_path / "out").exists()

    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "report.txt").write_text("Refreshed at noon\n")
    assert main(command) == 2
    assert (tmp_path / "out" / "report.txt").read_text().endswith("it is empty\n\nRefreshed at noon\n")
