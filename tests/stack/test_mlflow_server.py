"""A company's plain MLflow server, with no database or bucket of ours. All ratings here are made up."""

import json
from itertools import count
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from mlflow import MlflowClient

import shelftalk
from shelftalk.common.errors import InputError, OutageError
from shelftalk.storage.outage import raise_outage
from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from shelftalk_flows.cli import main
from tests.helpers import write_csv
from tests.lifecycle.gate.shop import Shop
from tests.mlflow_server import mlflow_server

TEA = [{"title": "Acme Tea"}]
_NUMBERS = count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with mlflow_server(tmp_path_factory.mktemp("mlflow")) as url:
        yield url


@pytest.fixture
def prefix(server, monkeypatch):
    """Each test is a team of its own on the one server."""
    prefix = f"team{next(_NUMBERS)}-"
    monkeypatch.setenv("SHELFTALK_MLFLOW", server)
    monkeypatch.setenv("SHELFTALK_PREFIX", prefix)
    monkeypatch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
    return prefix


@pytest.fixture
def shop(prefix):
    shop = Shop(VOICE, Workspace.at("first"))
    for ending in ("plus", "on"):
        shop.register(ending)
    return shop


def served(folder):
    [row] = shelftalk.load("voice", workspace=folder).predict(TEA)
    return row["model"], row["voice_title"]


def test_a_training_goes_to_the_server_and_loads_in_an_empty_folder(server, prefix, sample, tiny_bert, monkeypatch):
    write_csv(Path("catalog.csv"), sample[:200])
    train = ["train", "voice", "--data", "catalog.csv", "--config", "smoke", "--set", f"encoder={tiny_bert}"]
    with monkeypatch.context() as before_the_server:
        before_the_server.delenv("SHELFTALK_MLFLOW")
        before_the_server.delenv("SHELFTALK_PREFIX")
        assert main(train) == 0
    local_store = Path(".shelftalk/mlflow.db").read_bytes()
    assert main(train) == 0  # whose finished stages name the runs of the local store
    assert Path(".shelftalk/mlflow.db").read_bytes() == local_store

    client = MlflowClient(server, server)
    experiment = client.get_experiment_by_name(f"{prefix}shelftalk")
    runs = {run.info.run_name: run for run in client.search_runs([experiment.experiment_id])}
    assert "val_rougeL" in runs["ebert-pointer"].data.metrics
    assert runs["train voice"].data.tags["shelftalk_version"] == shelftalk.__version__
    assert "voice_val_leaderboard.png" in [file.path for file in client.list_artifacts(runs["train voice"].info.run_id)]

    at_home = shelftalk.load("voice", "ebert-pointer").predict(sample[:5])
    assert shelftalk.load("voice", "ebert-pointer", workspace="empty").predict(sample[:5]) == at_home
    assert not list(Path("empty").glob("*.db"))


def test_the_champion_is_served_from_any_folder_and_by_mlflow_itself(shop, server, prefix, monkeypatch):
    shop.crown(1)
    assert served("empty") == ("echo:1", "acme tea plus")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    pyfunc = mlflow.pyfunc.load_model(f"models:/{prefix}voice-title@champion")
    assert list(pyfunc.predict(pd.DataFrame(TEA))["voice_title"]) == ["acme tea plus"]


def test_mlflow_prints_nothing_among_the_results(shop, capsys):
    write_csv(Path("catalog.csv"), [{"title": "Acme Tea", "voice_title": "acme tea plus"}])
    capsys.readouterr()
    assert main(["evaluate", "voice", "--data", "catalog.csv", "--model", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["exact"] == 1


def test_an_alias_moved_by_hand_is_marked_in_every_folder(shop, server, prefix):
    shop.crown(1)
    shop.crown(2)
    MlflowClient(server, server).set_registered_model_alias(f"{prefix}voice-title", "champion", "1")
    assert served("first") == served("empty") == ("echo:1 (set outside the gate)", "acme tea plus")


def test_a_version_is_reviewed_in_a_folder_that_never_saw_its_data(shop):
    Shop(VOICE, Workspace.at("second")).crown(2)
    assert served("first") == ("echo:2", "acme tea on")


def test_with_a_teams_store_every_folder_has_the_same_history(server, prefix, office):
    team = office.team.model_copy(update={"mlflow": server, "prefix": prefix})
    one = Shop(VOICE, Workspace.at("one", team))
    for number, ending in enumerate(("plus", "on"), start=1):
        one.register(ending)
        one.crown(number)
    assert Shop(VOICE, Workspace.at("other", team)).roll_back("bo", "").number == 1
    assert [action for action, *_ in one.history()] == ["promoted", "promoted", "rolled back"]
    assert not office.ask("SELECT * FROM information_schema.tables WHERE table_schema = 'mlflow'")
    with pytest.raises(InputError, match=f"team.mlflow={server}"):
        Shop(VOICE, Workspace.at("other", team.model_copy(update={"mlflow": None, "prefix": None})))


def test_two_teams_do_not_see_each_others_models(shop, monkeypatch, capsys):
    monkeypatch.setenv("SHELFTALK_PREFIX", "other-")
    assert main(["status", "--json"]) == 0
    status = json.loads(capsys.readouterr().out)["tasks"]["voice"]
    assert (status["model"], status["versions"]) == ("other-voice-title", [])


@pytest.mark.parametrize("other", [{"mlflow": None, "prefix": None}, {"prefix": "mistyped-"}])
def test_ratings_are_never_applied_to_another_registrys_versions(shop, server, prefix, other):
    shop.open(1)
    with pytest.raises(InputError, match=f"team.mlflow={server} .* team.prefix={prefix}"):
        Shop(VOICE, Workspace.at("first", Team(**other)))
    assert MlflowClient(server, server).get_experiment_by_name("mistyped-shelftalk") is None
    assert not Path("first/mlflow.db").exists()


def test_a_forgotten_setting_does_not_serve_the_baseline(shop, monkeypatch, capsys):
    shop.crown(1)
    monkeypatch.delenv("SHELFTALK_MLFLOW")
    monkeypatch.delenv("SHELFTALK_PREFIX")
    assert main(["say", "Acme Tea", "--workspace", "first"]) == 2
    assert "set team.mlflow=" in capsys.readouterr().err


def test_a_laptops_ratings_are_not_applied_to_the_servers_versions(shop):
    laptop = Shop(VOICE, Workspace.at("laptop", Team(mlflow=None, prefix=None)))
    laptop.register("")
    laptop.open(1)
    with pytest.raises(InputError, match="shelftalk backup"):
        shelftalk.load("voice", 1, workspace="laptop")


def test_a_server_that_is_lost_and_comes_back_at_another_address(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with mlflow_server(tmp_path / "server") as url:
        monkeypatch.setenv("SHELFTALK_MLFLOW", url)
        shop = Shop(VOICE, Workspace.at("first"))
        shop.register("plus")
        shop.crown(1)
    with pytest.raises(mlflow.MlflowException) as lost:
        shop.register("on")
    with pytest.raises(OutageError, match="lost MLflow"):
        raise_outage(lost.value, shop.workspace.team)
    with mlflow_server(tmp_path / "server") as url:
        monkeypatch.setenv("SHELFTALK_MLFLOW", url)
        assert served("first") == ("echo:1", "acme tea plus")
