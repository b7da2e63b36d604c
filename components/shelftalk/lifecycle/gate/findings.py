"""What a complete round's ratings show beside the mean: agreement, the worst titles and the issues that were ticked."""

import math
from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from shelftalk.core.task import JudgingTask
from shelftalk.lifecycle.gate.rules import Rule, State
from shelftalk.lifecycle.review.attention import careless_raters, counted
from shelftalk.lifecycle.review.scores import agreement, item_of, product_scores
from shelftalk.lifecycle.review.tables import Item, Round
from shelftalk.registry.lookup import Version
from shelftalk.tasks.table import TASKS
from shelftalk.text.clean import one_line

_WORST = 5
_OFFENSIVE = "offensive"


class Findings(NamedTuple):
    lines: list[str]
    metrics: dict[str, float]


class Ticks(NamedTuple):
    item: Item
    issues: Counter[str]  # how many raters ticked each
    raters: int


def read_findings(round_: Round, version: Version, rivals: Mapping[str, Version]) -> Findings:
    careless = careless_raters(round_).keys()
    alpha = agreement([[rating.score for rating in counted(item, careless)] for item in round_.real_items])
    means = {role: fmean(product_scores(round_, role)) for role in rivals}
    ticks = _ticks(round_)
    issues = Counter(issue for each in ticks for issue in each.issues)

    agreed = "cannot be measured, with one rater or one score throughout"
    if not math.isnan(alpha):
        agreed = f"{alpha:.2f} (Krippendorff's alpha: 1 is full agreement, 0 is chance)"
    lines = [f"Mean score of {rivals[role].title}: {mean:.3f}" for role, mean in means.items()]
    lines.append(f"Raters' agreement, which is not gated: {agreed}")
    if issues:
        whose = "that it called good" if isinstance(TASKS[round_.task], JudgingTask) else "of its titles"
        counts = ", ".join(f"{issue} {count:,}" for issue, count in issues.most_common())
        lines.append(f"Issues that raters ticked, each with the number {whose}: {counts}")
    lines += [f"  Called {_OFFENSIVE}: {one_line(each.item.title)}" for each in ticks if each.issues[_OFFENSIVE]]
    lines += ["", f"The worst-rated titles of {version.name}:", *_worst_titles(round_)]

    metrics = {"human_agreement": alpha, "human_products": len(round_.products)}
    metrics |= {f"human_{role}_mean": mean for role, mean in means.items()}
    metrics |= {f"human_issue_{issue}": count for issue, count in issues.items()}
    return Findings(lines, metrics)


def offence_rules(round_: Round) -> list[Rule]:
    """A good mean does not make up for an offensive title. One that the champion writes too is no reason to keep it."""
    question = TASKS[round_.task].question
    if _OFFENSIVE not in question.issues or isinstance(TASKS[round_.task], JudgingTask):
        return []
    count = sum(
        each.issues[_OFFENSIVE] > each.raters / 2 and each.item.product.outputs.get("champion") != each.item.title
        for each in _ticks(round_)
    )
    state = State.FAIL if count else State.PASS
    return [Rule("New titles that most raters call offensive", state, str(count), "none", {"guard_offensive": count})]


def _ticks(round_: Round) -> list[Ticks]:
    """Of the titles that the challenger stands for: those that it wrote or, if it is a judge, called good."""
    careless = careless_raters(round_).keys()
    found = []
    for product in round_.products:
        if isinstance(TASKS[round_.task], JudgingTask) and not product.outputs["challenger"]:
            continue
        item = item_of(round_, product, "challenger")
        ratings = counted(item, careless)
        found.append(Ticks(item, Counter(issue for rating in ratings for issue in rating.issues), len(ratings)))
    return found


def _worst_titles(round_: Round) -> list[str]:
    scores = product_scores(round_, "challenger")
    ranked = sorted(zip(scores, round_.products, strict=True), key=lambda pair: pair[0])
    lines = []
    for score, product in ranked[:_WORST]:
        lines.append(f"  {score:.2f}  {one_line(item_of(round_, product, 'challenger').title) or '(no title)'}")
        lines.append(f"        for {one_line(' | '.join(product.source))[:200]}")
    return lines
