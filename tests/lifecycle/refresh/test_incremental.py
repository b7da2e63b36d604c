"""A refresh that reuses earlier work publishes what one without it does. The ratings are made up."""

import random
import re
import shutil

import pytest

from shelftalk.inference.output_file import Written
from shelftalk.lifecycle.review.corrections import pin_title, unpin
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import read_csv
from tests.inference.test_neighbor_cache import drop_last_parts
from tests.lifecycle.refresh.shop import RefreshingShop

pytestmark = pytest.mark.usefixtures("quick_reports")
NAMES = ("Nimbo Steel Kettle", "Acme Sweet Corn 2 bu", "Ferrum Garden Hose")
LAST_PARTS = ("Classic Design", "Modern Design", "Heavy Duty", "Travel Edition", "Winter Edition", "Rustic Look")


class Twins:
    """Two workspaces with one history. The second loses its caches before each refresh."""

    def __init__(self, folder, rows):
        self.shops = []
        for name in ("incremental", "fresh"):
            (folder / name).mkdir()
            self.shops.append(RefreshingShop(folder / name, rows, "unused", "processes=1"))

    def refresh(self, rows, *settings):
        """Returns the titles, once it has compared them and the reports."""
        incremental, fresh = self.shops
        shutil.rmtree(fresh.workspace / "refresh" / "titles", ignore_errors=True)
        assert self._published(incremental, rows, settings) == self._published(fresh, rows, settings)
        return {row["id"]: row for row in read_csv(incremental.folder / "out" / "voice.csv")}

    def _published(self, shop, rows, settings):
        report = shop.refresh(rows, *settings).replace(str(shop.folder), "")
        return re.sub(r"Refreshed at .*|Titles computed: \d+", "", report), (shop.folder / "out/voice.csv").read_bytes()


def product(rng, number):
    title = f"{rng.choice(NAMES)} - {rng.choice(LAST_PARTS)}"
    return {"id": f"p{number}", "title": title, "brand": "", "container": "", "size": ""}


def next_day(rng, rows):
    """One product is gone, one is new and one has another title. The order is new too."""
    _, changed, *same = rng.sample(rows, len(rows))
    return [product(rng, rng.randrange(10**6)), changed | {"title": product(rng, 0)["title"]}, *same]


def stop(*_):
    raise KeyboardInterrupt


def test_caches_change_no_title_and_no_report(tmp_path, sample, monkeypatch):
    monkeypatch.setattr("shelftalk.inference.neighbor_cache.ROWS_AT_ONCE", 2)  # so that a stopped run leaves some
    drop_last_parts(monkeypatch)
    rng = random.Random(0)
    rows = [product(rng, number) for number in range(15)]
    twins = Twins(tmp_path, rows)
    first = twins.refresh(rows)
    assert len({row["voice_title"] for row in first.values()}) == len({row["title"] for row in rows}) > len(NAMES)
    assert list(twins.shops[0].workspace.glob("refresh/titles/*/neighbors/*.tsv"))
    assert twins.refresh(rows[::-1]) == first

    rows = next_day(rng, rows)
    unpinned = twins.refresh(rows)
    pinned = rows[0]
    same_name = next(row for row in rows if row["title"][:9] == pinned["title"][:9] and row["title"] != pinned["title"])
    for shop in twins.shops:
        with shop.champions.locked() as session:
            pin_title(session, VOICE, pinned["id"], [pinned], unpinned[same_name["id"]]["voice_title"], "ann")
    assert twins.refresh(rows)[pinned["id"]]["status"] == "pinned"
    for shop in twins.shops:
        with shop.champions.locked() as session:
            unpin(session, VOICE, pinned["id"])
    assert twins.refresh(rows) == unpinned

    assert twins.refresh(rows, "refresh.max_words=5") != unpinned
    (tmp_path / "words.yaml").write_text("units:\n  bushel: {kind: size, written: [bu]}\n")
    words = f"words={tmp_path / 'words.yaml'}"
    with_words = twins.refresh(rows, words)
    assert with_words != unpinned

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Written, "add", stop)
        twins.shops[0].refresh(next_day(rng, rows), words)
    assert twins.refresh(rows, words) == with_words

    for shop in twins.shops:
        shop.export([row | {"voice_title": ""} for row in sample[:40]])
        shop.train(systems=["rules"])
        shop.open_round(1)
        shop.promote(override="a test")
    by_the_champion = twins.refresh(rows, words)  # which keeps the word lists that it was trained with
    assert {key: row["voice_title"] for key, row in by_the_champion.items()} == {
        key: row["voice_title"] for key, row in unpinned.items()
    }
