"""Title quality, product titles and the search, through the real flows on the smoke profile."""

import json

import mlflow
import pandas as pd
import pytest

from shelftalk.data.split import group
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.systems.forests import Forest
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.training.search import stage
from shelftalk.training.search.study import draw_trials
from shelftalk.training.search.trials import cross_validate
from shelftalk_flows.cli import main
from tests.flows.shop import Shop
from tests.helpers import job, read_csv, write_csv


@pytest.fixture(scope="module")
def shop(tmp_path_factory, offers, tiny_bert):
    shop = Shop(tmp_path_factory.mktemp("listings"), offers, tiny_bert)
    assert main(["train", "product", "--data", shop.catalog, "--system", "select", *shop.flags]) == 2  # no judge yet
    assert main(["run", "--listings", shop.catalog, *shop.flags]) == 0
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
    assert suffixes <= {"", ".json", ".onnx", ".png", ".py", ".safetensors", ".txt", ".whl", ".yaml"}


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


def test_an_interrupted_search_neither_repeats_nor_loses_a_trial(shop, monkeypatch):
    tried, real = [], cross_validate

    def counted(task, kind, settings, *rest):
        tried.append(settings.split_columns)
        if len(tried) == 3:
            raise RuntimeError("stopped")
        return real(task, kind, settings, *rest)

    monkeypatch.setattr(stage, "cross_validate", counted)
    command = ["search", "--data", shop.catalog, "--system", "rf-features", "--set", "systems.rf-features.trials=5"]
    assert [main([*command, "--set", "seed=7", *shop.flags]) for _ in range(3)] == [1, 0, 0]
    space = {name: values for name, values in QUALITY.system("rf-features").space.items() if name != "trees"}
    drawn = [trial["split_columns"] for trial in draw_trials(space, 5, seed=7)]
    assert tried == [*drawn[:3], *drawn[2:]]
    [search] = [r for r in shop.runs() if r.info.run_name == "search rf-features" and r.data.params["seed"] == "7"]
    trials = [run for run in shop.runs() if run.data.tags.get("mlflow.parentRunId") == search.info.run_id]
    assert [(float(run.data.params["split_columns"]), run.info.status) for run in trials] == [
        (v, "FINISHED") for v in drawn
    ]
    assert drawn != [trial["split_columns"] for trial in draw_trials(space, 5, seed=8)]


def test_folds_keep_a_products_listings_together(offers):
    items, held_out, real = QUALITY.examples(offers), [], Forest.predict

    class Watched(Forest):
        @classmethod
        def fit(cls, job, settings):
            judge = super().fit(job, settings)
            judge.seen = {group(item) for item in job.train}
            return judge

        def predict(self, rows):
            assert not self.seen & {group(row) for row in rows}
            held_out.extend(row["id"] for row in rows)
            return real(self, rows)

    assert len(cross_validate(QUALITY, Watched, Forest.settings_type(trees=3), job(items, ""), 3).folds) == 3
    assert sorted(held_out) == sorted(row["id"] for row in offers)
