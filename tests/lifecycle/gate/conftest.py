import pytest

from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from tests.lifecycle.gate.shop import ROWS, Shop


@pytest.fixture(scope="session")
def registered(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
        shop = Shop(VOICE, Workspace.at(tmp_path_factory.mktemp("gate")))
        for ending in ("", "plus", "on", "in 5 ounces"):
            shop.register(ending)
        shop.register("at", train=ROWS[:65], val=ROWS[65:])
        shop.register(" ")
    return shop.workspace


@pytest.fixture
def workspace(registered, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
    return registered


@pytest.fixture
def shop(workspace):
    """With no champion and no reviews."""
    workspace.file("reviews").unlink()
    shop = Shop(VOICE, workspace)
    shop.registry.set_champion(None, "")
    for version in shop.registry.versions():
        shop.tracker.client.set_model_version_tag("voice-title", str(version.number), "review", "")
    return shop
