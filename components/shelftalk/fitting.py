"""Trains any system: on all the devices, and with a check that it has learned to read its input."""

from collections import Counter
from functools import partial

from shelftalk.settings import Settings
from shelftalk.system import Job, System, Task

_ROWS_TRIED = 32
_FEWEST_LABELS = 3
_SHARE_ALIKE = 0.9


class CollapsedError(Exception):
    pass


def fit(kind: type[System], job: Job, settings: Settings) -> System:
    if "training" not in type(settings).model_fields:
        return kind.fit(job, settings)
    from shelftalk.nn.processes import in_processes  # only a network needs Lightning

    return in_processes(partial(kind.fit, settings=settings), job)


def refuse_collapsed(task: Task, system: System, job: Job) -> None:
    """The fact check would hide such a model behind its fallbacks. A judge may well give one verdict to all."""
    rows = list({row[task.label]: row for row in (*job.val, *job.train, *job.bundled)}.values())[:_ROWS_TRIED]
    if task.fact_check and len(rows) >= _FEWEST_LABELS:
        [(text, count)] = Counter(found[0].text if found else "" for found in system.predict(rows)).most_common(1)
        if count >= _SHARE_ALIKE * len(rows):
            raise CollapsedError(
                f"it writes '{text}' for {count} of {len(rows)} different products, so it is not registered: "
                "train it longer, or at a lower rate"
            )
