"""A model's earlier rounds. They count against it, or it could be reviewed until it passed by luck."""

from typing import NamedTuple

from sqlalchemy import select

from shelftalk.core.model import Model
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.review.rounds import progress
from shelftalk.lifecycle.review.tables import Round


class Try(NamedTuple):
    round_id: int
    trial: bool


def earlier_tries(champions: Champions, model: Model, leave_out: int | None = None) -> list[Try]:
    """The rounds that got all their ratings and did not promote the model. `leave_out` is a round's id.

    A round of another version counts too if the model writes the same titles as that version did. So this runs the
    model, and the caller must hold no lock.
    """
    query = select(Round).where(Round.task == champions.task.name, Round.outcome != RoundOutcome.PROMOTED)
    with champions.reviews.transaction() as session:
        others = [round_ for round_ in session.scalars(query.order_by(Round.id)) if round_.id != leave_out]
        # One that was replaced before its verdict counts, as whoever replaced it may have seen the sheets.
        rated = [round_ for round_ in others if round_.extended or progress(round_).complete]
    return [
        Try(round_.id, round_.trial)
        for round_ in rated
        if round_.versions["challenger"] == model.version or champions.writes_as_in(model, round_)
    ]


def failed_full_round(tries: list[Try]) -> int | None:
    """The id of the latest try that was not a trial. After such a round, a trial cannot promote the model."""
    return max((each.round_id for each in tries if not each.trial), default=None)
