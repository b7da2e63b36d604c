"""`majority`: every title gets the commoner label."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from shelftalk.core.system import Job
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.systems.judge import Judge, JudgeSettings, LogOdds, labels

_FILE = "log-odds.json"


class Majority(Judge):
    def __init__(self, log_odds: float) -> None:
        self.log_odds = log_odds

    @classmethod
    def learn(cls, job: Job, settings: JudgeSettings) -> Self:
        good = labels(job.train)
        # Both counts are smoothed, and the bad one more, so that a tie goes to bad: a false "good" costs more.
        return cls(math.log((good.sum() + 0.5) / ((~good).sum() + 1)))

    def score(self, items: Sequence[Row]) -> LogOdds:
        return LogOdds(np.full(len(items), self.log_odds))

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.log_odds))

    @classmethod
    def read(cls, folder: Path, settings: JudgeSettings) -> Self:
        return cls(json.loads((folder / _FILE).read_text()))
