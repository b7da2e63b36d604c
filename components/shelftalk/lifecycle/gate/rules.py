"""The gate's rules, on plain numbers. A figure that could not be measured (NaN) fails its rule."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from shelftalk.core.limits import Limits
from shelftalk.training.evaluation.intervals import Estimate, estimate

# The name of the rule that compares the challenger with the version in each role.
RIVAL_RULES = {"champion": "Against the champion", "best": "Against the best earlier champion"}
_NO_RIVAL = "there is no other to compare with"
_OVERALL = "Overall score on validation"
_CATEGORIES = "Categories clearly worse"
_DECIMALS = 9  # so that floating-point error cannot put a figure that equals its limit under it


class RuleState(StrEnum):
    PASS = "pass"
    FAIL = "FAIL"
    THIN = "THIN"  # the interval lies on both sides of the limit
    SKIPPED = "skip"


class RoundOutcome(StrEnum):
    """What the gate decided about a round."""

    PROMOTED = "promoted"
    OVERRIDDEN = "overridden"
    REFUSED = "refused"
    OUTDATED = "outdated"  # the ratings are not of today's models
    EXTENDED = "extended"
    WAITING = "waiting"  # for a round, or for its ratings


@dataclass(frozen=True)
class Rule:
    """One line of a verdict."""

    name: str
    state: RuleState
    figure: str  # what was measured, in words
    limit: str = ""  # what it had to be, in words
    metrics: Mapping[str, float] = field(default_factory=dict)


def confidence_after(earlier_tries: int, limits: Limits) -> float:
    """Each further round of one model needs more confidence: 95%, 98.75%, 99.44% and so on.

    Try n may pass by luck only 1/n² as often as the first. However many tries there are, together they pass by luck
    less than 1.65 times as often as one.
    """
    return 1 - (1 - limits.confidence) / (earlier_tries + 1) ** 2


def rating_rules(scores: Mapping[str, Sequence[float]], limits: Limits, earlier_tries: int = 0) -> list[Rule]:
    """`scores` has, for each role, one score for each product. So the bootstrap resamples products, not ratings."""

    def bounds(values: Sequence[float]) -> Estimate:
        found = _bounds(values, limits.confidence)
        if earlier_tries:
            return found._replace(low=_bounds(values, confidence_after(earlier_tries, limits)).low)
        return found

    rules = [_at_least("Mean score", "human_mean", bounds(scores["challenger"]), limits.floor, "{:.3f}")]
    for role, name in RIVAL_RULES.items():
        if role in scores:
            lead = np.subtract(scores["challenger"], scores[role]).tolist()
            rules.append(_at_least(name, f"human_vs_{role}", bounds(lead), -limits.margin, "{:+.3f}"))
        else:
            rules.append(Rule(name, RuleState.SKIPPED, _NO_RIVAL))
    return rules


def share_at_most(name: str, metric: str, share: float | None, limit: float) -> Rule:
    words = f"at most {limit:.2%}"
    if share is None or math.isnan(share):
        return Rule(name, RuleState.FAIL, "not measured", words)
    state = RuleState.PASS if share <= limit else RuleState.FAIL
    return Rule(name, state, f"{share:.2%} of titles", words, {metric: share})


def comparison_rules(leads: Mapping[str, Sequence[float]] | None, metric: str, limits: Limits) -> list[Rule]:
    """`leads` has, for each category, the challenger's score less the champion's on each validation row."""
    if leads is None:
        return [Rule(name, RuleState.SKIPPED, _NO_RIVAL) for name in (_OVERALL, _CATEGORIES)]
    every_lead = [lead for category in leads.values() for lead in category]
    return [overall_rule(every_lead, metric, limits), category_rule(leads, limits)]


def overall_rule(leads: Sequence[float], metric: str, limits: Limits) -> Rule:
    if len(leads) < 2:
        return Rule(_OVERALL, RuleState.SKIPPED, "there are no labelled rows that both models were kept from")
    found = _bounds(leads, limits.confidence)
    return Rule(
        _OVERALL,
        RuleState.PASS if found.high >= -limits.overall_margin else RuleState.FAIL,
        f"{metric} {found.mean:+.3f} against the champion on {len(leads):,} rows, upper bound {found.high:+.3f}",
        f"upper bound at least {-limits.overall_margin:g}",
        {"guard_overall_lead": found.mean},
    )


def category_rule(leads: Mapping[str, Sequence[float]], limits: Limits) -> Rule:
    large = {name: values for name, values in leads.items() if len(values) >= limits.category_rows}
    worse = []
    for name, values in large.items():
        lead = _bounds(values, limits.confidence)
        if math.isnan(lead.high) or lead.high < -limits.category_margin:
            worse.append(f"{name} ({lead.mean:+.3f})")
    figure = f"{len(worse)} of the {len(large)} with {limits.category_rows} rows or more"
    return Rule(
        _CATEGORIES,
        RuleState.FAIL if worse else RuleState.PASS,
        f"{figure}: {', '.join(worse)}" if worse else figure,
        f"none with an upper bound under {-limits.category_margin:+g}",
        {"guard_worse_categories": len(worse)},
    )


def conclude(rules: Sequence[Rule], *, can_extend: bool) -> RoundOutcome:
    states = {rule.state for rule in rules}
    if RuleState.FAIL in states:
        return RoundOutcome.REFUSED
    if RuleState.THIN in states:
        return RoundOutcome.EXTENDED if can_extend else RoundOutcome.REFUSED
    return RoundOutcome.PROMOTED


def _at_least(name: str, metric: str, found: Estimate, limit: float, number_format: str) -> Rule:
    words = f"lower bound at least {limit:g}"
    if math.isnan(found.mean):
        return Rule(name, RuleState.FAIL, "not measured", words)
    if found.low >= limit:
        state = RuleState.PASS
    elif found.high >= limit:
        state = RuleState.THIN
    else:
        state = RuleState.FAIL
    mean, low, high = map(number_format.format, found)
    metrics = {metric: found.mean, f"{metric}_low": found.low}
    return Rule(name, state, f"{mean}, bounds {low} and {high}", words, metrics)


def _bounds(values: Sequence[float], confidence: float) -> Estimate:
    if not len(values) or not np.isfinite(values).all():
        return Estimate(math.nan, math.nan, math.nan)
    return Estimate(*(round(value, _DECIMALS) for value in estimate(values, tail=1 - confidence)))
