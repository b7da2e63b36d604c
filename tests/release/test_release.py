"""Today's code opens all that each earlier release stored. keep.py made the archives, with made-up ratings."""

import contextlib
import json
import re
import sqlite3
import tarfile
import warnings
from pathlib import Path

import mlflow
import pandas as pd
import pytest

import shelftalk
from shelftalk.core.model import ChangedOutputsWarning
from shelftalk.data.snapshot import read_snapshot
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from tests.helpers import read_csv, write_csv
from tests.release.answers import best_candidates, command, status, stored_pins, stored_ratings

HERE = Path(__file__).parent
RELEASES = [path.stem for path in sorted(HERE.glob("*.json"))]


def answers_of(release):
    return json.loads((HERE / f"{release}.json").read_text(encoding="utf-8"))


def every_version():
    return [
        pytest.param(release, version, id=f"{release}-{version['system']}:{version['version']}")
        for release in RELEASES
        for version in answers_of(release)["versions"]
    ]


def unpack(release, folder):
    with tarfile.open(HERE / f"{release}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def unpinned_shops(tmp_path_factory):
    """Copies for the tests that only ask a model. A pyfunc serves no pins, so these have none."""
    folders = {release: unpack(release, tmp_path_factory.mktemp("release")) for release in RELEASES}
    for folder in folders.values():
        with contextlib.closing(sqlite3.connect(folder / "workspace" / "reviews.db")) as database, database:
            database.execute("DELETE FROM pins")
        with contextlib.chdir(folder):
            status()  # as the manual says to, before MLflow itself is used
    return folders


@pytest.fixture(params=RELEASES)
def answers(request, tmp_path, monkeypatch):
    """The release's answers. The test runs in a fresh copy of its shop."""
    monkeypatch.chdir(unpack(request.param, tmp_path))
    return answers_of(request.param)


@pytest.mark.parametrize(("release", "version"), every_version())
def test_a_version_loads_and_answers_as_it_did(unpinned_shops, release, version, monkeypatch):
    workspace = unpinned_shops[release] / "workspace"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{workspace}/mlflow.db")
    inputs = answers_of(release)["inputs"][version["inputs"]]
    is_voice_network = "candidates" in version
    may_change = is_voice_network or version["task"] == "product"
    with warnings.catch_warnings():
        # A later fact check may serve another title than a voice network's or a product system's first.
        warnings.simplefilter("ignore" if may_change else "error", ChangedOutputsWarning)
        model = shelftalk.load(version["task"], version["version"], workspace=workspace)
        pyfunc = mlflow.pyfunc.load_model(f"models:/{model.task.model_name}/{version['version']}")

    outputs = model.predict(inputs)
    from_pyfunc = pyfunc.predict(pd.DataFrame(inputs)).to_dict("records")
    assert from_pyfunc == [output | {"model": version["system"]} for output in outputs]

    # A champion's marks follow its name, and the release left them out where it was asked for by number.
    unmarked = [output | {"model": output["model"].partition(" (")[0]} for output in outputs]
    for now, then in zip(unmarked, version["outputs"], strict=True):
        if version["task"] == "product":
            assert (now["product_id"], now["model"]) == (then["product_id"], then["model"])
            if then["status"] == "ok" and now["product_title"] != then["product_title"]:
                own = [row for row in inputs if row["product_id"] == now["product_id"]]
                gave_way = version["system"] == "ebert-fusion" and now["product_title"]
                assert model.task.fact_check(then["product_title"], own, model.lexicon) or gave_way
        elif version["task"] == "quality":
            # Another processor rounds int8 weights a little differently.
            assert now == then | {"confidence": pytest.approx(then["confidence"], abs=0.01)}
        elif is_voice_network:
            assert now["voice_title"] and now["status"] in ("ok", "fallback")
            assert (now["id"], now["model"]) == (then["id"], then["model"])
        else:
            # The confidence of `rules` is worked out by the installed code, which may get better at it.
            assert now == then | {"confidence": now["confidence"]}
    if is_voice_network:
        assert best_candidates(model, inputs) == version["candidates"]


def with_the_keys_of(then, now):
    """A later release may add keys."""
    if isinstance(then, dict):
        return {key: with_the_keys_of(value, now[key]) for key, value in then.items()}
    return now


def test_versions_aliases_rounds_and_history_are_there(answers):
    assert with_the_keys_of(answers["status"]["tasks"], status()["tasks"]) == answers["status"]["tasks"]
    assert stored_ratings() == answers["ratings"]
    assert stored_pins() == answers["pins"]


def test_a_version_keeps_the_users_own_words(answers):
    asked = answers["own_words"]
    [output] = shelftalk.load("voice", "challenger", workspace="workspace").predict([asked["input"]])
    assert output["voice_title"] == asked["voice_title"]
    # The file itself is still read, too.
    said = command("say", asked["input"]["title"], "--model", "rules", "--set", "words=words.yaml")
    assert said.strip() == asked["voice_title"]


@pytest.mark.parametrize(("task", "file"), [("voice", "catalog.csv"), ("product", "listings.csv")])
def test_the_champion_serves_the_pins(answers, task, file):
    command("generate", task, file, "-o", "out.csv")
    key, label = TASKS[task].outputs[0], TASKS[task].label
    served = [[task, row[key], row[label]] for row in read_csv(Path("out.csv")) if row["status"] == "pinned"]
    assert served
    assert sorted(served) == [pin for pin in answers["pins"] if pin[0] == task]


def test_the_open_round_can_be_finished(answers):
    command("review", "export", "voice", "-o", "sheet.csv")
    sheet = pd.read_csv("sheet.csv", dtype=str, keep_default_na=False).to_dict("records")
    write_csv(Path("sheet.csv"), [row | {"score": "4"} for row in sheet])
    assert "It is complete" in command("review", "import", "voice", "sheet.csv", "--rater", "bo", "--not-a-copy")


def test_every_versions_snapshots_are_read(answers):
    for task in TASKS.values():
        given = read_csv(Path(f"{task.table.name}.csv"))
        for version in Champions(task, Workspace.at("workspace")).registry.versions():
            assert {row["id"] for row in read_snapshot(version.dataset.data)} == {row["id"] for row in given}
            assert all(version.dataset.labelled(task.label).values())


def test_refresh_goes_on_from_its_state(answers):
    first, *others = read_csv(Path("catalog.csv"))
    write_csv(Path("catalog.csv"), [first | {"title": "Acme Rice 2 lb"}, *others])
    command("refresh")

    report = Path("titles/report.txt").read_text()
    products = {row["product_id"] for row in read_csv(Path("listings.csv"))}
    assert f"0 new, 1 changed, 0 removed, {len(others)} unchanged" in report
    assert f"0 new, 0 changed, 0 removed, {len(products)} unchanged" in report
    assert report.count("No reason to retrain") == len(TASKS)
    [changed] = [row for row in read_csv(Path("titles/voice.csv")) if row["id"] == first["id"]]
    assert changed["title"] == "Acme Rice 2 lb"
    assert with_the_keys_of(answers["status"]["tasks"], status()["tasks"]) == answers["status"]["tasks"]


@pytest.mark.parametrize("release", RELEASES)
def test_the_archive_holds_no_pickle_and_names_no_user(release):
    with tarfile.open(HERE / f"{release}.tar.xz") as archive:
        for entry in archive:
            content = archive.extractfile(entry).read() if entry.isfile() else b""
            assert not entry.uname and not entry.name.endswith((".pkl", ".pyc"))
            assert not re.search(rb"/(?:home|root|Users)/|/\.venv/", content), entry.name
