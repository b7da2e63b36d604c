"""The first release's workspace goes to a team's store, from there to a plain MLflow server, and back to a folder."""

import contextlib
import io
import json
from pathlib import Path

import pandas as pd
import pytest

from shelftalk.lifecycle.backup.restoring import restore_backup
from shelftalk.lifecycle.backup.saving import save_backup
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.promotion import PromotionRequest, decide
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.transfer.writing import ModelWriter
from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.helpers import read_csv, wait_for, write_csv
from tests.lifecycle.backup.stores import everything_in, tables_of
from tests.mlflow_server import mlflow_server
from tests.release.answers import BUILT_IN
from tests.release.test_release import answers_of, unpack
from tests.training.shop import LibraryShop

RELEASE = "0.1.0"


def flags_of(workspace):
    team = [f"--set=team.{name}={value}" for name, value in workspace.team.model_dump().items() if value]
    return ["--workspace", str(workspace.root), *team]


def command(workspace, *words):
    """In this process. Gives what it prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main([*words, "--config", "shop.yaml", *flags_of(workspace)]) == 0
    return printed.getvalue()


def what_users_see(workspace):
    """The status but for the names that depend on the store, and the champions' titles with their marks."""
    tasks = json.loads(command(workspace, "status", "--json"))["tasks"]
    for task in tasks.values():
        del task["model"]
        task["versions"] = [(version["version"], version["system"]) for version in task["versions"]]
    titles = {}
    for task, file in (("voice", "catalog.csv"), ("product", "listings.csv")):
        command(workspace, "generate", task, file, "-o", "out.csv")
        titles[task] = read_csv(Path("out.csv"))
    return tasks, titles


def ratings_of(workspace):
    rows = map(dict, tables_of(workspace)["ratings"])
    return sorted([row["item_code"], row["rater"], row["score"], row["correction"]] for row in rows)


@pytest.fixture
def laptop(tmp_path):
    return Workspace.at(unpack(RELEASE, tmp_path) / "workspace")


def test_the_first_release_moves_to_a_team_then_to_a_server_and_home_again(office, laptop, tmp_path):
    team = office.workspace
    command(laptop, "backup", "-o", office.address("laptop.zip"))
    seen = what_users_see(laptop)
    assert {row["status"] for row in seen[1]["voice"]} >= {"ok", "pinned"}

    # The first restore is killed when it has some of the runs.
    tracker = Tracker(team)
    with office.start("first", "restore", office.address("laptop.zip")) as restore:
        finished = "attributes.status = 'FINISHED'"
        wait_for(lambda: tracker.client.search_runs([tracker.experiment_id], finished), pause=0.1)
        restore.kill()
    if not tracker.client.search_runs([tracker.experiment_id], f"attributes.run_name = 'restore' and {finished}"):
        command(team, "restore", office.address("laptop.zip"))
    assert ratings_of(team) == answers_of(RELEASE)["ratings"]
    assert what_users_see(team) == seen
    stored = everything_in(team)
    original = everything_in(laptop)
    for part in ("reviews", "trials", "files"):
        assert stored[part] == original[part]
    built_in = str(BUILT_IN / "workspace")
    assert stored["runs"] == {name: run.replace(built_in, "<store>") for name, run in original["runs"].items()}

    command(team, "backup", "-o", "team.zip")
    with mlflow_server(tmp_path / "server") as url:
        company = Workspace.at(tmp_path / "company", Team(mlflow=url, prefix="grocery-"))
        command(company, "restore", "team.zip")
        assert what_users_see(company) == seen

        # A colleague with an empty folder has the champion, and the rows that it was trained on.
        colleague = Workspace.at(tmp_path / "colleague", company.team)
        assert json.loads(command(colleague, "status", "--json"))["tasks"]["voice"]["marks"] == []
        registry = Champions(VOICE, colleague).registry
        assert registry.name == "grocery-voice-title"
        assert all(registry.dataset(registry.read().champion).sides().values())

        for snapshot in colleague.snapshots.iterdir():
            (company.snapshots / snapshot.name).unlink()  # which the backup must then fetch
        command(company, "backup", "-o", "company.zip")

    home = Workspace.at(tmp_path / "home")
    command(home, "restore", "company.zip")
    assert everything_in(home) == stored
    check_work_goes_on(team)


def check_work_goes_on(team):
    """Each of these steps takes an id from a sequence of PostgreSQL's."""
    command(team, "review", "export", "voice", "-o", "sheet.csv")
    sheet = pd.read_csv("sheet.csv", dtype=str, keep_default_na=False).to_dict("records")
    write_csv(Path("sheet.csv"), [row | {"score": "4"} for row in sheet])
    assert "It is complete" in command(team, "review", "import", "voice", "sheet.csv", "--rater", "bo", "--not-a-copy")
    command(team, "review", "open", "voice", "--model", "rules", "--replace")
    champions = Champions(VOICE, team)
    decide(champions, VOICE.limits, None, PromotionRequest("cy", "to try it", "1"))
    voice = json.loads(command(team, "status", "--json"))["tasks"]["voice"]
    assert (voice["champion"], [event["version"] for event in voice["history"]]) == (1, [8, 1])
    assert [dict(row)["id"] for row in tables_of(team)["rounds"]].count(5) == 1


@pytest.mark.usefixtures("quick_reports")
def test_the_next_training_reuses_the_versions_and_the_encoder(office, sample, tiny_bert, tmp_path, capsys):
    systems = "train.voice=[rules, ebert]"
    (tmp_path / "old").mkdir()
    old = LibraryShop(tmp_path / "old", sample[:100], tiny_bert, systems)
    assert old.train() == ["pretrain", "rules", "ebert"]
    save_backup(Workspace.at(old.workspace), tmp_path / "laptop.zip")

    # The same folder becomes the cache of the team's store, and from there the work goes on to a new one.
    team = Workspace.at(old.workspace, office.team)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ModelWriter, "publish", lambda _: office.servers["database"].stop())
        assert main(["restore", "laptop.zip", *flags_of(team)]) == 1
    assert "run the command again" in capsys.readouterr().err
    office.servers["database"].start()
    restore_backup(team, tmp_path / "laptop.zip")
    save_backup(office.workspace, tmp_path / "team.zip")
    (tmp_path / "new").mkdir()
    new = LibraryShop(tmp_path / "new", sample[:100], tiny_bert, systems)
    restore_backup(Workspace.at(new.workspace), tmp_path / "team.zip")

    capsys.readouterr()
    assert new.train() == ["rules", "ebert"]  # they are only scored again
    told = capsys.readouterr().err
    assert "Reusing eBERT" in told and "Training" not in told
    assert new.registered() == ["ebert", "rules"]
    [pretraining] = [run.info.run_id for run in new.runs() if run.info.run_name == "pretrain"]
    assert [run.data.tags["pretrain"] for run in new.runs() if run.info.run_name == "train voice"] == [pretraining] * 2
