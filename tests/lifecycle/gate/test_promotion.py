import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.core.limits import Limits
from shelftalk.core.results import Title
from shelftalk.lifecycle.gate.guards import measure_guards
from shelftalk.lifecycle.gate.promotion import PromotionRequest, decide
from shelftalk.lifecycle.gate.status import describe
from shelftalk.lifecycle.review.sheets import export_sheet
from shelftalk.lifecycle.review.tables import Round
from shelftalk.registry.client import Registry
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.empty_store import new_workspace
from tests.lifecycle.gate.shop import INVENTS, NAMES, ROWS, TRAINED_ON_MORE, Echo, Shop, failed


def test_nothing_is_promoted_without_a_complete_round(shop):
    shop.registry.set_challenger(1)
    assert "review open voice" in shop.promote().text()
    shop.open()
    shop.rate(raters=["ann"])
    verdict = shop.promote()
    assert (verdict.outcome, verdict.metrics, shop.champion) == ("waiting", {}, None)
    assert "25 of 50 ratings" in verdict.text()
    shop.rate(raters=["bo"])
    assert (shop.promote().outcome, shop.champion) == ("promoted", 1)
    assert shop.promote().repeated
    assert shop.history() == [("promoted", None, 1, "ann")]


def test_the_verdict_gives_figures_limits_agreement_and_the_worst_titles(shop):
    worst = shop.open(1).products[7].outputs["challenger"]
    shop.rate(lambda role, at: 1 if at == 7 else 3)
    verdict = shop.promote()
    assert (verdict.outcome, failed(verdict), shop.champion) == ("refused", ["Mean score"], None)
    assert (verdict.metrics["human_mean"], verdict.metrics["human_agreement"]) == (2.9, 1)
    for words in ("2.900", "at least 4.1", "1.00 (Krippendorff", f"1.00  {worst}", "Next: "):
        assert words in verdict.text()


def test_products_are_new_to_every_model_in_the_round(shop):
    assert {product.key for product in shop.open(1).drawn} <= set(NAMES[30:])
    shop.crown(TRAINED_ON_MORE)
    assert {product.key for product in shop.open(1).drawn} == set(NAMES[65:])
    with pytest.raises(InputError, match="only 10 products are new"):
        shop.open(rows=[row | {"container": "", "size": ""} for row in ROWS[:75]])


def test_thin_evidence_extends_the_round_once(shop):
    def borderline(role, at):
        return [5, 5, 5, 4, 2][at % 5]

    shop.open(1)
    shop.rate(borderline)
    assert "Collect the 50 missing ratings" in shop.promote().text()
    assert shop.promote().outcome == "waiting"
    shop.rate(borderline)
    verdict = shop.promote()
    assert (verdict.outcome, verdict.metrics["human_products"]) == ("refused", 40)
    assert "too thin" in verdict.text()


def test_an_extension_can_settle_it(shop):
    shop.open(1)
    shop.rate(lambda role, at: [5, 5, 5, 4, 2][at % 5])
    assert shop.promote().outcome == "extended"
    shop.rate(lambda role, at: [5, 5, 5, 4, 2][at % 5] if at < 20 else 5)
    assert shop.promote().promoted


def test_small_losses_do_not_add_up(shop):
    shop.crown(1)
    shop.open(2)
    shop.rate(lambda role, at: {"champion": 5, "challenger": 4}[role])
    assert shop.promote(floor=1, margin=1).promoted
    assert shop.open(3).versions == {"challenger": 3, "champion": 2, "best": 1}
    shop.rate(lambda role, at: {"best": 5, "champion": 4, "challenger": 3}[role])
    assert failed(shop.promote(floor=1, margin=1)) == ["Against the best earlier champion"]
    assert shop.promote("urgent").promoted
    assert shop.open(2).versions == {"challenger": 2, "champion": 3, "best": 1}  # an override lowers no bar


def test_good_ratings_do_not_outweigh_a_guard(shop, monkeypatch):
    shop.open(INVENTS)
    shop.rate()
    assert failed(shop.promote()) == ["Fallbacks"]

    def unchecked(row, candidates, lexicon):
        return Title(*candidates[0])

    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="review it again"):
        patch.setattr("shelftalk.registry.version.TASKS", {"voice": replace(VOICE, choose=unchecked)})
        shop.open(INVENTS)
        shop.rate()
        assert failed(shop.promote()) == ["Invented facts as served"]

    shop.crown(1)
    shop.open(2)
    shop.rate()
    verdict = shop.promote(category_margin=0.02)
    assert failed(verdict) == ["Categories clearly worse"]
    assert "Tea (-0.143)" in verdict.text()  # one word too many: ROUGE-L is 6/7


def test_one_validation_row_does_not_decide_a_guard(workspace, tmp_path, monkeypatch):
    only_val, echo = ROWS[-1], Echo.predict

    def wrong_for_that_row(self, rows):
        return echo(self, [row | {"title": "5 ounces"} if row["title"] == only_val["title"] else row for row in rows])

    monkeypatch.setattr(Echo, "predict", wrong_for_that_row)
    shop = Shop(VOICE, new_workspace(tmp_path))
    shop.register("", train=ROWS[:5], val=[only_val])
    shop.open(1, rows=[row | {"container": "", "size": ""} for row in ROWS[5:-1]])
    shop.rate()
    verdict = shop.promote()
    assert "Fallbacks: 2.44%" in verdict.text()  # that row, and the round's 40 products
    assert verdict.promoted


def test_ratings_count_only_for_the_titles_and_champion_they_were_given_for(shop, monkeypatch):
    shop.open(1)
    shop.rate()
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="review it again"):
        patch.setattr(Echo, "__init__", lambda self, _: setattr(self, "ending", "plus"))
        assert (shop.promote().outcome, shop.champion) == ("outdated", None)
    shop.open(1)
    shop.rate()
    shop.promote("urgent", reference="2")
    assert (shop.promote().outcome, shop.champion) == ("outdated", 2)


def test_a_newer_challenger_leaves_a_begun_round_alone(shop, tmp_path):
    assert shop.open(3).id == shop.open().id
    first = shop.open(1)  # nobody had begun the other
    with shop.reviews.transaction() as session:
        export_sheet(session.get(Round, first.id), tmp_path / "sheet.csv")
    assert shop.open(2).id == first.id
    with pytest.raises(InputError, match="--replace"):
        shop.open(reference="2")
    with pytest.raises(InputError, match="name one with --model"):
        shop.promote("urgent")
    shop.rate()
    assert "Version 2 has become the challenger" in shop.promote().text()
    assert shop.champion == 1
    shop.open()
    shop.rate(raters=["ann"])
    assert shop.open(3).versions["challenger"] == 2
    assert shop.open(replace=True).versions["challenger"] == 3


def test_a_trial_is_provisional_everywhere_until_a_full_round(shop, capsys):
    def named():
        for command in (["status"], ["say", "Acme Tea"]):
            assert main([*command, "--workspace", str(shop.workspace.root)]) == 0
        [row] = shelftalk.load("voice", workspace=shop.workspace.root).predict([{"title": "Tea"}])
        return [*capsys.readouterr(), row["model"]]

    shop.crown(1, trial=True)
    assert all("1 (provisional)" in text for text in named())
    assert describe(VOICE, shop.workspace)["provisional"] is True
    assert shop.open(reference="champion").versions == {"challenger": 1}
    shop.rate()
    assert shop.promote().promoted
    assert not any("(provisional)" in text for text in named())
    with pytest.raises(InputError, match="a trial cannot replace it"):
        shop.open(2, trial=True)
    with pytest.raises(InputError, match="no earlier champion"):
        shop.roll_back("bo", "")


def test_a_provisional_champion_that_fails_a_full_round_steps_down(shop):
    shop.crown(1, trial=True)
    shop.crown(2, trial=True)
    shop.open()
    shop.rate(lambda role, at: 2)
    assert "no longer the provisional champion" in shop.promote().text()
    assert shelftalk.load("voice", workspace=shop.workspace.root).name == "echo:1 (provisional)"


def test_an_override_promotes_what_was_reviewed_and_is_recorded(shop):
    shop.registry.set_challenger(3)
    shop.open(reference="2")
    shop.rate(lambda role, at: 1)
    assert not shop.promote().promoted
    assert "ann: launch day" in shop.promote("launch day").text()
    [event] = describe(VOICE, shop.workspace)["history"]
    assert (shop.champion, event["action"], event["reason"]) == (2, "promoted by override", "launch day")


def test_rollbacks_walk_back_and_a_rolled_back_champion_sets_no_bar(shop):
    for version in (1, 2, 3):
        shop.crown(version)
    assert [shop.roll_back("bo", "").number for _ in range(2)] == [2, 1]
    with pytest.raises(InputError, match="no earlier champion"):
        shop.roll_back("bo", "")
    assert (shop.champion, shop.history()[3:]) == (1, [("rolled back", 3, 2, "bo"), ("rolled back", 2, 1, "bo")])
    assert shop.open(2).versions == {"challenger": 2, "champion": 1}


def test_promotions_at_once_leave_one_winner(shop):
    shop.open(1)
    shop.rate()
    guards, together = measure_guards(shop, Limits()), threading.Barrier(4)

    def promote(name):
        own = Shop(VOICE, shop.workspace)
        together.wait()
        return decide(own, Limits(), guards, PromotionRequest(name))

    with ThreadPoolExecutor(4) as pool:
        verdicts = dict(zip("abcd", pool.map(promote, "abcd"), strict=True))
    [winner] = [name for name, verdict in verdicts.items() if not verdict.repeated]
    assert all(verdict.promoted for verdict in verdicts.values())
    assert (shop.champion, shop.history()) == (1, [("promoted", None, 1, winner)])


def test_the_history_stays_true_after_a_crash_or_a_change_by_hand(shop, monkeypatch):
    shop.open(1)
    shop.rate()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Registry, "set_champion", lambda *_: 1 / 0)
        shop.promote()
    assert shop.champion is None
    assert (shop.history(), shop.champion) == ([("promoted", None, 1, "ann")], 1)
    shop.tracker.client.set_registered_model_alias("voice-title", "champion", "3")
    assert shop.history()[1:] == [("set outside the gate", 1, 3, "unknown")]
    assert shop.roll_back("bo", "").number == shop.champion == 1


def test_a_correction_is_served_from_the_close_until_its_source_changes(shop):
    def served(**change):
        model = shelftalk.load("voice", 2, workspace=shop.workspace.root)
        [row] = model.predict([{"title": f"Acme {key} Tea", "brand": "Acme", **change}])
        return row["voice_title"], row["status"]

    key = shop.open(1).products[0].key
    shop.rate(lambda role, at: 2, correct=lambda product: f"acme tea with {key}" * (product.key == key))
    assert served()[1] == "ok"
    assert f"{key}, pinned: acme tea with {key}" in shop.promote().text()
    assert served() == (f"acme tea with {key}", "pinned")
    assert served(container="box")[1] == "ok"
