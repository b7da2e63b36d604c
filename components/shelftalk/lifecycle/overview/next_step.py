"""What to do next about a task."""

from collections.abc import Sequence
from typing import NamedTuple

from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.overview.closed_rounds import ClosedRound
from shelftalk.lifecycle.overview.models import TaskModels
from shelftalk.lifecycle.overview.open_rounds import OpenRound


class Step(NamedTuple):
    text: str
    command: str = ""  # what follows "shelftalk"


def next_step(task: str, models: TaskModels, round_: OpenRound | None, closed: Sequence[ClosedRound]) -> Step:
    """`closed` are the task's own rounds, the newest first."""
    champion = models.champion.version if models.champion else None
    challenger = models.challenger.version if models.challenger else None
    if models.load_error:
        return Step("Restore the champion's files, or go back to the one before.", f"rollback {task}")
    if round_:
        return _step_for_round(round_, champion.number if champion else None)

    def last_outcome(number: int) -> str | None:
        return next((each.outcome for each in closed if each.judged and each.version == number), None)

    train = f"train {task} --data FILE"
    if challenger and not last_outcome(challenger.number):
        if champion and champion.review == "full":
            return Step("Have people rate the challenger.", f"review open {task}")
        return Step("Have people rate the challenger. To rate it alone, add --trial.", f"review open {task}")
    if champion and last_outcome(champion.number) == RoundOutcome.REFUSED and champion.review != "override":
        return Step("The champion failed its last round. Train another, or roll it back.", f"rollback {task}")
    if champion and (models.approval.marks or champion.review != "full"):
        return Step("Confirm the champion with a full round.", f"review open {task} --model champion")
    if challenger and last_outcome(challenger.number) == RoundOutcome.REFUSED:
        return Step("The challenger was refused. Read what failed, and train another.", train)
    if champion:
        return Step("Nothing. The champion has passed a full round.")
    return Step("Train a challenger.", train)


def _step_for_round(round_: OpenRound, champion: int | None) -> Step:
    if round_.champion_then != champion:
        text = f"The champion has changed since round {round_.id} was opened, so it cannot promote. Open another."
        return Step(text, f"review open {round_.task}")
    if missing := round_.progress.missing:
        return Step(f"Collect {missing:,} more rating{'s' if missing > 1 else ''} for round {round_.id}.")
    # Whether they all count depends on the planted titles, which the page must not tell.
    return Step(f"Every title of round {round_.id} is rated. Ask the gate for its verdict.", f"promote {round_.task}")
