"""A model's labels are marked wherever they go, and never help a version through the gate. All ratings are made up."""

import json
from pathlib import Path

import pytest

from shelftalk.common.errors import InputError
from shelftalk.core.limits import Limits
from shelftalk.core.model import Model
from shelftalk.data.settings import FileSettings
from shelftalk.lifecycle.gate import guards
from shelftalk.lifecycle.gate.rules import RuleState
from shelftalk.lifecycle.review.sheets import read_sheet
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.comparison import held_out_rows
from shelftalk_flows.cli import main
from tests.helpers import write_csv
from tests.lifecycle.gate.shop import ROWS, Shop, failed
from tests.training.shop import LibraryShop


def marked(rows, source="model-labelled: qwen", ending=""):
    return [row | {"label_source": source, "voice_title": row["voice_title"] + ending} for row in rows]


@pytest.fixture
def new_shop(workspace, tmp_path):
    return Shop(VOICE, workspace.at(LibraryShop(tmp_path, ROWS, "unused").workspace))


def test_agreeing_with_a_teacher_neither_promotes_nor_hides_a_loss_on_peoples_labels(new_shop):
    shop = new_shop
    val = marked(ROWS[10:30], source="") + marked(ROWS[30:], ending=" plus")
    for ending in ("", "plus"):
        shop.register(ending, train=marked(ROWS[:10]), val=val)
    shop.registry.set_model_labelled(shop.version(2), "all are model-labelled")
    shop.crown(1)
    round_ = shop.open(2)
    assert {product.key for product in round_.drawn}.isdisjoint(row["id"] for row in ROWS[:10])
    assert not any(item.ratings for item in round_.items)
    assert shop.promote().outcome == "waiting"
    shop.rate()
    verdict = shop.promote(overall_margin=0.02)
    assert failed(verdict) == ["Overall score on validation"]
    assert verdict.metrics["guard_overall_lead"] == pytest.approx(-1 / 7)  # on all 80 rows it would lead
    assert "For echo:2, all are model-labelled. No label counts as a rating." in verdict.text()


def test_a_teachers_labels_stand_in_for_peoples_and_pins_never_do(new_shop):
    shop = new_shop
    for ending in ("", "plus"):
        shop.register(ending, val=marked(ROWS[30:60], source="pinned") + marked(ROWS[60:]))
    first, second = shop.version(1), shop.version(2)
    assert held_out_rows(VOICE, shop.tracker, [second, first]).rows == [
        row for row in shop.registry.dataset(second).sides()["val"] if row["label_source"] != "pinned"
    ]
    overall, _ = guards._rules_against(shop, second, first, Limits())
    assert "30 of the 30 references are model-labelled (qwen)" in overall.figure


@pytest.mark.parametrize(("source", "state"), [("", RuleState.PASS), ("model-labelled: qwen", RuleState.FAIL)])
def test_only_a_persons_label_excuses_a_number_that_the_input_lacks(lexicon, monkeypatch, source, state):
    model = Model.untrained(VOICE, "rules", lexicon)
    monkeypatch.setattr(type(VOICE), "serve", lambda *_: VOICE.reject("")._replace(text="5 teas", status="ok"))
    blank = {"container": "", "size": "", "true_brand": ""}
    validation = [row | blank for row in marked(ROWS[:20], source, ending=" 5")]
    invented, _ = guards._fact_rules(model, validation, [], Limits())
    assert invented.state == state


def test_a_file_of_labels_is_no_review_sheet_even_with_its_columns():
    rows = [row | {"item": "bcd", "score": "5"} for row in marked(ROWS[:3])]
    with pytest.raises(InputError, match="is model-labelled, and only people rate"):
        read_sheet(write_csv(Path("labels.csv"), rows), FileSettings())


def test_the_mark_follows_the_labels_through_a_training(workspace, tmp_path, quick_reports, capsys):
    shop = LibraryShop(tmp_path, marked(ROWS[:30]) + marked(ROWS[30:40], source="Di"), "unused")
    val = str(write_csv(Path("val.csv"), marked(ROWS[40:45]) + marked(ROWS[45:47], source="")))
    shop.train(systems=["echo"], val=val)
    trained_on = "30 of the 40 training labels are model-labelled (qwen)"
    scored_on = "5 of the 7 references are model-labelled (qwen)"
    assert "35 of the 47 labels are model-labelled (qwen)" in capsys.readouterr().err
    version = shop.client.get_model_version("voice-title", "1")
    assert version.tags["model_labelled"] == trained_on
    assert trained_on in version.description and scored_on in version.description
    run = shop.client.get_run(version.run_id).data
    assert (run.tags["val_model_labelled"], run.metrics["train_model_labelled_rows"]) == (scored_on, 30)
    assert scored_on in Path(shop.client.download_artifacts(version.run_id, "val_worst_titles.html")).read_text()

    def printed(*words):
        assert main([*words, "--workspace", str(shop.workspace)]) == 0
        return capsys.readouterr().out

    assert trained_on in printed("status")
    printed("export", "voice", "--model", "1", "-o", "exported")
    assert trained_on in Path("exported/README.md").read_text()
    assert scored_on in printed("compare", "voice", "1", "rules", "--data", val)
    assert json.loads(printed("evaluate", "voice", "--model", "1", "--data", val, "--json"))["model_labelled_rows"] == 5
