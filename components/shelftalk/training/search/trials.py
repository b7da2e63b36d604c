"""One trial of a search."""

import time
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from sklearn.model_selection import GroupKFold

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings
from shelftalk.core.system import Job, System
from shelftalk.core.task import Task
from shelftalk.data.rows import Row
from shelftalk.data.split import group
from shelftalk.text.lexicon import Lexicon


class Trial(NamedTuple):
    folds: list[float]  # the main metric on each
    seconds: float

    @property
    def score(self) -> float:
        return fmean(self.folds)


def cross_validate(task: Task, kind: type[System], settings: Settings, job: Job, folds: int) -> Trial:
    """On the training rows. A product's rows stay in one fold."""
    groups = [group(item) for item in job.train]
    if len(set(groups)) < folds:
        raise InputError(f"a search needs {folds} products on the train side, and there are {len(set(groups))}")
    started = time.monotonic()
    scores = []
    for inside, outside in GroupKFold(folds, shuffle=True, random_state=job.seed).split(groups, groups=groups):
        system = kind.fit(replace(job, train=[job.train[at] for at in inside]), settings)
        scores.append(_main_metric(task, system, [job.train[at] for at in outside], job.lexicon))
    return Trial(scores, time.monotonic() - started)


def _main_metric(task: Task, system: System, items: Sequence[Row], lexicon: Lexicon) -> float:
    results = task.serve_all(items, system.predict(items), lexicon)
    means = {name: fmean(values) for name, values in task.score(items, results, lexicon).items()}
    return task.metrics.summarize(means)[task.metrics.main]
