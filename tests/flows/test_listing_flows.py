"""Title quality, product titles and the search, through the real flows on the smoke profile."""

import json

import mlflow
import pandas as pd
import pytest

from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk_flows.cli import main
from shelftalk_flows.runtime.temporary_server import start_server
from tests.flows.shop import Shop
from tests.helpers import read_csv, wait_for, write_csv


def prefect_client():
    """Of the server that this process's commands use."""
    from prefect.client.orchestration import SyncPrefectClient  # it reads its settings on import, so after a command

    return SyncPrefectClient(start_server(meanwhile=lambda: None))


def latest_flow_run():
    with prefect_client() as client:
        return max(client.read_flow_runs(), key=lambda run: run.created)


def task_graph(flow_run_id):
    """For each finished task run's name, the names of those that it waited for."""
    from prefect.client.schemas.filters import FlowRunFilter

    with prefect_client() as client:
        runs = client.read_task_runs(flow_run_filter=FlowRunFilter(id={"any_": [flow_run_id]}))
    names = {run.id: run.name for run in runs}
    finished = [run for run in runs if run.state.is_completed()]
    return {run.name: {names.get(earlier.id) for earlier in run.task_inputs.get("wait_for", [])} for run in finished}


@pytest.fixture(scope="module")
def shop(tmp_path_factory, offers, tiny_bert):
    shop = Shop(tmp_path_factory.mktemp("listings"), offers, tiny_bert)
    # One forest and one BiLSTM are searched, and the others have the same settings to search.
    for name in ("rf-features", "rf-bow-features", "bilstm-features"):
        shop.flags += ["--set", f"systems.{name}.trials=0"]
    shop.flags += ["--set", "folds=2"]
    assert main(["train", "product", "--data", shop.catalog, "--system", "select", *shop.flags]) == 2  # no judge yet
    assert main(["run", "--listings", shop.catalog, *shop.flags]) == 0
    shop.flow_run_id = latest_flow_run().id
    shop.by_name = {run.info.run_name: run for run in shop.runs()}
    return shop


def artifacts(shop, name):
    return {file.path for file in shop.client.list_artifacts(shop.by_name[name].info.run_id)}


def test_every_system_is_registered_and_the_best_trial_is_what_was_trained(shop):
    for task in (QUALITY, PRODUCT):
        versions = shop.client.search_model_versions(f"name = '{task.model_name}'")
        assert {version.tags["system"] for version in versions} == set(task.systems) - {"policy"}
    search, trained = shop.by_name["search rf-bow"], shop.by_name["rf-bow"]
    trials = [run for run in shop.runs() if run.data.tags.get("mlflow.parentRunId") == search.info.run_id]
    best = max(trials, key=lambda run: run.data.metrics["cv_mcc"])
    assert len(trials) == 2
    assert trained.data.params["split_columns"] == best.data.params["split_columns"]
    assert trained.data.params["trees"] == "5"  # the profile's, and so not searched
    assert artifacts(shop, "search rf-bow") == {"history.png", "importances.png"}
    assert "importances.png" in artifacts(shop, "rf-features")
    judge = shop.client.get_model_version_by_alias("title-quality", "challenger")
    assert shop.by_name["select"].data.params["judge"] == f"{judge.tags['system']}:{judge.version}"
    suffixes = {file.suffix for file in (shop.workspace / "artifacts").rglob("*")}
    assert suffixes <= {"", ".html", ".json", ".onnx", ".png", ".py", ".safetensors", ".txt", ".whl", ".yaml"}


def test_prefect_shows_each_stage_by_name_with_edges_from_the_plan_to_the_challenger(shop):
    expected = {"ingest the listings": set()}
    for task in (QUALITY, PRODUCT):
        plan = f"plan {task.name}"
        systems = task.systems.keys() - {"policy"}
        expected[plan] = {"ingest the listings"}
        for name in systems:
            expected[f"train {name}"] = {plan}
            expected[f"evaluate {name}"] = {f"train {name}"}
        expected[f"choose the {task.name} challenger"] = {plan, *(f"evaluate {name}" for name in systems)}
    for name in ("rf-bow", "bilstm"):
        expected |= {f"{name} trial 1": set(), f"{name} trial 2": set(), f"search {name}": set()}
        expected[f"train {name}"].add(f"search {name}")

    # Prefect records task runs in the background.
    wait_for(lambda: len(task_graph(shop.flow_run_id)) >= len(expected))
    assert task_graph(shop.flow_run_id) == expected


def test_the_leaderboard_sets_our_figures_beside_the_papers(shop):
    assert {"quality_val_leaderboard.png", "product_test_leaderboard.png"} <= artifacts(shop, "run")
    [file] = (shop.workspace / "artifacts").rglob("quality_val_leaderboard.json")
    table = pd.read_json(file, orient="split").set_index("system")
    assert list(table["mcc"]) == sorted(table["mcc"], reverse=True)
    assert table["mcc"].to_dict() == pytest.approx(
        {name: shop.by_name[name].data.metrics["val_mcc"] for name in QUALITY.systems.keys() - {"policy"}}, abs=1e-4
    )
    assert table["paper_mcc"]["bilstm-features"] == pytest.approx(44.7)


def test_check_generate_and_the_pyfunc_agree(shop, offers, tmp_path):
    def run(*command):
        assert (
            main([*command, shop.catalog, "-o", str(tmp_path / "out.csv"), "--model", "challenger", *shop.flags]) == 0
        )
        return read_csv(tmp_path / "out.csv")

    checked = run("check")
    assert [row["id"] for row in checked] == [row["id"] for row in offers]
    lenient = run("check", "--precision", "0.05")
    assert 0 < sum(row["good"] == "1" for row in checked) < sum(row["good"] == "1" for row in lenient)
    titles = run("generate", "product")
    assert [row["product_id"] for row in titles] == list(dict.fromkeys(row["product_id"] for row in offers))
    for task, expected in ((QUALITY, checked), (PRODUCT, titles)):
        model = mlflow.pyfunc.load_model(shop.client.get_model_version_by_alias(task.model_name, "challenger").source)
        assert list(model.predict(pd.DataFrame(offers))[task.label].astype(str)) == [r[task.label] for r in expected]


@pytest.mark.parametrize("task", ["quality", "product"])
def test_the_same_review_and_gate_serve_these_tasks(shop, offers, task, tmp_path, capsys):
    sheet, model = tmp_path / "sheet.csv", {"quality": "rf-bow-features", "product": "consensus"}[task]
    assert main(["review", "open", task, "--trial", "--model", model, *shop.flags]) == 0
    assert main(["review", "export", task, "-o", str(sheet), *shop.flags]) == 0
    good = {row["title"]: row["good"] for row in offers}
    rows = pd.read_csv(sheet, dtype=str, keep_default_na=False).to_dict("records")
    rows = [row | {"score": good[row["title"]] if task == "quality" else "good"} for row in rows]
    rows = shop.noticing(task, rows)
    corrected = next(row for row in rows if row["score"] != "bad")
    corrected["correction"] = " ".join(reversed(corrected["title"].split()))
    assert main(["review", "import", task, str(write_csv(sheet, rows)), "--rater", "ann", *shop.flags]) == 0
    assert main(["promote", task, "--set", f"gate.{task}.floor=0.3", *shop.flags]) == 0
    assert ("Fallbacks: 0.00%" in capsys.readouterr().out) == (task == "product")
    assert main(["status", "--json", *shop.flags]) == 0
    assert json.loads(capsys.readouterr().out)["tasks"][task]["provisional"]
    if task == "product":
        assert main(["generate", task, shop.catalog, "-o", str(sheet), *shop.flags]) == 0
        assert [row["product_title"] for row in read_csv(sheet) if row["status"] == "pinned"] == [
            corrected["correction"]
        ]


def test_the_search_command_shows_the_settings_that_were_trained(shop, capsys):
    assert shop.stages_run_by("search", "--data", shop.catalog, "--system", "rf-bow") == []
    best = shop.by_name["rf-bow"].data.params["split_columns"]
    assert ["systems.rf-bow.split_columns", best] in [line.split() for line in capsys.readouterr().out.splitlines()]
