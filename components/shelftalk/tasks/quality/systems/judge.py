"""What every quality system shares: it gives log-odds, and this turns them into calibrated verdicts."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.common.settings import Settings
from shelftalk.core.results import Judgement
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.issues import ISSUES
from shelftalk.tasks.quality.systems.calibration import Calibration, Floats
from shelftalk.text.lexicon import Lexicon


class JudgeSettings(Settings):
    # Of the titles called good on validation. Without it, a title is good if that is likelier than not.
    precision: float | None = Field(default=None, gt=0, le=1)


class LogOdds(NamedTuple):
    good: Floats  # [items]
    issues: Floats | None = None  # [items, issues]


def labels(items: Sequence[Row]) -> NDArray[np.bool_]:
    return np.array([item["good"] == "1" for item in items])


class Judge(System[Judgement]):
    settings_type = JudgeSettings
    calibration: Calibration
    threshold: float

    @classmethod
    @abstractmethod
    def learn(cls, job: Job, settings: Any) -> Self: ...

    @abstractmethod
    def score(self, items: Sequence[Row]) -> LogOdds: ...

    @abstractmethod
    def write(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def read(cls, folder: Path, settings: Any) -> Self: ...

    @classmethod
    def fit(cls, job: Job, settings: JudgeSettings) -> Self:
        judge = cls.learn(job, settings)
        return judge._calibrated(Calibration.fit(judge.score(job.val).good, labels(job.val)), settings)

    @classmethod
    def load(cls, folder: Path, settings: JudgeSettings, lexicon: Lexicon) -> Self:
        return cls.read(folder, settings)._calibrated(Calibration.load(folder), settings)

    def save(self, folder: Path) -> None:
        self.write(folder)
        self.calibration.save(folder)

    def _calibrated(self, calibration: Calibration, settings: JudgeSettings) -> Self:
        self.calibration = calibration
        try:
            self.aim_for(settings.precision)
        except InputError as error:
            tell(f"  {error}, so it calls no title good")
            self.threshold = math.inf
        return self

    def aim_for(self, precision: float | None) -> None:
        threshold = self.calibration.threshold(precision)
        if threshold is None:
            _, highest = self.calibration.curve[-1]
            raise InputError(f"this judge's precision reached at most {highest:.3f} on validation")
        self.threshold = threshold

    def predict(self, rows: Sequence[Row]) -> list[Judgement]:
        scores = self.score(rows) if rows else LogOdds(np.zeros(0))
        return self.verdicts(rows, scores)

    def verdicts(self, rows: Sequence[Row], scores: LogOdds) -> list[Judgement]:
        found = []
        for at, chance in enumerate(self.calibration.probabilities(scores.good).tolist()):
            good = chance >= self.threshold
            issues = () if good else _likely_issues(scores, at)
            found.append(Judgement(good, chance, issues))
        return found


def _likely_issues(scores: LogOdds, at: int) -> tuple[str, ...]:
    """The likeliest first. A bad title has an issue, so that one is named in any case."""
    if scores.issues is None:
        return ()
    ranked = sorted(zip(scores.issues[at].tolist(), ISSUES, strict=True), reverse=True)
    return tuple(issue for place, (log_odds, issue) in enumerate(ranked) if log_odds > 0 or place == 0)
