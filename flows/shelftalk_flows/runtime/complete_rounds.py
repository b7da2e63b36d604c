"""The open rounds that have all their ratings, and so are due at the gate."""

from datetime import datetime
from typing import NamedTuple

from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.rounds import open_round, progress
from shelftalk.tasks.table import TASKS


class CompleteRound(NamedTuple):
    task: str
    id: int
    opened_at: datetime  # a restored backup may use an id again
    extended: bool  # an extended round is complete a second time, and then goes to the gate again


def complete_rounds(reviews: Reviews) -> set[CompleteRound]:
    complete = set()
    with reviews.transaction() as session:
        for task in TASKS:
            round_ = open_round(session, task)
            if round_ and progress(round_).complete:
                complete.add(CompleteRound(task, round_.id, round_.opened_at, round_.extended))
    return complete
