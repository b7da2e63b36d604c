"""The corrections that closed rounds did not pin, and on which the engineer decides."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from shelftalk.core.task import Task
from shelftalk.lifecycle.review.tables import WaitingCorrection


def waiting_corrections(session: Session, task: Task) -> list[dict[str, Any]]:
    """Ready for JSON, the oldest first."""
    query = select(WaitingCorrection).where(WaitingCorrection.task == task.name).order_by(WaitingCorrection.id)
    return [
        {
            "id": waiting.key,
            "title": waiting.title,
            "shown": waiting.shown,
            "by": waiting.raters,
            "round": waiting.round_id,
            "why": waiting.why,
        }
        for waiting in session.scalars(query)
    ]


def dismiss(session: Session, task: Task, key: str, sources: Sequence[str]) -> list[str]:
    """Returns the titles that no longer wait. The sources find a product that has another id in another file."""
    same_product = or_(WaitingCorrection.key == key, WaitingCorrection.source_digest.in_(sources))
    query = select(WaitingCorrection).where(WaitingCorrection.task == task.name, same_product)
    dismissed = session.scalars(query.order_by(WaitingCorrection.id)).all()
    for waiting in dismissed:
        session.delete(waiting)
    return [waiting.title for waiting in dismissed]
