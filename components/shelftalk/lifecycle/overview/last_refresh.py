"""What a refresh did, from its run in MLflow. The run is there whichever folder the titles went to."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, get_args

from shelftalk.core.results import Status
from shelftalk.lifecycle.refresh.changes import KINDS
from shelftalk.tasks.table import TASKS

if TYPE_CHECKING:
    from shelftalk.registry.records import RunRecord


class Ending(StrEnum):
    FINISHED = "finished"
    UNFINISHED = "not finished"  # it is running, or it was killed
    REFUSED = "not refreshed"  # an export was held back, or could not be read
    FAILED = "failed"


@dataclass(frozen=True)
class TaskRefresh:
    model: str
    products: dict[str, int]  # how many are new, changed and so on
    statuses: dict[str, int]  # of the titles


@dataclass(frozen=True)
class Refresh:
    run_id: str
    started: datetime
    ending: Ending
    refusal: str
    accepted: str  # the faults of an export that was published all the same
    published: dict[str, TaskRefresh]  # by task
    retrained_for: dict[str, str]  # the reasons, by task


def describe_refresh(run: "RunRecord") -> Refresh:
    return Refresh(
        run_id=run.id,
        started=run.started,
        ending=_ending(run),
        refusal=run.tags.get("not_refreshed", ""),
        accepted=run.tags.get("accepted", ""),
        published={name: _published(run, name) for name in TASKS if f"{name}_model" in run.tags},
        retrained_for={name: why for name in TASKS if (why := run.tags.get(f"{name}_retrained_for"))},
    )


def _ending(run: "RunRecord") -> Ending:
    if "not_refreshed" in run.tags:
        return Ending.REFUSED
    if run.failed:
        return Ending.FAILED
    return Ending.FINISHED if run.ended else Ending.UNFINISHED


def _published(run: "RunRecord", task_name: str) -> TaskRefresh:
    def count(name: str) -> int:
        return int(run.metrics.get(f"{task_name}_{name}", 0))

    return TaskRefresh(
        model=run.tags[f"{task_name}_model"],
        products={kind: count(kind) for kind in KINDS},
        statuses={status: count(status) for status in get_args(Status) if count(status)},
    )
