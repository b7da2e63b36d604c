"""`shelftalk compare`, and the same comparison after a training."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from shelftalk.registry.tracking import Tracker
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.context import start_run
from shelftalk.training.rivals import compare_with_rivals
from shelftalk.training.settings import TrainingSettings
from shelftalk_flows.cli import main
from tests.helpers import write_csv
from tests.lifecycle.gate.shop import ROWS, SAME_AS_FIRST, TRAINED_ON_MORE, Echo

ONE_WORD_TOO_MANY = -1 / 7  # ROUGE-L of four words against three of them is 6/7


@pytest.fixture
def compare(shop, capsys):
    def run(*words, code=0):
        capsys.readouterr()
        assert main(["compare", *map(str, words), "--workspace", str(shop.workspace.root)]) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words else out + err

    return run


def logged_table(workspace, run_id, name):
    return json.loads(Path(Tracker(workspace).run(run_id).files.download_artifacts(f"{name}.json")).read_text())


def test_it_gives_and_logs_the_difference_on_rows_that_neither_was_trained_on(shop, compare):
    found = compare("voice", TRAINED_ON_MORE, 1, "--json")
    assert {title["id"] for title in found["differing"]} == {row["id"] for row in ROWS[65:]}
    ends = dict.fromkeys(("difference", "low", "high"), ONE_WORD_TOO_MANY)
    assert found["metrics"]["rougeL"] == pytest.approx({"a": 6 / 7, "b": 1, **ends})

    run = shop.tracker.client.get_run(found["run_id"])
    assert run.info.run_name == "compare echo:5 with echo:1"
    assert run.data.metrics["difference_rougeL_high"] == pytest.approx(ONE_WORD_TOO_MANY)
    table = logged_table(shop.workspace, found["run_id"], "differing_titles")
    assert table["columns"][:4] == ["input", "A: echo:5", "B: echo:1", "reference"]
    assert ["Acme lobx Tea | Acme", "acme lobx tea at", "acme lobx tea", "acme lobx tea"] in [
        row[:4] for row in table["data"]
    ]


def test_models_that_write_the_same_differ_by_nothing(compare):
    found = compare("voice", 1, SAME_AS_FIRST, "--json")
    assert {each[end] for each in found["metrics"].values() for end in ("difference", "low", "high")} == {0}
    assert found["differing"] == []


def test_a_pin_hides_nothing_and_rows_that_were_trained_on_are_counted(shop, compare):
    rows = [row | {"voice_title": ""} for row in ROWS[:5]] + ROWS[5:]
    write_csv(Path("all.csv"), rows)
    pin = ["pin", "voice", "all.csv", ROWS[9]["id"], ROWS[9]["voice_title"], "--by", "ann"]
    assert main([*pin, "--workspace", str(shop.workspace.root)]) == 0
    printed = compare("voice", 2, 1, "--data", "all.csv")
    assert "echo:2 scores lower than echo:1 (rougeL -0.143 on 85 rows" in printed
    assert "differ on 90 of 90 rows" in printed
    assert "echo:2 was trained on 25 of the 85 labelled rows" in printed


def test_a_file_without_labels_still_shows_the_titles_that_differ(shop, compare):
    Path("new.csv").write_text("title,size\nAcme Tea,<script>{x}</script>\n")
    found = compare("voice", 2, 1, "--data", "new.csv", "--json")
    assert found["metrics"] == {}
    assert [(title["a"], title["b"], title["reference"]) for title in found["differing"]] == [
        ("acme tea plus", "acme tea", None)
    ]
    file = shop.tracker.run(found["run_id"]).files.download_artifacts("differing_titles.html")
    cells = [cell.text for cell in BeautifulSoup(Path(file).read_text(), "html.parser").find_all("td")]
    assert cells == ["Acme Tea | <script>{x}</script>", "acme tea plus", "acme tea"]


def test_the_tasks_on_listings_and_systems_without_a_version(compare):
    Path("listings.csv").write_text(
        "product_id,title,product_title,good\n"
        "p,Ferrum FD200 Drill,Ferrum FD200 Drill,1\n"
        "p,ferrum fd200 drill FREE SHIPPING!!!,Ferrum FD200 Drill,0\n"
    )
    assert "--data" in compare("product", "consensus", "slot-values", code=2)
    assert "too few labelled rows" in compare("product", "consensus", "slot-values", "--data", "listings.csv")
    found = compare("quality", "policy", "policy", "--data", "listings.csv", "--json")
    assert (found["labelled_rows"], found["metrics"]["mcc"]["difference"]) == (2, 0)


def test_an_exported_model_is_not_taken_for_the_version_of_its_number(shop, compare):
    assert main(["export", "voice", "--model", "2", "-o", "handed", "--workspace", str(shop.workspace.root)]) == 0
    assert "not known which rows echo:2 was trained on" in compare("voice", "./handed", 1, code=2)
    write_csv(Path("few.csv"), ROWS[:3])
    assert len(compare("voice", "./handed", 1, "--data", "few.csv", "--json")["differing"]) == 3
    assert main(["evaluate", "voice", "--model", "./handed", "--data", "few.csv"]) == 0
    assert not Path(".shelftalk").exists()


def after_training(shop, version, earlier):
    with start_run("train voice", TrainingSettings(), shop.workspace) as context:
        warnings = compare_with_rivals(context, VOICE, shop.version(version), earlier)
    query = f"tags.mlflow.parentRunId = '{context.run_id}'"
    children = shop.tracker.client.search_runs([shop.tracker.experiment_id], query)
    return warnings, shop.tracker.client.get_run(context.run_id), children


def test_a_training_logs_the_comparison_with_the_champion_once(shop):
    [warning], parent, [child] = after_training(shop, 2, {"champion": 1, "challenger": 1})
    assert "echo:2 is worse than the champion, echo:1: rougeL is 0.143 lower on 60 validation rows" in warning
    assert parent.data.metrics["voice_vs_champion_rougeL"] == pytest.approx(ONE_WORD_TOO_MANY)
    assert len(logged_table(shop.workspace, child.info.run_id, "differing_titles")["data"]) == 60
    assert child.info.run_id in shop.tracker.client.get_model_version("voice-title", "2").description
    assert after_training(shop, 1, {"champion": 2, "challenger": 1})[0] == []


def test_a_champion_that_cannot_be_loaded_does_not_fail_the_training(shop, monkeypatch):
    monkeypatch.setattr(Echo, "load", lambda *_: 1 / 0)
    [warning], parent, children = after_training(shop, 2, {"champion": 1})
    assert "could not be compared with the champion, echo:1: division by zero" in warning
    assert (parent.info.status, children) == ("FINISHED", [])
