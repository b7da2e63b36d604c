"""What a closed round decided and found, as far as that tells nothing about an open one."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy.orm import Session

from shelftalk.lifecycle.gate.rules import RuleState
from shelftalk.lifecycle.overview.closed_rounds import ClosedRound
from shelftalk.lifecycle.overview.in_review import InReview
from shelftalk.lifecycle.overview.open_rounds import Progress, count_ratings
from shelftalk.lifecycle.review.attention import careless_raters, counted_ratings
from shelftalk.lifecycle.review.rounds import progress
from shelftalk.lifecycle.review.scores import item_of, product_scores
from shelftalk.lifecycle.review.tables import Product, Round

_WORST_SHOWN = 5
# If more of its products are in an open round, a closed round's figures tell how that one will end.
_MOST_SHARED = 0.5
# A round keeps its verdict as text, in which the limits are those of that day.
_RULE = re.compile(
    rf"^  (?P<state>{'|'.join(RuleState)})  (?P<name>.+?): (?P<figure>.*?)(?: \(needs (?P<limit>.*)\))?$", re.MULTILINE
)


class RuleResult(NamedTuple):
    state: RuleState
    name: str
    figure: str
    limit: str


@dataclass(frozen=True)
class RatedTitle:
    """One that the challenger wrote or judged."""

    product: Product
    title: str
    score: float  # the mean rating or, for a judge, the share of raters who agree with it
    issues: Counter[str]  # how many raters ticked each
    called_good: bool | None  # by a judge


@dataclass(frozen=True)
class Findings:
    of_a_judge: bool
    best_score: int  # that a title can get
    worst: list[RatedTitle]
    some_left_out: bool  # of `worst`, because they are in an open round
    issues: list[tuple[str, int]]  # each with the number of titles for which it was ticked


@dataclass(frozen=True)
class PastVerdict:
    round: ClosedRound
    headline: str  # empty if it was closed without a verdict
    progress: Progress
    withheld: bool  # most of its products are in an open round, so all that follows is empty
    not_counted: dict[str, str]  # raters, each with the reason
    rules: list[RuleResult]
    findings: Findings | None  # only of a round that the gate judged with all its ratings


def read_verdict(session: Session, round_id: int) -> PastVerdict | None:
    """None unless there is a closed round with this id."""
    round_ = session.get(Round, round_id)
    if round_ is None or round_.closed_at is None:
        return None
    in_review = InReview(session)
    shared = {product for product in round_.products if in_review.has(round_.task, product)}
    summary = ClosedRound.of(round_)
    headline, _, details = round_.verdict.partition("\n")
    counts = count_ratings(session, round_)
    if len(shared) > _MOST_SHARED * len(round_.products):
        return PastVerdict(summary, headline, counts, withheld=True, not_counted={}, rules=[], findings=None)
    done = progress(round_)
    return PastVerdict(
        round=summary,
        headline=headline,
        progress=counts,
        withheld=False,
        not_counted=done.not_counted,
        rules=_rules_in(details),
        findings=_findings(round_, shared) if summary.judged and done.complete else None,
    )


def _rules_in(verdict: str) -> list[RuleResult]:
    return [
        RuleResult(RuleState(rule["state"]), rule["name"], rule["figure"], rule["limit"] or "")
        for rule in _RULE.finditer(verdict)
    ]


def _findings(round_: Round, shared: set[Product]) -> Findings:
    titles = _rated_titles(round_)
    best_score = round_.question.choices[0].score
    imperfect = [title for title in titles if title.score < best_score and title.product not in shared]
    # As in the verdict, a judge answers only for the issues of the titles that it called good.
    issues = Counter(issue for title in titles if title.called_good is not False for issue in title.issues)
    return Findings(
        of_a_judge=round_.compares_judges,
        best_score=best_score,
        worst=sorted(imperfect, key=lambda title: title.score)[:_WORST_SHOWN],
        some_left_out=bool(shared),
        issues=issues.most_common(),
    )


def _rated_titles(round_: Round) -> list[RatedTitle]:
    careless = careless_raters(round_)
    titles = []
    for product, score in zip(round_.products, product_scores(round_, "challenger"), strict=True):
        item = item_of(round_, product, "challenger")
        issues = Counter(issue for rating in counted_ratings(item, careless) for issue in rating.issues)
        called_good = bool(product.outputs["challenger"]) if round_.compares_judges else None
        titles.append(RatedTitle(product, item.title, score, issues, called_good))
    return titles
