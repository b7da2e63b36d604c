import pytest

from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from tests.empty_store import new_workspace
from tests.helpers import copy_database
from tests.lifecycle.gate.shop import ROWS, Shop

AS_REGISTERED = "as-registered.db"


@pytest.fixture(scope="session")
def registered(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
        shop = Shop(VOICE, new_workspace(tmp_path_factory.mktemp("gate")))
        for ending in ("", "plus", "on", "in 5 ounces"):
            shop.register(ending)
        shop.register("at", train=ROWS[:65], val=ROWS[65:])
        shop.register(" ")
    copy_database(shop.workspace.file("mlflow"), shop.workspace.root / AS_REGISTERED)
    return shop.workspace


@pytest.fixture
def workspace(registered, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
    return registered


@pytest.fixture
def shop(workspace):
    """With no champion, no reviews, and nothing in MLflow from the tests that this process ran before."""
    workspace.file("reviews").unlink()
    copy_database(workspace.root / AS_REGISTERED, workspace.file("mlflow"))
    return Shop(VOICE, workspace)
