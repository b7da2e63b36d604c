"""Ways in which a model could be promoted without deserving it. All ratings here are made up."""

import pytest

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.gate.status import describe
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.comparison import held_out_rows, leads_by_category
from tests.empty_store import new_workspace
from tests.lifecycle.gate.shop import ROWS, SAME_AS_FIRST, TRAINED_ON_MORE, Shop, failed


def held_out_leads(shop, version, rival):
    rows = held_out_rows(VOICE, shop.tracker, [version, rival]).rows
    return leads_by_category(VOICE, shop.tracker, version, rival, rows)


def test_a_rater_who_passes_the_planted_titles_is_not_counted(shop):
    round_ = shop.open(1)
    assert [sum(item.planted for p in part for item in p.items) for part in (round_.drawn[:20], round_.drawn[20:])] == [
        5,
        5,
    ]
    shop.rate(raters=["ann", "cy"], planted=5)
    shop.rate(lambda role, at: 3, raters=["bo"])
    verdict = shop.promote()
    assert verdict.outcome == "waiting"
    assert "25 of 50 ratings" in verdict.text()
    assert "cy is not counted, having passed 5 of 5" in verdict.text()
    assert list(describe(VOICE, shop.workspace)["round"]["not_counted"]) == ["ann", "cy"]

    shop.rate(lambda role, at: 3, raters=["di"], planted=1)
    verdict = shop.promote()
    # Neither the careless raters' 5s nor the planted titles' 1s and 2s are in the figures.
    assert (verdict.outcome, verdict.metrics["human_mean"]) == ("refused", 3)
    assert "human_agreement" not in verdict.metrics  # one score throughout
    assert not any(item.title in verdict.text() for item in round_.items if item.planted)


def test_a_fall_that_no_category_is_large_enough_to_show_fails_the_overall_guard(shop):
    shop.crown(1)
    shop.open(2)
    shop.rate()
    verdict = shop.promote(overall_margin=0.02, category_margin=0.02, category_rows=100)
    assert failed(verdict) == ["Overall score on validation"]
    assert verdict.metrics["guard_overall_lead"] == pytest.approx(-1 / 7)  # one word too many: ROUGE-L is 6/7


def test_versions_are_compared_on_rows_that_neither_trained_on(shop):
    leads = held_out_leads(shop, shop.version(1), shop.version(TRAINED_ON_MORE))
    assert leads == {"Tea": pytest.approx([1 / 7] * len(ROWS[65:]))}


def test_a_version_without_labels_is_compared_on_its_rivals_or_on_bundled_ones(workspace, tmp_path):
    shop = Shop(VOICE, new_workspace(tmp_path))
    unlabelled = [row | {"voice_title": ""} for row in ROWS]
    shop.register("")
    for ending in ("plus", "on"):
        shop.register(ending, train=unlabelled[:30], val=unlabelled[30:])
    first, second, third = (shop.version(number) for number in (1, 2, 3))
    assert held_out_leads(shop, second, first) == {"Tea": pytest.approx([-1 / 7] * 60)}
    assert sum(map(len, held_out_leads(shop, second, third).values())) > 100


@pytest.mark.parametrize("version", [1, SAME_AS_FIRST])
def test_a_trial_cannot_lift_a_refusal(shop, version):
    shop.size = RoundSize(products=20, raters=2, extension=0)
    shop.open(1)
    shop.rate(lambda role, at: 2)
    with pytest.raises(InputError, match="did not pass round 1"):
        shop.open(version, trial=True, replace=True)  # nor can it forestall one
    assert shop.promote().outcome == "refused"
    with pytest.raises(InputError, match="did not pass round 1"):
        shop.open(version, trial=True)
    shop.crown(2, trial=True)


def test_each_further_round_has_a_stricter_bound(shop):
    def just_enough(role, at):
        return [5, 5, 4, 4, 5, 5, 4, 4, 5, 3][at % 10]  # a mean of 4.4 with a standard error of 0.15

    shop.size = RoundSize(products=20, raters=2, extension=0)
    shop.open(2)
    shop.rate(just_enough)
    shop.open(replace=True)  # with all its ratings, but before its verdict
    shop.rate(just_enough)
    verdict = shop.promote()
    assert verdict.outcome == "refused"
    assert "round 1, so the lower bounds are at 98.75% confidence" in verdict.text()

    shop.open(1)
    shop.rate(just_enough)
    assert shop.promote().promoted  # at its first try

    shop.open(2)
    shop.rate()
    verdict = shop.promote()
    assert verdict.promoted
    assert "round 1, round 2, so the lower bounds are at 99.44% confidence" in verdict.text()


def test_a_refused_provisional_champion_does_not_come_back(shop):
    shop.crown(1, trial=True)
    shop.crown(2, trial=True)
    shop.open(reference="1")
    shop.rate(lambda role, at: 2)
    assert shop.promote().outcome == "refused"
    with pytest.raises(InputError, match="round 3 has refused it"):
        shop.roll_back("bo", "")
    shop.open(reference="2")
    shop.rate(lambda role, at: 2)
    assert (shop.promote().outcome, shop.champion) == ("refused", None)
    assert shop.promote("we need one", reference="1").promoted


@pytest.mark.parametrize(("score", "promoted"), [(5, True), (2, False)])
def test_a_verdict_is_repeated_until_something_happens(shop, score, promoted):
    shop.open(1)
    shop.rate(lambda role, at: score)
    shop.registry.set_challenger(2)  # trained while people were rating
    first, again = shop.promote(), shop.promote()
    assert (first.promoted, first.repeated, again.repeated) == (promoted, False, True)
    assert (again.outcome, again.text(), again.metrics) == (first.outcome, first.text(), first.metrics)
    shop.registry.set_challenger(3)
    assert shop.promote().outcome == "waiting"


def test_a_promotion_that_was_rolled_back_is_not_repeated(shop):
    shop.crown(1)
    shop.crown(2)
    shop.roll_back("bo", "")
    assert not shop.promote().promoted


def test_a_reused_version_keeps_the_record_of_what_it_was_made_from(workspace, tmp_path):
    shop = Shop(VOICE, new_workspace(tmp_path))
    shop.register("")
    shop.register("on", val=ROWS[40:])
    before = shop.tracker.client.get_model_version("voice-title", "1").tags["dataset"]
    shop.registry.set_latest_dataset(shop.version(1), shop.version(2).dataset)
    assert shop.tracker.client.get_model_version("voice-title", "1").tags["dataset"] == before
    assert shop.version(1).dataset == shop.version(2).dataset
