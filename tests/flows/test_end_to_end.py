"""The real flows, Prefect and MLflow, on the smoke profile. tests/training/ has their decisions."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import shelftalk
from shelftalk_flows.cli import main
from tests.flows.shop import Shop
from tests.helpers import read_csv, variables_for_a_command

SYSTEMS = ["rules", "ebert", "ebert-pointer"]
# Runs a command, and ends the process if it looks up any host but this machine.
OFFLINE = """
import os, sys
def watch(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", b"127.0.0.1", "localhost", None):
        print("called", arguments[0], file=sys.stderr, flush=True)
        os._exit(9)
sys.addaudithook(watch)
from shelftalk_flows.cli import main
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory, sample, tiny_bert):
    shop = Shop(tmp_path_factory.mktemp("shop"), sample[:150], tiny_bert)
    shop.flags += ["--set", f"train.voice=[{', '.join(SYSTEMS)}]"]
    command = [sys.executable, "-c", OFFLINE, "run", "--catalog", shop.catalog, *shop.flags]
    variables = variables_for_a_command()
    shop.first = subprocess.run(command, env=variables, capture_output=True, text=True, cwd=shop.folder)
    assert shop.first.returncode == 0, shop.first.stderr
    shop.parent, *children = shop.runs()
    shop.children = {run.info.run_name: run for run in children}
    shop.challenger = shop.client.get_model_version_by_alias("voice-title", "challenger")
    return shop


def test_the_first_run_shows_titles_scores_and_the_way_to_mlflow(shop):
    for text in ("->", "rougeL", "@challenger is version", "ui --workers 1 --backend-store-uri"):
        assert text in shop.first.stdout
    assert "warning" not in shop.first.stderr.lower()
    assert sorted(file.name for file in shop.folder.iterdir() if file.is_dir()) == ["work space"]


def test_every_stage_and_system_is_a_finished_child_run(shop):
    assert list(shop.children) == ["ingest catalog.csv", "pretrain", *SYSTEMS]
    for run in shop.children.values():
        assert (run.info.status, run.data.tags["mlflow.parentRunId"]) == ("FINISHED", shop.parent.info.run_id)
    assert shop.children["ingest catalog.csv"].data.metrics["rows"] == 150
    assert {"val_masked_word_accuracy", "val_next_sentence_accuracy"} < set(shop.children["pretrain"].data.metrics)


def test_systems_can_be_compared_by_the_same_names(shop):
    for name in SYSTEMS:
        run = shop.children[name]
        assert set(shop.children["rules"].data.metrics) <= set(run.data.metrics)
        assert run.data.params["val_digest"] == shop.children["rules"].data.params["val_digest"]
        table = json.loads(Path(shop.client.download_artifacts(run.info.run_id, "val_worst_titles.json")).read_text())
        scores = [row[table["columns"].index("rougeL")] for row in table["data"]]
        assert scores == sorted(scores)
        assert sum(scores) / len(scores) == pytest.approx(run.data.metrics["val_rougeL"], abs=1e-4)
    assert len(shop.client.get_metric_history(shop.children["ebert"].info.run_id, "train_loss")) == 4


def test_the_best_on_validation_is_the_challenger_and_there_is_no_champion(shop):
    metrics = {name: shop.children[name].data.metrics for name in SYSTEMS}
    scores = {name: found["val_rougeL"] + found["val_facts_kept"] for name, found in metrics.items()}
    assert scores[shop.challenger.tags["system"]] == max(scores.values())
    assert shop.children[shop.challenger.tags["system"]].data.metrics["val_fallback"] < 1
    with pytest.raises(shelftalk.InputError, match="To use the challenger now"):
        shelftalk.load("voice", workspace=shop.workspace)


def test_each_version_is_a_pyfunc_that_loads_in_a_fresh_process(shop):
    items = [{"id": 12, "title": "Acme Rice 2lb", "brand": None}, {"id": 13, "title": None, "brand": None}]
    script = f"""
import json, shelftalk, mlflow, pandas
mlflow.set_tracking_uri({shop.client.tracking_uri!r})
models = [mlflow.pyfunc.load_model(f"models:/voice-title/{{n}}") for n in (1, 2, 3)]
print(json.dumps([model.predict(pandas.DataFrame({items!r})).to_dict("records") for model in models]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=shop.workspace)
    assert done.returncode == 0, done.stderr
    for version, (name, outputs) in enumerate(zip(SYSTEMS, json.loads(done.stdout), strict=True), start=1):
        expected = shelftalk.load("voice", version, workspace=shop.workspace).predict(items)
        assert outputs == [row | {"model": name} for row in expected]
    files = (shop.workspace / "artifacts").rglob("*")
    suffixes = {file.suffix for file in files if "__pycache__" not in file.parts}  # which loading leaves
    assert suffixes <= {"", ".html", ".json", ".onnx", ".png", ".py", ".safetensors", ".txt", ".whl", ".yaml"}


def test_generate_evaluate_and_status_use_the_registry(shop, capsys, tmp_path):
    assert main(["generate", "voice", shop.catalog, "-o", str(tmp_path / "a.csv"), "--model", "2", *shop.flags]) == 0
    assert [(row["id"], row["model"]) for row in read_csv(tmp_path / "a.csv")] == [
        (row["id"], "ebert:2") for row in read_csv(Path(shop.catalog))
    ]
    assert main(["evaluate", "voice", "--data", shop.catalog, "--model", "rules", *shop.flags]) == 0
    assert f"{shop.runs()[-1].data.metrics['eval_rougeL']:.4f} (" in capsys.readouterr().out
    assert main(["status", "--json", *shop.flags]) == 0
    assert json.loads(capsys.readouterr().out)["tasks"]["voice"]["challenger"] == int(shop.challenger.version)


def test_the_same_command_again_redoes_nothing(shop, quick_reports):
    assert shop.stages_run_by("run", "--catalog", shop.catalog) == []


def test_ingest_and_pretrain_alone(shop, capsys):
    assert shop.stages_run_by("ingest", shop.catalog) == []
    assert Path(capsys.readouterr().out.partition("Snapshot: ")[2].strip()).is_file()
    assert shop.stages_run_by("pretrain", "--data", shop.catalog) == ["pretrain"]
    assert "masked words" in capsys.readouterr().err
