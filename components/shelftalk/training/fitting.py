"""Fits a system, checks that it has learned to read its input, and saves it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.system import Job, System
from shelftalk.core.task import Task, WritingTask

_ROWS_TRIED = 32
_FEWEST_LABELS = 3
_SHARE_ALIKE = 0.9

Fit = Callable[[Job], System]


class CollapsedError(Exception):
    pass


def in_this_process(fit: Fit, job: Job) -> System:
    return fit(job)


def fit_model(
    task: Task, name: str, job: Job, settings: Settings, launch: Callable[[Fit, Job], System] = in_this_process
) -> Model:
    """`launch` may spread the work over several devices."""
    system = launch(partial(task.system(name).fit, settings=settings), job)
    return Model(task, name, system, settings, job.lexicon)


def refuse_collapsed(task: Task, system: System, job: Job) -> None:
    """The fact check would hide such a model behind its fallbacks. A judge may well give one verdict to all."""
    if not isinstance(task, WritingTask):
        return
    by_label = {row[task.label]: row for row in (*job.val, *job.train, *job.bundled)}
    rows = list(by_label.values())[:_ROWS_TRIED]
    if len(rows) < _FEWEST_LABELS:
        return
    first_choices = Counter(candidates[0].text if candidates else "" for candidates in system.predict(rows))
    [(text, count)] = first_choices.most_common(1)
    if count >= _SHARE_ALIKE * len(rows):
        raise CollapsedError(
            f"it writes '{text}' for {count} of {len(rows)} different products, so it is not registered: "
            "train it longer, or at a lower rate"
        )
