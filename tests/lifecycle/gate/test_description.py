"""What a reviewer reads on a version's page in MLflow. All ratings here are made up."""

import re
from pathlib import Path

import pytest
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from shelftalk.core.limits import Limits
from shelftalk.lifecycle.gate.description import describe_history
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.promotion import PromotionRequest
from shelftalk.lifecycle.gate.stages import check_guards, judge_round
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.context import start_run
from shelftalk.training.settings import TrainingSettings
from tests.lifecycle.gate.shop import Shop
from tests.release.test_release import unpack

LONGEST_DESCRIPTION = 5_000  # of MLflow's column in PostgreSQL


@pytest.fixture
def shop(shop):
    for version in shop.registry.versions():
        shop.tracker.client.update_model_version("voice-title", str(version.number), "")
    return shop


def description(champions, version):
    return champions.tracker.client.get_model_version("voice-title", str(version)).description


def promote(shop, by="cy", override=None, reference=None):
    """Returns the name of its run."""
    limits = Limits(overall_margin=1, category_margin=1)
    with start_run("promote voice", TrainingSettings(), shop.workspace) as context:
        guards = check_guards(context, VOICE, limits)
        judge_round(context, VOICE, limits, guards, PromotionRequest(by, override, reference))
    return shop.tracker.client.get_run(context.run_id).info.run_name


def linked_verdicts(champions, version):
    runs = re.findall(r"\(#/experiments/1/runs/(\w+)/artifacts/verdict.txt", description(champions, version))
    return [Path(champions.tracker.run(run).files.download_artifacts("verdict.txt")).read_text() for run in runs]


def test_it_tells_of_a_trial_a_refusal_an_override_and_a_rollback(shop):
    shop.tracker.client.update_model_version("voice-title", "1", "Ask Di before you delete this.")
    shop.open(1, trial=True)
    shop.rate()
    assert promote(shop) == "promote provisional: voice echo:1"
    shop.open(2)
    shop.rate(lambda role, at: 2)
    assert promote(shop, "bo") == "promote refused: voice echo:2"
    assert promote(shop, "di", "the <b>launch</b>") == "promote overridden: voice echo:2"
    shop.roll_back("ed", "complaints")

    first, second = description(shop, 1), description(shop, 2)
    assert first.startswith("Ask Di before you delete this.")
    assert re.findall(r"UTC: \*\*(.+?)\*\*", first) == [
        "The champion again after a rollback",
        "Replaced",
        "Promoted provisionally",
    ]
    assert "by cy. Reason: passed a trial round. Trial round 1 gave a mean score of 5.00 on 20 products." in first
    assert "**Rolled back** by ed. Reason: complaints. Version 1 became the champion." in second
    assert "**Promoted by override** by di. Reason: the &#60;b&#62;launch" in second
    assert "Round 2 gave a mean score of 2.00 on 20 products. It did not pass: Mean score: 2.000" in second
    assert "bo ran the gate" in second
    assert [verdict.partition(":")[0] for verdict in linked_verdicts(shop, 2)] == ["Overridden", "Not promoted"]


def test_an_open_round_tags_its_versions_and_shows_no_figures(shop):
    shop.crown(1)
    shop.open(2)
    shop.rate(lambda role, at: 3 + 2 * (at % 2))
    assert promote(shop) == "promote extended: voice echo:2"
    assert "History" not in description(shop, 2) and "Round 2" not in description(shop, 1)
    tags = [shop.tracker.client.get_model_version("voice-title", number).tags["round"] for number in "12"]
    assert tags == ["2", "2"]


def test_a_long_history_gives_way_to_a_persons_notes(shop):
    notes = "word " * 600
    shop.tracker.client.update_model_version("voice-title", "1", notes)
    for turn in range(2):
        for version in "12":
            shop.promote(override=f"turn {turn} " + "<" * 100 + "a" * 9_000, reference=version)
    found = description(shop, 1)
    assert found.startswith(notes) and len(found) <= LONGEST_DESCRIPTION
    assert "turn 1" in found and "turn 0" not in found


def test_the_history_of_another_workspace_stays(shop):
    shop.crown(1)
    shop.workspace.file("reviews").unlink()
    elsewhere = Shop(VOICE, shop.workspace)
    elsewhere.promote(override="a launch", reference="2")
    assert "passed a full round" in description(shop, 1) and "Replaced" in description(shop, 1)


def test_a_description_that_is_refused_does_not_stop_a_promotion(shop, monkeypatch):
    def refuse(*_):
        raise MlflowException("no permission")

    monkeypatch.setattr(MlflowClient, "update_model_version", refuse)
    promote(shop, override="a launch", reference="2")
    assert shop.champion == 2


def test_the_versions_of_the_first_release_are_described(tmp_path):
    champions = Champions(VOICE, Workspace.at(unpack("0.1.0", tmp_path) / "workspace"))
    describe_history(champions.tracker, VOICE, champions.reviews)
    found = description(champions, 8)
    rows = len((tmp_path / "catalog.csv").read_text().splitlines()) - 1
    score = champions.tracker.client.get_run(champions.version(8).run_id).data.metrics["val_rougeL"]
    assert found.startswith("ebert-pointer") and f"catalog.csv: {rows} rows" in found and f"rougeL {score:.3f}" in found
    assert "**Promoted** by cy" in found and "mean score of 4.50" in found
    assert linked_verdicts(champions, 8)[0].startswith("Promoted: ebert-pointer:8")
    assert "shelftalk promote voice" in champions.tracker.client.get_registered_model("voice-title").description
