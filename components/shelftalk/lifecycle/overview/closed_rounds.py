"""The list of closed rounds. It reads none of their titles, so it is quick however many there are."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session, defer, raiseload

from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.review.tables import Round


@dataclass(frozen=True)
class ClosedRound:
    id: int
    task: str
    trial: bool
    version: int  # that it was to decide on
    outcome: str
    closed_at: datetime

    @classmethod
    def of(cls, round_: Round) -> Self:
        assert round_.closed_at
        return cls(
            round_.id, round_.task, round_.trial, round_.versions["challenger"], round_.outcome, round_.closed_at
        )

    @property
    def judged(self) -> bool:
        return self.outcome in (RoundOutcome.PROMOTED, RoundOutcome.REFUSED, RoundOutcome.OVERRIDDEN)


def read_closed_rounds(session: Session) -> list[ClosedRound]:
    """The newest first."""
    query = select(Round).where(Round.closed_at.is_not(None)).order_by(Round.id.desc())
    rounds = session.scalars(query.options(raiseload(Round.drawn), defer(Round.verdict), defer(Round.metrics)))
    return [ClosedRound.of(round_) for round_ in rounds]
