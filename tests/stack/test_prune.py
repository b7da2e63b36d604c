"""Pruning a team's bucket and a company's MLflow server, and training after it. The ratings are made up."""

from pathlib import Path

import pytest
import requests
from mlflow.store.artifact.http_artifact_repo import HttpArtifactRepository

import shelftalk
from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from shelftalk_flows.cli import main
from tests.lifecycle.gate.shop import ROWS, Shop
from tests.mlflow_server import mlflow_server
from tests.training.shop import LibraryShop


@pytest.fixture(autouse=True)
def echo(monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")


def stock(folder):
    """Version 1 is the challenger. Nothing needs version 2, which has snapshots of its own and a downloaded copy."""
    shop = Shop(VOICE, Workspace.at(folder))
    shop.register("plus")
    shop.register("at", train=ROWS[:65], val=ROWS[65:])
    shop.registry.set_challenger(1)
    shop.registry.load(shop.registry.get(2))
    return shop


def numbers(shop):
    return sorted(version.number for version in shop.registry.versions())


def test_on_s3(office, monkeypatch):
    for name, value in office.variables.items():
        monkeypatch.setenv(name, value)
    shop = stock(".shelftalk")
    kept = shop.registry.get(1)
    assert main(["prune", "--delete"]) == 0

    listed = office.servers["S3"].client.list_objects_v2(Bucket="shop", Prefix=f"{office.name}/store/")["Contents"]
    left = [f"s3://shop/{each['Key']}" for each in listed if each["Size"]]
    assert sorted(name for name in left if not name.startswith(kept.source)) == sorted(kept.dataset.snapshots())
    assert list(Path(".shelftalk/stages").iterdir()) == []
    assert shelftalk.load("voice", "challenger", workspace="empty").name == "echo:1"
    shop.register("on")
    assert numbers(shop) == [1, 3]


def test_on_a_server_that_other_workspaces_and_teams_use(tmp_path, monkeypatch, capsys):
    with mlflow_server(tmp_path / "server") as url:
        monkeypatch.setenv("SHELFTALK_MLFLOW", url)
        monkeypatch.setenv("SHELFTALK_PREFIX", "theirs-")
        theirs = stock("theirs")
        monkeypatch.setenv("SHELFTALK_PREFIX", "ours-")
        ours = stock(".shelftalk")
        colleague = Shop(VOICE, Workspace.at("colleague", Team()))
        colleague.register("on")
        colleague.promote("a test", "3")
        colleague.promote("a test", "1")
        colleague.register("with")
        files = tmp_path / "server" / "files" / ours.tracker.experiment_id
        [unneeded] = files.glob(f"{ours.registry.get(2).run_id}/artifacts/model")

        with monkeypatch.context() as patch:
            patch.setattr(HttpArtifactRepository, "delete_artifacts", refuse)
            assert main(["prune", "--delete"]) == 2
        assert "cannot delete the files" in capsys.readouterr().err
        assert numbers(ours) == [1, 2, 3, 4]

        with colleague.tracker.start("train voice") as training:
            colleague.tracker.run(ours.registry.get(4).run_id).tag("mlflow.parentRunId", training.id)
            assert main(["prune", "--delete"]) == 0
        assert (numbers(ours), numbers(theirs)) == ([1, 3, 4], [1, 2])
        assert not unneeded.exists()
        needed = {Path(path).name for path in ours.registry.get(1).dataset.snapshots()}
        assert {file.name for file in files.rglob("*.parquet")} == needed
        assert {file.name for file in Path(".shelftalk/snapshots").iterdir()} == needed
        assert list(Path(".shelftalk/stages").iterdir()) == []
        assert shelftalk.load("voice", 3, workspace="empty").name == "echo:3"

        assert main(["prune", "--delete"]) == 0
        ours.register("for")
        assert numbers(ours) == [1, 3, 5]


def refuse(*_):
    raise requests.HTTPError("405 Client Error: Method Not Allowed")


def test_a_pruned_version_is_trained_again_under_a_new_number(tmp_path, sample, quick_reports):
    shop = LibraryShop(tmp_path, sample[:60], "none")
    shop.train(systems=["rules"])
    shop.client.delete_registered_model_alias("voice-title", "challenger")
    assert main(["prune", "--delete", "--workspace", str(shop.workspace)]) == 0
    assert list(shop.workspace.glob("stages/rules-*")) == []
    shop.train(systems=["rules"])
    assert shelftalk.load("voice", "challenger", workspace=shop.workspace).name == "rules:2"
