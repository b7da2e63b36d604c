"""The teacher with Prefect, and in a refresh that retrains. A mock server stands in for the model."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from shelftalk.data.snapshot import read_snapshot
from tests.helpers import PATIENCE, read_csv, variables_for_a_command, wait_for, write_csv
from tests.lifecycle.refresh.shop import RefreshingShop
from tests.mock_teacher import MockTeacher, error, title_in

KEY = "sk-secret-0123456789"
OLD = [{"id": thing, "title": f"Nimbo {thing}"} for thing in ("Mug", "Lamp", "Kettle")]
NEW = [{"id": thing, "title": f"Zorvex {thing}"} for thing in ("Drill", "Chair", "Pillow", "Helmet")]


@pytest.fixture
def teacher():
    with MockTeacher(lambda prompt: f"a {title_in(prompt)}") as server:
        yield server


def test_a_killed_command_goes_on_and_stores_no_key(teacher, tmp_path):
    write_csv(Path("catalog.csv"), OLD + NEW)
    command = [sys.executable, "-m", "shelftalk_flows", "label", "voice", "catalog.csv", "-o", "labels.csv"]
    command += ["--count", "5", *(f"--set={each}" for each in (*teacher.settings, "teacher.concurrency=1"))]
    variables = variables_for_a_command()
    variables |= {"SHELFTALK_TEACHER_KEY": KEY, "OPENAI_LOG": "debug", "PREFECT_LOGGING_LEVEL": "INFO"}
    answer = teacher.answer
    killed = threading.Event()

    def hang_at_the_third(prompt):
        if len(teacher.received) == 3:
            killed.wait(PATIENCE)
        return answer(prompt)

    teacher.answer = hang_at_the_third
    with subprocess.Popen(command, env=variables) as process:
        wait_for(lambda: len(teacher.received) == 3 or process.poll() is not None)
        process.kill()
    killed.set()
    assert len(teacher.received) == 3 and not Path("labels.csv").exists()

    rerun = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert "Replies: 3 new, 2 from earlier runs" in rerun.stdout, rerun.stderr
    assert len(read_csv(Path("labels.csv"))) == 5 and set(teacher.prompts[:2]).isdisjoint(teacher.prompts[2:])
    assert teacher.received[-1].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in rerun.stdout + rerun.stderr
    stored = [file for file in tmp_path.rglob("*") if file.suffix == ".db" or "artifacts" in file.parts]
    assert {"mlflow.db", "prefect.db", "reviews.db"} <= {file.name for file in stored}
    assert [file for file in stored if file.is_file() and KEY.encode() in file.read_bytes()] == []


def test_drift_is_labelled_within_the_budget_once_the_teacher_is_back(tmp_path, teacher, quick_reports):
    settings = ("train.voice=[rules]", "refresh.triggers.drifted_products=4", "teacher.refresh_count=3")
    shop = RefreshingShop(tmp_path, OLD, "unused", *teacher.settings, *settings)
    shop.refresh(OLD)
    assert not teacher.received

    teacher.answer = lambda prompt: error(401)
    report = shop.refresh(OLD + NEW)
    assert "NOT FINISHED: the teacher at" in report and "The challenger is rules:1" in report
    assert len(read_csv(Path("out/voice.csv"))) == 7

    teacher.received.clear()
    teacher.answer = lambda prompt: f"a {title_in(prompt)}"
    report = shop.refresh(OLD + NEW)
    assert "Labels for drifted voice products, model-labelled: mock-1" in report and "Tokens: 300 in" in report
    assert "Retraining voice, because of 3 new labels from the teacher" in report
    registry = shop.champions.registry
    dataset = registry.dataset(registry.get(registry.aliases()["challenger"]))
    labels = {(row["voice_title"], row["label_source"]) for row in read_snapshot(dataset.data) if row["voice_title"]}
    assert labels == {(f"a {title_in(prompt).lower()}", "model-labelled: mock-1") for prompt in teacher.prompts}
    assert all("Zorvex" in prompt for prompt in teacher.prompts)

    assert "No reason to retrain" in shop.refresh(OLD + NEW)
    assert len(teacher.received) == 3 and "champion" not in registry.aliases()
