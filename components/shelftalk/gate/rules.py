"""The rules, on plain numbers. Each passes only on a figure that is there: NaN fails."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from shelftalk.evaluation.intervals import Estimate, estimate
from shelftalk.gate.settings import Limits

RIVALS = {"champion": "Against the champion", "best": "Against the best earlier champion"}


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


def rating_rules(scores: Mapping[str, Sequence[float]], limits: Limits) -> list[Rule]:
    """`scores` has, for each role, one score for each product. So products are what is resampled."""
    rules = [_at_least("Mean score", "human_mean", scores["challenger"], limits.floor, limits, "{:.3f}")]
    for role, name in RIVALS.items():
        if role in scores:
            lead = np.subtract(scores["challenger"], scores[role]).tolist()
            rules.append(_at_least(name, f"human_vs_{role}", lead, -limits.margin, limits, "{:+.3f}"))
        else:
            rules.append(Rule(name, State.SKIPPED, "there is no other to compare with"))
    return rules


def share_at_most(name: str, metric: str, share: float | None, limit: float) -> Rule:
    words = f"at most {limit:.2%}"
    if share is None or math.isnan(share):
        return Rule(name, State.FAIL, "not measured", words)
    return Rule(name, State.PASS if share <= limit else State.FAIL, f"{share:.2%} of titles", words, {metric: share})


def category_rule(leads: Mapping[str, Sequence[float]], limits: Limits) -> Rule:
    """`leads` has, for each category, the challenger's score less the champion's on each validation row."""
    found = {name: _bounds(lead, limits) for name, lead in leads.items() if len(lead) >= limits.category_rows}
    worse = [f"{name} ({each.mean:+.3f})" for name, each in found.items() if not each.high >= -limits.category_margin]
    figure = f"{len(worse)} of the {len(found)} with {limits.category_rows} rows or more"
    return Rule(
        "Categories clearly worse",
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


def _at_least(name: str, metric: str, values: Sequence[float], limit: float, limits: Limits, shape: str) -> Rule:
    found, words = _bounds(values, limits), f"lower bound at least {limit:g}"
    if math.isnan(found.mean):
        return Rule(name, State.FAIL, "not measured", words)
    state = State.PASS if found.low >= limit else State.THIN if found.high >= limit else State.FAIL
    mean, low, high = map(shape.format, found)
    return Rule(
        name, state, f"{mean}, bounds {low} and {high}", words, {metric: found.mean, f"{metric}_low": found.low}
    )


def _bounds(values: Sequence[float], limits: Limits) -> Estimate:
    if not len(values) or not np.isfinite(values).all():
        return Estimate(math.nan, math.nan, math.nan)
    # Rounded, so that a sum's last bit cannot put a figure that is on its limit under it.
    return Estimate(*(round(value, 9) for value in estimate(values, tail=1 - limits.confidence)))
