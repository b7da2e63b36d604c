"""A workspace does not depend on its path. All ratings here are made up."""

import shutil
from pathlib import Path

import mlflow
import pandas as pd
import pytest

import shelftalk
from shelftalk.lifecycle.loading.index import update_index
from shelftalk.storage.files import digest_files
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from tests.lifecycle.gate.shop import Shop

TEA = [{"title": "Acme Tea"}]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
        shop = Shop(VOICE, Workspace.at(tmp_path_factory.mktemp("first ü") / "shop"))
        shop.register("plus")
        shop.crown(1)
        update_index(shop.workspace)
        yield shop.workspace.root


@pytest.fixture
def moved(original, tmp_path):
    """With the files' times, so that its index looks current. The original is out of reach meanwhile."""
    shutil.copytree(original, tmp_path / "it's moved")
    hidden = original.rename(original.with_name("hidden"))
    yield tmp_path / "it's moved"
    hidden.rename(original)


def test_a_moved_workspace_serves_its_champion_and_reading_changes_no_database(moved):
    before = (moved / "mlflow.db").read_bytes()
    [row] = shelftalk.load("voice", workspace=moved).predict(TEA)
    assert (row["voice_title"], row["model"]) == ("acme tea plus", "echo:1")
    assert (moved / "mlflow.db").read_bytes() == before


def test_a_moved_workspace_goes_on_to_its_next_champion(moved):
    shop = Shop(VOICE, Workspace.at(moved))
    shop.register("on")
    shop.crown(2)  # which reads both versions' snapshots
    assert shelftalk.load("voice", workspace=moved).name == "echo:2"


def test_mlflow_itself_finds_the_files_once_the_workspace_has_been_opened(moved, original, monkeypatch):
    shop = Shop(VOICE, Workspace.at(moved))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", shop.workspace.url("mlflow"))
    outputs = mlflow.pyfunc.load_model("models:/voice-title@champion").predict(pd.DataFrame(TEA))
    assert list(outputs["voice_title"]) == ["acme tea plus"]
    run = shop.tracker.client.get_run(shop.version(1).run_id)
    assert run.info.artifact_uri.startswith(moved.as_uri())


def test_a_copy_writes_nothing_into_the_original(original):
    old_run = Shop(VOICE, Workspace.at(original)).version(1).run_id
    before = digest_files(original)
    shop = Shop(VOICE, Workspace.at(shutil.copytree(original, "copy")))
    shop.register("on", val=[{"id": "new", "title": "Acme Rice", "voice_title": "acme rice"}])
    shop.tracker.run(old_run).log_text("note.txt", "added later")

    assert digest_files(original) == before
    assert Path("copy/artifacts", old_run, "artifacts/note.txt").read_text() == "added later"
    assert shelftalk.load("voice", 2, workspace="copy").predict(TEA)[0]["voice_title"] == "acme tea on"
