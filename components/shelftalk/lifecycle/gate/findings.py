"""What a complete round's ratings show beside the mean: agreement, the worst titles and the issues that were ticked."""

import math
from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from shelftalk.lifecycle.gate.rules import Rule, RuleState
from shelftalk.lifecycle.review.attention import careless_raters, counted_ratings
from shelftalk.lifecycle.review.scores import agreement, item_of, product_scores
from shelftalk.lifecycle.review.tables import Item, Round
from shelftalk.registry.version import Version
from shelftalk.text.clean import one_line

_WORST_SHOWN = 5
_LONGEST_SOURCE_SHOWN = 200  # characters
_OFFENSIVE = "offensive"


class Findings(NamedTuple):
    lines: list[str]
    metrics: dict[str, float]


class _TickedTitle(NamedTuple):
    item: Item
    issues: Counter[str]  # how many raters ticked each
    raters: int


def read_findings(round_: Round, version: Version, rivals: Mapping[str, Version]) -> Findings:
    careless = careless_raters(round_)
    alpha = agreement([[rating.score for rating in counted_ratings(item, careless)] for item in round_.real_items])
    means = {role: fmean(product_scores(round_, role)) for role in rivals}
    ticked = _ticked_titles(round_)
    issues = Counter(issue for title in ticked for issue in title.issues)

    lines = [f"Mean score of {rivals[role].title}: {mean:.3f}" for role, mean in means.items()]
    lines.append(f"Raters' agreement, which is not gated: {_describe_agreement(alpha)}")
    if issues:
        whose = "that it called good" if round_.compares_judges else "of its titles"
        counts = ", ".join(f"{issue} {count:,}" for issue, count in issues.most_common())
        lines.append(f"Issues that raters ticked, each with the number {whose}: {counts}")
    lines += [f"  Called {_OFFENSIVE}: {one_line(title.item.title)}" for title in ticked if title.issues[_OFFENSIVE]]
    lines += ["", f"The worst-rated titles of {version.name}:", *_worst_titles(round_)]

    metrics = {"human_agreement": alpha, "human_products": len(round_.products)}
    metrics |= {f"human_{role}_mean": mean for role, mean in means.items()}
    metrics |= {f"human_issue_{issue}": count for issue, count in issues.items()}
    return Findings(lines, metrics)


def offence_rules(round_: Round) -> list[Rule]:
    """A good mean does not make up for an offensive title."""
    if _OFFENSIVE not in round_.question.issues or round_.compares_judges:
        return []
    count = sum(_is_new_and_offensive(title) for title in _ticked_titles(round_))
    state = RuleState.FAIL if count else RuleState.PASS
    return [Rule("New titles that most raters call offensive", state, str(count), "none", {"guard_offensive": count})]


def _is_new_and_offensive(title: _TickedTitle) -> bool:
    # If the champion writes it too, refusing the challenger would not get rid of it.
    is_new = title.item.title != title.item.product.outputs.get("champion")
    return is_new and title.issues[_OFFENSIVE] > title.raters / 2


def _describe_agreement(alpha: float) -> str:
    if math.isnan(alpha):
        return "cannot be measured, with one rater or one score throughout"
    return f"{alpha:.2f} (Krippendorff's alpha: 1 is full agreement, 0 is chance)"


def _ticked_titles(round_: Round) -> list[_TickedTitle]:
    """The titles that the challenger wrote or, if it is a judge, called good."""
    careless = careless_raters(round_)
    found = []
    for product in round_.products:
        if round_.compares_judges and not product.outputs["challenger"]:
            continue
        item = item_of(round_, product, "challenger")
        ratings = counted_ratings(item, careless)
        issues = Counter(issue for rating in ratings for issue in rating.issues)
        found.append(_TickedTitle(item, issues, len(ratings)))
    return found


def _worst_titles(round_: Round) -> list[str]:
    scores = dict(zip(round_.products, product_scores(round_, "challenger"), strict=True))
    lines = []
    for product in sorted(scores, key=lambda product: scores[product])[:_WORST_SHOWN]:
        title = one_line(item_of(round_, product, "challenger").title) or "(no title)"
        source = one_line(" | ".join(product.source))[:_LONGEST_SOURCE_SHOWN]
        lines.append(f"  {scores[product]:.2f}  {title}")
        lines.append(f"        for {source}")
    return lines
