"""Pruning a local workspace. tests/stack/test_prune.py has S3 and a server. The ratings are made up."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mlflow import MlflowClient
from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

import shelftalk
from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.lifecycle.pruning.pruner import Pruner
from shelftalk.lifecycle.refresh.state import RefreshState
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from shelftalk.training.context import start_run
from shelftalk_flows.cli import main
from shelftalk_flows.config import load_config
from tests.helpers import wait_for, write_csv
from tests.lifecycle.gate.shop import ROWS, Shop
from tests.training.shop import LibraryShop

ECHO = "tests.lifecycle.gate.shop:Echo"
NAME = "voice-title"
DELETE = ["prune", "--delete"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Version 1 is the challenger. Version 3 has snapshots of its own."""
    workspace = Workspace.at(LibraryShop(tmp_path_factory.mktemp("original"), ROWS, "none").workspace)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", ECHO)
        shop = Shop(VOICE, workspace)
        shop.register("plus")
        shop.register("on")
        shop.register("at", train=ROWS[:65], val=ROWS[65:])
    shop.registry.set_challenger(1)
    return workspace.root


@pytest.fixture
def shop(original, monkeypatch):
    """A copy, in the default workspace. So no test would pass if a prune deleted the original's files."""
    monkeypatch.setitem(SYSTEMS, "echo", ECHO)
    shutil.copytree(original, ".shelftalk")
    return Shop(VOICE, Workspace.at())


def numbers(shop):
    return sorted(version.number for version in shop.registry.versions())


def package(shop, number):
    return Path(".shelftalk/artifacts", shop.registry.get(number).run_id, "artifacts", "model")


def stored_bytes():
    folders = [Path(".shelftalk", name) for name in ("artifacts", "snapshots", "stages")]
    return sum(file.stat().st_size for folder in folders for file in folder.rglob("*") if file.is_file())


def assert_all_load(shop):
    for version in shop.registry.versions():
        assert shelftalk.load("voice", version.number).predict(ROWS[:1])[0]["status"] == "ok"
        assert shop.registry.dataset(version).sides()["train"]


def test_it_lists_first_and_then_frees_what_it_listed(shop, capsys):
    run = shop.tracker.run(shop.registry.get(3).run_id)
    run.log_metrics({"val_rougeL": 0.5})
    run.log_text("model-notes.txt", "stays")
    before = stored_bytes()
    assert main(["prune"]) == 0
    listed = capsys.readouterr().out
    assert (numbers(shop), stored_bytes()) == ([1, 2, 3], before)
    assert "echo:1  alias challenger" in listed

    assert main(DELETE) == 0
    freed = f"{(before - stored_bytes()) / 1e6:.2f} MB"
    assert f"To free {freed}" in listed
    assert f"Freed {freed}" in capsys.readouterr().out
    assert numbers(shop) == [1]
    assert list(Path(".shelftalk").glob("artifacts/*/artifacts/model")) == [package(shop, 1)]
    assert len(list(Path(".shelftalk/snapshots").iterdir())) == 2
    assert shop.tracker.client.get_run(run.id).data.metrics == {"val_rougeL": 0.5}
    assert [file.path for file in run.files.list_artifacts()] == ["model-notes.txt"]
    assert_all_load(shop)


def test_an_empty_workspace_stays_empty():
    assert main(DELETE) == 0
    assert list(Path().iterdir()) == []


def with_a_round(shop):
    shop.open(reference="3", trial=True)
    shop.open(replace=True, trial=True)


def with_a_history(shop):
    shop.promote("a test", "3")
    shop.promote("a test", "1")


def with_a_refresh(shop):
    state = RefreshState(shop.workspace)
    state.tasks["voice"].unreviewed = 3
    state.save()


def as_a_start(shop):
    shop.tracker.run(shop.registry.get(1).run_id).log_settings({"start_digest": "at"})


def with_a_copy(shop, source):
    shop.tracker.client.create_registered_model("theirs")
    shop.tracker.client.create_model_version("theirs", source)


NEEDS = {
    "alias mine": lambda shop: shop.tracker.client.set_registered_model_alias(NAME, "mine", "3"),
    "round 1": with_a_round,
    "in the history of champions": with_a_history,
    "refresh will open a round": with_a_refresh,
    "the start of voice-title echo:1": as_a_start,
    "its tags say": lambda shop: shop.tracker.client.set_model_version_tag(NAME, "3", "round", "7"),
    "version 1 of theirs": lambda shop: with_a_copy(shop, f"{shop.registry.get(3).source}/artifacts"),
    "version 1 of theirs has": lambda shop: with_a_copy(shop, f"models:/{NAME}/3"),
}


@pytest.mark.parametrize("reason", NEEDS)
def test_a_needed_version_stays_with_its_data(shop, reason, capsys):
    NEEDS[reason](shop)
    assert main(DELETE) == 0
    assert f"echo:3  {reason}" in capsys.readouterr().out
    assert numbers(shop) == [1, 3]
    assert_all_load(shop)


def test_files_that_are_not_ours_stay(shop):
    outside = Path(shutil.move(package(shop, 2), "outside")).absolute()
    package(shop, 2).symlink_to(outside)
    third = shop.registry.get(3)
    tags = {"system": "echo", "digest": "by hand"}
    shop.tracker.client.create_model_version(NAME, outside.as_uri(), third.run_id, tags)
    assert main(DELETE) == 0
    assert numbers(shop) == [1, 2, 3, 4]
    assert shelftalk.load("voice", 4).predict([{"title": "Tea"}])[0]["voice_title"] == "tea on"


def test_a_snapshot_that_a_person_ingested_stays(shop):
    with start_run("ingest", load_config(), shop.workspace) as context:
        ingested = ingest_dataset(context, VOICE.table, str(write_csv(Path("catalog.csv"), ROWS[:65]))).data
    own = shop.registry.get(3).dataset
    assert own.data == ingested
    assert main(DELETE) == 0
    assert (Path(own.data).exists(), Path(own.val).exists()) == (True, False)


@pytest.mark.parametrize(
    "step",
    [(MlflowClient, "delete_model_version"), (MlflowClient, "set_tag"), (MlflowClient, "delete_registered_model_tag")],
)
def test_a_second_prune_finishes_one_that_was_stopped(shop, step, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(*step, stop)
        assert main(DELETE) == 1
    assert_all_load(shop)
    assert main(DELETE) == 0
    assert list(Path(".shelftalk").glob("artifacts/*/artifacts/model")) == [package(shop, 1)]
    assert len(list(Path(".shelftalk/snapshots").iterdir())) == 2
    assert shop.tracker.client.get_registered_model(NAME).tags == {}


def test_it_stops_if_files_outlast_their_deletion(shop, monkeypatch, capsys):
    monkeypatch.setattr(LocalArtifactRepository, "delete_artifacts", lambda *_: None)
    assert main(DELETE) == 2
    assert "cannot delete the files" in capsys.readouterr().err
    assert numbers(shop) == [1, 2]


def test_an_alias_that_is_set_after_the_listing_saves_its_version(shop):
    pruner = Pruner(shop.workspace)
    plan = pruner.plan()
    shop.tracker.client.set_registered_model_alias(NAME, "mine", "3")
    pruner.delete(plan)
    assert numbers(shop) == [1, 3]
    assert_all_load(shop)


@pytest.mark.parametrize("lock", ["flow", "opening"])
def test_it_waits_for_a_training_or_a_round_that_is_being_opened(shop, lock, monkeypatch):
    told = []
    monkeypatch.setattr("shelftalk.storage.workspace.tell", told.append)
    with ThreadPoolExecutor() as pool:
        with shop.workspace.lock(lock):
            pruning = pool.submit(main, DELETE)
            wait_for(lambda: told or pruning.done(), pause=0.05)
            shop.registry.set_challenger(3)
        assert pruning.result() == 0
    assert numbers(shop) == [3]
