"""`refresh` on a catalog that changes. tests/lifecycle/refresh/ has its decisions."""

import os
import time

import pytest

from shelftalk.tasks.voice.systems.rules.system import Rules
from shelftalk_flows.cli import main
from tests.flows.shop import Shop
from tests.helpers import read_csv, write_csv

SETTINGS = ("train.voice=[rules]", "refresh.triggers.labels=30")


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
    memos = (shop.workspace / "refresh" / "titles").glob("*/*.tsv")
    assert 99 in [len(path.read_text().splitlines()) for path in memos]


def test_a_retraining_that_fails_fails_the_command_but_the_titles_are_out(shop, sample, monkeypatch):
    monkeypatch.setattr(Rules, "save", lambda *_: 1 / 0)
    assert "rules failed" in shop.refresh(sample[:30], code=1)
    assert len(read_csv(shop.out / "voice.csv")) == 30


def test_a_flow_ends_by_removing_stages_and_checkpoints_that_nothing_has_used(shop, unlabelled):
    long_ago = time.time() - 15 * 24 * 3600
    for part in ("stages", "checkpoints"):
        (shop.workspace / part / "recent").mkdir(parents=True)
        (shop.workspace / part / "old").mkdir()
        os.utime(shop.workspace / part / "old", (long_ago, long_ago))
    shop.refresh(unlabelled[:5])
    assert [path.name for part in ("stages", "checkpoints") for path in shop.workspace.glob(f"{part}/*")] == 2 * [
        "recent"
    ]


def test_an_export_that_cannot_be_opened_is_reported_where_people_follow_a_report(tmp_path):
    (tmp_path / "empty.csv").touch()
    command = ["refresh", "--catalog", "empty.csv", "-o", "out"]
    assert main(command) == 2
    assert not (tmp_path / "out").exists()

    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "report.txt").write_text("Refreshed at noon\n")
    assert main(command) == 2
    assert (tmp_path / "out" / "report.txt").read_text().endswith("it is empty\n\nRefreshed at noon\n")
