"""The whole way, through the commands, the page in Chromium, the database and MLflow. The ratings are made up."""

import json
from pathlib import Path

import pandas as pd
import pytest
from mlflow import MlflowClient

from shelftalk.data.snapshot import read_snapshot
from shelftalk.data.split import Split, family
from shelftalk_flows.cli import main
from tests.helpers import PATIENCE, read_csv, write_csv
from tests.lifecycle.review.helpers import served

TEAS = [f"{a}{b}x" for a in ("ba", "do", "fi", "gu") for b in "bcdfgjmnprstvwz"]
SMALL = ["--set", "review.voice.products=6", "--set", "review.voice.raters=2"]
# With fewer than 20 validation rows, two versions would be compared on hundreds of bundled products.
HALF_TO_VALIDATE = "--set split.val=0.5 --set split.test=0"


@pytest.fixture
def shelftalk(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": tea, "title": f"Acme {tea} Grn Tea 2 oz", "voice_title": f"2 ounces of acme {tea} tea"} for tea in TEAS
    ]
    write_csv(tmp_path / "catalog.csv", rows)

    def run(command, code=0):
        assert main([*command.split(), *SMALL]) == code, capsys.readouterr()
        return capsys.readouterr().out

    return run


def train(shelftalk, spelling):
    """Each spelling of "grn" gives another version."""
    Path("words.yaml").write_text(f"abbreviations: {{grn: {spelling}}}")
    return shelftalk(f"train voice --data catalog.csv --system rules --set words=words.yaml {HALF_TO_VALIDATE}")


def rate_in_the_page(page, url, scores, correction):
    """Two people give each title the score of the spelling that it has. Returns the tea that was corrected."""
    page.set_default_timeout(1000 * PATIENCE)
    corrected = None
    for name in ("Ann", "Bo"):
        page.goto(f"{url}/name")
        page.fill("[name=name]", name)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        while page.locator("#title").count():
            *_, tea, spelling, _ = words = page.inner_text("#title").split()
            planted = "2" not in words
            if not corrected and not planted:
                page.fill("textarea", correction.format(corrected := tea))
                page.keyboard.press("Enter")
            with page.expect_navigation():
                page.keyboard.press("2" if planted else scores[spelling])
    assert "The round is complete" in page.inner_text("main")
    return corrected


def rate_in_sheets(shelftalk, scores):
    """The same two people, in a spreadsheet each."""
    shelftalk("review export voice -o sheet.csv")
    rows = pd.read_csv("sheet.csv", dtype=str, keep_default_na=False).to_dict("records")
    for row in rows:
        words = row["title"].split()
        row["score"] = scores[words[-2]] if "2" in words else "2"
    write_csv(Path("sheet.csv"), rows)
    for name in ("Ann", "Bo"):
        shelftalk(f"review import voice sheet.csv --rater {name} --not-a-copy")


def generate(shelftalk):
    shelftalk("generate voice catalog.csv -o titles.csv")
    return {row["id"]: row for row in read_csv(Path("titles.csv"))}


def test_refused_then_promoted_then_rolled_back(shelftalk, browser, tmp_path, quick_reports):
    assert "review open voice --trial" in train(shelftalk, "grain")
    assert "0 of 22 ratings of 11 titles" in shelftalk("review open voice")
    with served(tmp_path / ".shelftalk") as server, browser.new_page() as page:
        pinned = rate_in_the_page(page, server.url, {"grain": "2"}, "2 ounces of acme {} tea with grain")
    assert "FAIL  Mean score: 2.000" in shelftalk("promote voice", code=3)
    shelftalk("generate voice catalog.csv -o titles.csv", code=2)

    train(shelftalk, "green")
    shelftalk("review open voice")
    rate_in_sheets(shelftalk, {"green": "5"})
    verdict = shelftalk("promote voice --by Cy")
    assert verdict.startswith("Promoted: rules:2")
    assert shelftalk("promote voice") == verdict
    titles = generate(shelftalk)
    assert titles.pop(pinned)["status"] == "pinned"
    assert {(row["model"], row["voice_title"].split()[-2]) for row in titles.values()} == {("rules:2", "green")}

    train(shelftalk, "greener")
    assert "of 17 titles for 6 products" in shelftalk("review open voice")
    rate_in_sheets(shelftalk, {"green": "4", "greener": "5"})
    assert "Against the champion, rules:2: +1.000" in shelftalk("promote voice --by Cy")
    assert {row["model"] for row in generate(shelftalk).values()} == {"rules:3"}
    shelftalk("rollback voice --by Di --reason complaints")
    assert {row["model"] for row in generate(shelftalk).values()} == {"rules:2"}

    status = json.loads(shelftalk("status --json"))
    voice = status["tasks"]["voice"]
    assert (voice["champion"], voice["challenger"], voice["round"]) == (2, 3, None)
    assert [(event["version"], event["by"]) for event in voice["history"]] == [(2, "Cy"), (3, "Cy"), (2, "Di")]
    assert "3 -> 2     rolled back  Di  complaints" in shelftalk("status")

    client = MlflowClient(status["tracking_uri"], status["tracking_uri"])
    runs = client.search_runs(
        ["1"], "params.system = 'rules' and metrics.human_mean > 0", order_by=["metrics.human_mean"]
    )
    assert [(run.data.metrics["human_mean"], run.data.tags["verdict"]) for run in runs[:2]] == [
        (2, "refused"),
        (5, "promoted"),
    ]
    run, first = client.search_runs(["1"], "attributes.run_name LIKE 'promote promoted: voice rules:2%'")
    assert (run.data.tags["verdict"], run.data.metrics) == ("promoted", first.data.metrics)
    assert Path(client.download_artifacts(run.info.run_id, "verdict.txt")).read_text() == verdict.rstrip("\n")

    snapshot = read_snapshot(shelftalk("ingest catalog.csv").partition("Snapshot: ")[2].strip())
    [row] = [row for row in snapshot if "grain" in row["voice_title"]]
    assert (row["id"], row["split"]) == (pinned, Split().side(family(f"Acme {pinned} Grn Tea 2 oz")))
