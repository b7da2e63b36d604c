"""A judge that says why: from what the title shows, from its network's guesses, and from a marketplace's policy."""

import math
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Self

from shelftalk.core.results import Judgement
from shelftalk.core.system import Job
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.checks.shown_issues import shown_issues
from shelftalk.tasks.quality.issues import ISSUES
from shelftalk.tasks.quality.systems.audit import Audit
from shelftalk.tasks.quality.systems.judge import Judge, JudgeSettings, LogOdds
from shelftalk.text.lexicon import Lexicon

# The rubric allows capitals, and a title is no worse for another product's having it.
_ONLY_NOTED = ("capitals", "shared_title")
# Sellers write these in many ways, so one that seems to be missing counts unless the network doubts it.
_UNSURE_ISSUES = ("brand", "model")
# As log-odds. These named the issues best on validation.
_DOUBTED = -2.0
_LIKELY = 0.0
_SURE = 0.5


class ExplainingJudge(Judge):
    audit: Audit | None = None  # a version keeps the one that it was made with, and some were made with none

    @classmethod
    def fit(cls, job: Job, settings: JudgeSettings) -> Self:
        judge = super().fit(job, settings)
        judge.audit = Audit(job.lexicon)
        return judge

    @classmethod
    def load(cls, folder: Path, settings: JudgeSettings, lexicon: Lexicon) -> Self:
        judge = super().load(folder, settings, lexicon)
        if Audit.is_in(folder):
            judge.audit = Audit.load(folder, settings, lexicon)
        return judge

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.audit:
            self.audit.save(folder)

    def verdicts(self, rows: Sequence[Row], scores: LogOdds) -> list[Judgement]:
        verdicts = super().verdicts(rows, scores)
        if not self.audit:
            return verdicts
        return [explained(verdicts[at], row, _guesses(scores, at), self.audit) for at, row in enumerate(rows)]


def _guesses(scores: LogOdds, at: int) -> dict[str, float]:
    """The log-odds of the issues that the network was taught."""
    if scores.issues is None:
        return {}
    return {issue: odds for issue, odds in zip(ISSUES, scores.issues[at].tolist(), strict=True) if odds > -math.inf}


def explained(verdict: Judgement, item: Row, guesses: Mapping[str, float], audit: Audit) -> Judgement:
    """The rubric's issues come first, and then the policy's findings."""
    findings = audit.findings(item)
    breaks_a_rule = any(finding not in _ONLY_NOTED for finding in findings)
    if verdict.good and not breaks_a_rule:
        return verdict._replace(issues=findings)
    shown = shown_issues(item["title"], item["listings"], audit.lexicon)
    issues = choose_issues(shown, guesses, is_explained=breaks_a_rule)
    confidence = 0.0 if breaks_a_rule else verdict.confidence
    return Judgement(False, confidence, tuple(dict.fromkeys([*issues, *findings])))


def choose_issues(shown: Collection[str], guesses: Mapping[str, float], *, is_explained: bool) -> list[str]:
    """Those that the title shows, then those that the network is sure of. Where nothing explains it, its likeliest."""
    named = [issue for issue in shown if issue not in _UNSURE_ISSUES or guesses.get(issue, _LIKELY) > _DOUBTED]
    ranked = sorted(guesses, key=guesses.__getitem__, reverse=True)
    if named or is_explained:
        return named + [issue for issue in ranked if guesses[issue] > _SURE and issue not in named]
    return [issue for issue in ranked if guesses[issue] > _LIKELY] or ranked[:1]
