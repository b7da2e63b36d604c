"""Commands in an empty workspace."""

import json
import subprocess
import sys

import pytest

from shelftalk_flows.cli import main
from tests.helpers import read_csv, write_csv


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "in.csv", [{"sku": "01", "title": "Acme Rice 2lb"}, {"sku": "02", "title": ""}])


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "shelftalk_flows", "--help"], capture_output=True, text=True
    )
    assert "generate" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"torch", "prefect", "mlflow", "pandas", "pydantic"}


def test_say_uses_rules_and_says_so(capsys, tmp_path):
    assert main(["say", "Pizza Sauce, 14 oz", "--brand", "Acme", "--container", "jar"]) == 0
    assert capsys.readouterr() == ("a 14 ounce jar of acme pizza sauce\n", "(by rules)\n")
    assert not (tmp_path / ".shelftalk").exists()


def test_say_takes_a_users_units(capsys, tmp_path):
    (tmp_path / "words.yaml").write_text("units: {bushel: {kind: size, written: [bu]}}")
    assert main(["say", "Acme Corn 2 bu", "--set", "words=words.yaml"]) == 0
    assert capsys.readouterr().out == "2 bushels of acme corn\n"


def test_generate_writes_a_row_for_every_item(tmp_path):
    assert main(["generate", "voice", "in.csv", "-o", "out.csv", "--model", "rules", "--set", "columns.id=sku"]) == 0
    rows = read_csv(tmp_path / "out.csv")
    assert 0.9 < float(confidence := rows[0]["confidence"]) < 1
    assert [list(row.values()) for row in rows] == [
        ["01", "Acme Rice 2lb", "2 pounds of acme rice", confidence, "ok", "", "rules"],
        ["02", "", "", "0.0", "rejected", "empty title", "rules"],
    ]


def test_status_gives_the_tracking_uri(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFTALK_WORKSPACE", "elsewhere")
    assert main(["status", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["tracking_uri"] == f"sqlite:///{tmp_path.resolve()}/elsewhere/mlflow.db"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("generate voice in.csv -o out.csv", "--model challenger"),
        ("generate voice in.csv -o out.csv --model 3", "no version 3"),
        ("generate voice in.csv -o out.csv --model ebert", "--system ebert"),
        ("generate voice in.csv -o out.csv --model rulez", "nearest is 'rules'"),
        ("generate voice in.csv -o out.xls --model rules", "must end in"),
        ("generate voice in.csv -o in.csv --model rules", "the input too"),
        ("generate voice gone.csv -o out.csv --model rules", "gone.csv"),
        ("generate vioce in.csv -o out.csv", "nearest is 'voice'"),
        ("evaluate voice --data in.csv --model rules", "no column 'voice_title'"),
        ("train voice --data in.csv --system ebret", "nearest is 'ebert'"),
        ("pretrain --data in.csv", "no column 'description'"),
        ("ingest in.csv --set columns.title=name", "Columns found: sku, title"),
        ("run --config cpuu", "nearest is 'cpu'"),
        ("status --workspace in.csv", "not a folder"),
        ("say <br>", "no words"),
        ("review open voice", "has no version"),
        ("review export voice -o sheet.csv", "no open review round"),
        ("review import voice in.csv --rater ann", "no column 'item'"),
        ("review serve", "nothing is trained"),
        ("review invite ann --url host", "the page's address"),
        ("promote voice", "has no version"),
        ("promote voice --override urgent", "--by NAME"),
        ("promote voice --override= --by ann", "cannot be empty"),
        ("promote voice --model 2", "goes with --override"),
        ("promote voice --set gate.voice.floor=nan", "finite"),
        ("rollback voice", "has no version"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_nothing(capsys, tmp_path, command, cause):
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["in.csv"]
