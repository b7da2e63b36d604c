import math
from statistics import NormalDist

import numpy as np
import pytest
from scipy import stats

from shelftalk.core.limits import Limits
from shelftalk.lifecycle.gate.rules import RoundOutcome, RuleState, category_rule, conclude, rating_rules, share_at_most
from tests.benchmarks.gate import Case, simulate

PASS, FAIL, THIN, SKIPPED = RuleState


def states(**scores):
    return [rule.state for rule in rating_rules(scores, Limits())]


def test_the_bound_is_one_sided_at_95_percent():
    scores = np.random.default_rng(1).normal(4.4, 0.5, 400)
    by_t = scores.mean() - stats.t.ppf(0.95, 399) * stats.sem(scores)
    found = rating_rules({"challenger": scores}, Limits())[0].metrics["human_mean_low"]
    assert found == pytest.approx(by_t, abs=0.004)  # a two-sided bound lies 0.008 lower


@pytest.mark.parametrize(
    ("scores", "state"),
    [
        ([5, 4] * 50, PASS),
        ([4.1] * 100, PASS),
        ([5, 5, 5, 4, 2] * 20, THIN),  # a mean of 4.2 is not enough by itself
        ([4, 4, 3] * 33, FAIL),
        ([5] * 99 + [math.nan], FAIL),
        ([], FAIL),
    ],
)
def test_the_floor(scores, state):
    assert states(challenger=scores) == [state, SKIPPED, SKIPPED]


def test_the_comparison_is_paired():
    champion = np.array([3.6, 5.0] * 15)
    assert states(challenger=champion - 0.14, champion=champion)[1] == PASS
    assert states(challenger=champion - 0.16, champion=champion)[1] == FAIL
    assert states(challenger=champion[::-1], champion=champion)[1] == THIN


def test_it_must_also_be_near_the_best_earlier_champion():
    assert states(challenger=[4.6] * 9, champion=[4.7] * 9, best=[4.8] * 9) == [PASS, PASS, FAIL]


@pytest.mark.parametrize(("share", "state"), [(0.05, PASS), (0.051, FAIL), (math.nan, FAIL), (None, FAIL)])
def test_a_guard_needs_its_figure(share, state):
    assert share_at_most("Fallbacks", "fallback", share, 0.05).state == state


@pytest.mark.parametrize(
    ("leads", "state"),
    [([-0.1] * 30, FAIL), ([-0.1] * 29, PASS), ([-0.5, 0.44] * 15, PASS), ([0.0] * 29 + [math.nan], FAIL)],
)
def test_only_a_large_category_that_is_clearly_worse_fails(leads, state):
    rule = category_rule({"Tea": leads, "Rice": [0.2] * 500}, Limits())
    assert (rule.state, "Tea" in rule.figure) == (state, state == FAIL)


def test_thin_evidence_extends_only_a_round_that_could_still_pass():
    thin, failed = rating_rules({"challenger": [5, 5, 5, 4, 2] * 20}, Limits()), share_at_most("", "", 1, 0)
    assert conclude(thin, can_extend=True) == RoundOutcome.EXTENDED
    assert conclude(thin, can_extend=False) == conclude([*thin, failed], can_extend=True) == RoundOutcome.REFUSED


def test_on_synthetic_raters_an_equal_challenger_passes_and_a_worse_one_does_not():
    assert simulate(Case("voice", 4.5, 0, shared=0.5), 200)[0] >= 0.85
    assert simulate(Case("voice", 4.6, -0.3, shared=0.5), 200)[0] <= 0.01


@pytest.mark.parametrize(("earlier_tries", "tail"), [(0, 0.05), (1, 0.05 / 4), (4, 0.05 / 25)])
def test_a_later_tries_bound_is_that_of_the_normal_distribution(earlier_tries, tail):
    scores = np.random.default_rng(1).normal(4.4, 0.5, 100)
    [mean, *_] = rating_rules({"challenger": scores}, Limits(), earlier_tries)
    expected = NormalDist(scores.mean(), scores.std() / 10).inv_cdf(tail)
    assert mean.metrics["human_mean_low"] == pytest.approx(expected, abs=0.012)
