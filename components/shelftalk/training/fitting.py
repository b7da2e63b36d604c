"""Fits a system, checks that it has learned to read its input, and saves it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.plugged import PluggedSystem
from shelftalk.core.plugins import PluginError
from shelftalk.core.results import Candidates, Judgement
from shelftalk.core.system import Job, System
from shelftalk.core.task import Task, WritingTask

_ROWS_TRIED = 32
_FEWEST_LABELS = 3
_SHARE_ALIKE = 0.9
_ROWS_TRIED_ALONE = 16
_CONFIDENCE_DIGITS = 3  # the rest may depend on a batch's padding

Fit = Callable[[Job], System]


class CollapsedError(Exception):
    pass


def in_this_process(fit: Fit, job: Job) -> System:
    return fit(job)


def fit_model(
    task: Task, name: str, job: Job, settings: Settings, launch: Callable[[Fit, Job], System] = in_this_process
) -> Model:
    """`launch` may spread the work over several devices."""
    fit = partial(_fit, task.system(name), settings)
    plugin = task.plugin(name)
    if plugin is None:
        return Model(task, name, launch(fit, job), settings, job.lexicon)
    plugged = PluggedSystem(task, plugin, launch(fit, _with_copied_rows(job)))
    _refuse_misplaced(plugged, job)
    return Model(task, name, plugged, settings, job.lexicon)


def _fit(kind: type[System], settings: Settings, job: Job) -> System:
    return kind.fit(job, settings)


def _with_copied_rows(job: Job) -> Job:
    """The other systems learn from the same bundled rows, and a plug-in may shuffle or change its own."""
    return replace(
        job,
        train=[dict(row) for row in job.train],
        val=[dict(row) for row in job.val],
        bundled=[dict(row) for row in job.bundled],
    )


def _refuse_misplaced(system: PluggedSystem, job: Job) -> None:
    """A system that sorts its rows into batches may forget to sort the results back."""
    rows = [*job.val, *job.train, *job.bundled][:_ROWS_TRIED_ALONE]
    alone = [_gist(system.predict([row])[0]) for row in rows]
    # In both orders, since one of them may be the order that it sorts them into.
    for given, expected in ((rows, alone), (rows[::-1], alone[::-1])):
        together = map(_gist, system.predict(given))
        misplaced = sum(found != own and found in alone for found, own in zip(together, expected, strict=True))
        if misplaced > 1:  # one may be chance, and a wrong order moves at least two
            raise PluginError(
                f"{system.plugin} gave {misplaced} of {len(rows)} rows the result of another row: "
                "predict must keep the order of its rows, and answer each as it would alone"
            )


def _gist(prediction: Candidates | Judgement) -> object:
    if isinstance(prediction, Judgement):
        return prediction.good, round(prediction.confidence, _CONFIDENCE_DIGITS)
    return prediction[0].text if prediction else ""


def refuse_collapsed(task: Task, system: System | PluggedSystem, job: Job) -> None:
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
