"""`evaluate --predictions` and `--json`, as a user runs them."""

import json
from pathlib import Path

import pytest

from shelftalk.registry.tracking import Tracker
from shelftalk_flows.cli import main
from shelftalk_flows.config import Setup

CATALOG = """id,title,voice_title
a,Acme Mint Tea 9oz,9 ounces of acme mint tea
b,Acme Rice 2lb,2 pounds of acme rice
"""
LISTINGS = """product_id,title,product_title,good
p,Ferrum FD200 Drill,Ferrum FD200 Drill,1
p,ferrum drill FREE SHIPPING,Ferrum FD200 Drill,0
q,Nimbo K7 Kettle,Nimbo K7 Kettle,1
q,Nimbo K7 Kettle,Nimbo K7 Kettle,0
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """One for all, as making MLflow's store takes seconds."""
    return str(tmp_path_factory.mktemp("workspace"))


@pytest.fixture
def evaluate(workspace, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(task, data, predictions, *flags, code=0):
        Path("data.csv").write_text(data)
        Path("said.csv").write_text(predictions)
        capsys.readouterr()
        files = ["--data", "data.csv", "--predictions", "said.csv"]
        assert main(["evaluate", task, *files, "--workspace", workspace, *flags]) == code
        return capsys.readouterr()

    return run


def test_titles_are_scored_as_written_and_logged(evaluate, workspace):
    said = "id,voice_title,confidence\nb,3 pounds of acme rice,0.4\na,9 ounces of acme mint tea,0.9\nz,tea,1\n"
    out, err = evaluate("voice", CATALOG, said, "--json")
    metrics = json.loads(out)
    expected = {
        "rows": 2,
        "rougeL": (1 + 4 / 5) / 2,
        "fact_check_passed": 0.5,
        "facts_kept": 0.5,
        "invented_number": 0.5,
        "calibration_error": (0.1 + 0.4) / 2,
        "facts_kept_in_surest_half": 1,
        "missing_predictions": 0,
    }
    assert {name: metrics[name] for name in expected} == pytest.approx(expected)
    assert not {"fallback", "raw_rougeL", "brand_kept"} & metrics.keys()
    assert "Ignoring 1 predictions" in err

    tracker = Tracker(Setup(workspace=workspace).load()[1])
    newest = tracker.client.search_runs([tracker.experiment_id])[0]
    assert newest.data.params["predictions"] == "said.csv"
    assert newest.data.metrics["eval_rougeL"] == pytest.approx(0.9)
    assert "eval_calibration.json" in [file.path for file in tracker.client.list_artifacts(newest.info.run_id)]


def test_a_missing_title_is_wrong_and_is_counted_aloud(evaluate):
    out, err = evaluate("voice", CATALOG, "id,voice_title\na,9 ounces of acme mint tea\n")
    assert "1 of 2 rows have no prediction" in err
    assert "said.csv on 2 titles" in out
    assert ["rougeL", "0.5000"] in [line.split()[:2] for line in out.splitlines()]
    assert "calibration_error" not in out


@pytest.mark.parametrize(
    ("data", "said", "joined_by"),
    [
        (CATALOG, CATALOG, "id"),
        (CATALOG, "voice_title\n9 ounces of acme mint tea\n2 pounds of acme rice\n", "row order"),
        ("title,voice_title\nTea,tea\nRice,rice\n", "id,title,voice_title\n1,Rice,rice\n2,Tea,tea\n", "title"),
        (
            "title,brand,voice_title\nTea,Acme,acme tea\nTea,Nimbo,nimbo tea\n",
            "title,voice_title\nTea,acme tea\nTea,nimbo tea\n",
            "title and row order",
        ),
    ],
)
def test_each_way_to_join(evaluate, data, said, joined_by):
    out, err = evaluate("voice", data, said, "--json")
    assert f"to the data by {joined_by}\n" in err
    assert json.loads(out)["exact"] == 1


@pytest.mark.parametrize(
    "data",
    [
        "title,brand,voice_title\nTea,Acme,acme tea\nTea,Acme,acme tea\n,,\nTea,Nimbo,nimbo tea\n???,,x\n",  # no ids
        "id,title,voice_title\n-a,Acme Tea,acme tea\n-a,Acme Rice,acme rice\nb,Nimbo Tea,nimbo tea\n",
    ],
)
def test_our_own_output_scores_as_its_model_does(evaluate, workspace, capsys, data):
    Path("in.csv").write_text(data)
    flags = ["--model", "rules", "--workspace", workspace]
    assert main(["generate", "voice", "in.csv", "-o", "out.csv", *flags]) == 0
    capsys.readouterr()
    assert main(["evaluate", "voice", "--data", "in.csv", "--json", *flags]) == 0
    of_model = json.loads(capsys.readouterr().out)
    of_file = json.loads(evaluate("voice", data, Path("out.csv").read_text(), "--json").out)
    assert (of_file.pop("missing_predictions"), of_file["rows"]) == (0, 2)
    assert of_file.items() <= of_model.items()


def test_product_titles(evaluate):
    said = "product_id,product_title\nq,Nimbo K9 Kettle\np,Ferrum FD200 Drill\n"
    metrics = json.loads(evaluate("product", LISTINGS, said, "--json").out)
    assert (metrics["rows"], metrics["exact"], metrics["fact_check_passed"]) == (2, 0.5, 0.5)
    assert json.loads(evaluate("product", LISTINGS, LISTINGS, "--json").out)["exact"] == 1


def test_verdicts(evaluate):
    metrics = json.loads(evaluate("quality", LISTINGS, LISTINGS, "--json").out)
    assert (metrics["rows"], metrics["mcc"]) == (4, 100)
    assert "brier" not in metrics

    data = "id,title,good\n1,Drill,1\n2,drill drill,0\n3,Kettle,1\n4,kettle!!,0\n"
    said = 'id,good,confidence\n1,yes,"0,9"\n2,False,0.2\n3,0,0.4\n'
    metrics = json.loads(evaluate("quality", data, said, "--json").out)
    assert (metrics["correct"], metrics["missing_predictions"]) == (0.5, 1)
    assert metrics["brier"] == pytest.approx((0.01 + 0.04 + 0.36 + 1) / 4)


@pytest.mark.parametrize(
    ("task", "data", "said", "message"),
    [
        ("voice", CATALOG, "id,voice_title\nx,tea\n", "no id of said.csv is in data.csv"),
        ("voice", CATALOG, "title,voice_title\nSoap,soap\n", "no title of said.csv is in data.csv"),
        ("voice", CATALOG, "id,voice_title\na,tea\na,tea\n", "said.csv repeats the id 'a'"),
        ("voice", CATALOG, "id,text\na,tea\n", "said.csv has no column 'voice_title'"),
        ("voice", CATALOG, "id,voice_title\n", "said.csv has no rows"),
        ("voice", CATALOG, "id,voice_title\na,\n", "no voice_title for any labelled row"),
        ("voice", CATALOG, "voice_title\ntea\n", "cannot be joined by their order"),
        ("voice", CATALOG, "id,voice_title,confidence\na,tea,87\n", "prediction 1: confidence must be a number from"),
        ("voice", CATALOG, "id,voice_title,confidence\na,tea,high\n", "not 'high'"),
        ("voice", CATALOG + "c,Acme Rice 2lb,rice\n", "title,voice_title\nAcme Rice 2lb,rice\n", "several rows of"),
        ("product", LISTINGS, "product_id,product_title\np,Drill\np,Saw\n", "product_id is repeated"),
        ("quality", LISTINGS, "good\n1\nmaybe\n0\n1\n", "prediction 2: good must be 1 or 0, not 'maybe'"),
    ],
)
def test_bad_predictions_get_a_clear_error(evaluate, task, data, said, message):
    out, err = evaluate(task, data, said, "--json", code=2)
    assert message in err
    assert out == ""


def test_a_model_and_predictions_exclude_each_other(evaluate):
    assert "not both" in evaluate("voice", CATALOG, CATALOG, "--model", "champion", code=2).err
