"""The rules, on plain numbers. Each passes only on a figure that is there: NaN fails."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from shelftalk.core.limits import Limits
from shelftalk.training.evaluation.intervals import Estimate, estimate

RIVALS = {"champion": "Against the champion", "best": "Against the best earlier champion"}
_NO_RIVAL = "there is no other to compare with"
_OVERALL, _CATEGORIES = "Overall score on validation", "Categories clearly worse"


class State(StrEnum):
    PASS = "pass"
    FAIL = "FAIL"
    THIN = "THIN"  # the interval lies on both sides of the limit
    SKIPPED = "skip"


class Outcome(StrEnum):
    PROMOTED = "promoted"
    OVERRIDDEN = "overridden"
    REFUSED = "refused"
    OUTDATED = "outdated"  # the ratings are not of today's models
    EXTENDED = "extended"
    WAITING = "waiting"  # for a round, or for its ratings


@dataclass(frozen=True)
class Rule:
    name: str
    state: State
    figure: str
    limit: str = ""
    metrics: Mapping[str, float] = field(default_factory=dict)


def confidence_after(earlier_tries: int, limits: Limits) -> float:
    """Try n may pass by luck only 1/n² as often as the first. Those shares add up to under 1.65 for any number."""
    return 1 - (1 - limits.confidence) / (earlier_tries + 1) ** 2


def rating_rules(scores: Mapping[str, Sequence[float]], limits: Limits, earlier_tries: int = 0) -> list[Rule]:
    """`scores` has, for each role, one score for each product. So products are what is resampled."""

    def bounds(values: Sequence[float]) -> Estimate:
        found = _bounds(values, limits.confidence)
        if earlier_tries:
            return found._replace(low=_bounds(values, confidence_after(earlier_tries, limits)).low)
        return found

    rules = [_at_least("Mean score", "human_mean", bounds(scores["challenger"]), limits.floor, "{:.3f}")]
    for role, name in RIVALS.items():
        if role in scores:
            lead = np.subtract(scores["challenger"], scores[role]).tolist()
            rules.append(_at_least(name, f"human_vs_{role}", bounds(lead), -limits.margin, "{:+.3f}"))
        else:
            rules.append(Rule(name, State.SKIPPED, _NO_RIVAL))
    return rules


def share_at_most(name: str, metric: str, share: float | None, limit: float) -> Rule:
    words = f"at most {limit:.2%}"
    if share is None or math.isnan(share):
        return Rule(name, State.FAIL, "not measured", words)
    return Rule(name, State.PASS if share <= limit else State.FAIL, f"{share:.2%} of titles", words, {metric: share})


def comparison_rules(leads: Mapping[str, Sequence[float]] | None, metric: str, limits: Limits) -> list[Rule]:
    """`leads` has, for each category, the challenger's score less the champion's on each validation row."""
    if leads is None:
        return [Rule(name, State.SKIPPED, _NO_RIVAL) for name in (_OVERALL, _CATEGORIES)]
    every_lead = [lead for category in leads.values() for lead in category]
    return [overall_rule(every_lead, metric, limits), category_rule(leads, limits)]


def overall_rule(leads: Sequence[float], metric: str, limits: Limits) -> Rule:
    if len(leads) < 2:
        return Rule(_OVERALL, State.SKIPPED, "there are no labelled rows that both models were kept from")
    found = _bounds(leads, limits.confidence)
    return Rule(
        _OVERALL,
        State.PASS if found.high >= -limits.overall_margin else State.FAIL,
        f"{metric} {found.mean:+.3f} against the champion on {len(leads):,} rows, upper bound {found.high:+.3f}",
        f"upper bound at least {-limits.overall_margin:g}",
        {"guard_overall_lead": found.mean},
    )


def category_rule(leads: Mapping[str, Sequence[float]], limits: Limits) -> Rule:
    found = {
        name: _bounds(lead, limits.confidence) for name, lead in leads.items() if len(lead) >= limits.category_rows
    }
    worse = [f"{name} ({each.mean:+.3f})" for name, each in found.items() if not each.high >= -limits.category_margin]
    figure = f"{len(worse)} of the {len(found)} with {limits.category_rows} rows or more"
    return Rule(
        _CATEGORIES,
        State.FAIL if worse else State.PASS,
        f"{figure}: {', '.join(worse)}" if worse else figure,
        f"none with an upper bound under {-limits.category_margin:+g}",
        {"guard_worse_categories": len(worse)},
    )


def conclude(rules: Sequence[Rule], *, can_extend: bool) -> Outcome:
    states = {rule.state for rule in rules}
    if State.FAIL in states:
        return Outcome.REFUSED
    if State.THIN in states:
        return Outcome.EXTENDED if can_extend else Outcome.REFUSED
    return Outcome.PROMOTED


def _at_least(name: str, metric: str, found: Estimate, limit: float, shape: str) -> Rule:
    words = f"lower bound at least {limit:g}"
    if math.isnan(found.mean):
        return Rule(name, State.FAIL, "not measured", words)
    state = State.PASS if found.low >= limit else State.THIN if found.high >= limit else State.FAIL
    mean, low, high = map(shape.format, found)
    return Rule(
        name, state, f"{mean}, bounds {low} and {high}", words, {metric: found.mean, f"{metric}_low": found.low}
    )


def _bounds(values: Sequence[float], confidence: float) -> Estimate:
    if not len(values) or not np.isfinite(values).all():
        return Estimate(math.nan, math.nan, math.nan)
    # Rounded, so that a sum's last bit cannot put a figure that is on its limit under it.
    return Estimate(*(round(value, 9) for value in estimate(values, tail=1 - confidence)))
