"""A small shop with something of every kind. All its ratings are made up."""

import math
import shutil

import pytest

from shelftalk.core.system import Range
from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split
from shelftalk.lifecycle.backup.saving import save_backup
from shelftalk.lifecycle.refresh.state import RefreshState
from shelftalk.lifecycle.review.raters import invite
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.lifecycle.review.tables import Pin, Round, now
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from shelftalk.training.search.study import Study
from shelftalk.training.search.trials import Trial
from tests.lifecycle.gate.shop import ROWS, Shop
from tests.lifecycle.review.helpers import teachers_reply

ECHO = "tests.lifecycle.gate.shop:Echo"


@pytest.fixture(autouse=True)
def echo(monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", ECHO)


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """It has the voice versions 1 and 3. Version 1 is the champion, and 3 is in review. 2 and 4 are deleted."""
    folder = tmp_path_factory.mktemp("backup")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", ECHO)
        shop = Shop(VOICE, Workspace.at(folder / "original"))
        shutil.copy(shop.workspace.file("mlflow"), folder / "empty.db")
        shop.size = RoundSize(products=4, raters=1, extension=0)
        for ending in ("", "plus", "on", "at"):
            shop.register(ending)
        shop.promote("the first", "4")
        shop.promote("a better one", "1")
        for number in ("2", "4"):
            shop.tracker.client.delete_model_version("voice-title", number)
        shop.open(3)
        shop.rate(raters=["ann"])
        _add_links_and_metrics(shop)
        _add_the_rest(shop)
        save_backup(shop.workspace, folder / "backup.zip")
    return shop.workspace


def _add_links_and_metrics(shop):
    champion = shop.registry.get(1)
    with shop.tracker.start("parent") as parent, shop.tracker.start("child", parent.id) as child:
        link = f"#/experiments/{shop.tracker.experiment_id}/runs/{child.id}"
        parent.tag("echo", champion.run_id)
        parent.tag("later", child.id)
        parent.log_text("verdict.txt", f"See {link}")
        child.log_settings({"rate": 0.1, "name": "Tía"})
        child.log_data("train", "0123", champion.dataset.data)
        for step, loss in enumerate([2.5, math.nan, 1 / 3]):
            child.log_metrics({"loss": loss}, step)
    description = shop.tracker.client.get_model_version("voice-title", "3").description or ""
    note = f"Ours. [The verdict]({link}/artifacts/verdict.txt)"
    shop.tracker.client.update_model_version("voice-title", "3", f"{description}\n\n{note}".strip())
    shop.tracker.client.set_registered_model_alias("voice-title", "kiosk", "3")
    with shop.reviews.transaction() as session:
        session.get(Round, 1).verdict = f"See {link}"


def _add_the_rest(shop):
    workspace = shop.workspace
    with shop.reviews.transaction() as session:
        invite(session, "ann")
        session.add(Pin(task="voice", source_digest="0", key="p", title="thé", by="bo", at=now(), reason=""))
        session.add_all(teachers_reply(request) for request in "ab")
    space = {"trees": Range(1, 9), "rate": Range(0.01, 1.0, log=True), "kind": ["a", None]}
    Study(workspace, "forest", space).add(2, {"trees": 3, "rate": 0.5, "kind": None}, Trial([0.25, 0.5], 1.5))
    state = RefreshState(workspace)
    state.tasks["voice"].last = take_snapshot(ROWS[:5], Split(), state.snapshots).path.name
    state.save()


@pytest.fixture
def file(original):
    return original.root.parent / "backup.zip"


@pytest.fixture
def source(original, tmp_path):
    """A copy of the shop, for a test that changes it."""
    return Workspace.at(shutil.copytree(original.root, tmp_path / "source"))


@pytest.fixture
def target(original, tmp_path):
    """It has MLflow's empty store already, because that takes seconds to make."""
    (tmp_path / "target").mkdir()
    shutil.copy(original.root.parent / "empty.db", tmp_path / "target" / "mlflow.db")
    return Workspace.at(tmp_path / "target")
