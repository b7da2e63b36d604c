"""Where each task stands, from the registry and the reviews together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from shelftalk.core.task import Task
from shelftalk.lifecycle.overview.closed_rounds import ClosedRound
from shelftalk.lifecycle.overview.models import TaskModels
from shelftalk.lifecycle.overview.next_step import Step, next_step
from shelftalk.lifecycle.overview.open_rounds import OpenRound
from shelftalk.lifecycle.overview.registry_state import RegistryState
from shelftalk.lifecycle.review.tables import Pin, WaitingCorrection
from shelftalk.tasks.table import TASKS


@dataclass(frozen=True)
class TaskOverview:
    task: Task
    models: TaskModels | None  # none while MLflow cannot be read
    step: Step | None  # likewise
    last_judged: int | None  # a round's id
    pins: int
    waiting_corrections: int


def read_tasks(
    session: Session,
    registry: RegistryState | None,
    open_rounds: Mapping[str, OpenRound],
    closed_rounds: Sequence[ClosedRound],
) -> list[TaskOverview]:
    overviews = []
    for name, task in TASKS.items():
        closed = [round_ for round_ in closed_rounds if round_.task == name]
        models = registry.models[name] if registry else None
        overview = TaskOverview(
            task=task,
            models=models,
            step=next_step(name, models, open_rounds.get(name), closed) if models else None,
            last_judged=next((round_.id for round_ in closed if round_.judged), None),
            pins=_count(session, Pin, name),
            waiting_corrections=_count(session, WaitingCorrection, name),
        )
        overviews.append(overview)
    return overviews


def _count(session: Session, table: type[Pin] | type[WaitingCorrection], task_name: str) -> int:
    return session.scalar(select(func.count()).where(table.task == task_name)) or 0
