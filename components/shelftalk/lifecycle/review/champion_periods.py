"""From the moves of a task's champion to those that still stand. Serving reads this, so it imports no database."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol, TypeVar


class Action(StrEnum):
    PROMOTED = "promoted"
    PROVISIONAL = "promoted provisionally"
    OVERRIDDEN = "promoted by override"
    BY_HAND = "set outside the gate"
    ROLLED_BACK = "rolled back"


class Move(Protocol):
    @property
    def action(self) -> str: ...

    @property
    def version(self) -> int | None: ...


AnyMove = TypeVar("AnyMove", bound=Move)


def champion_periods(events: Sequence[AnyMove]) -> list[AnyMove]:
    """The events that made each champion that was not rolled back. Today's is the last."""
    standing: list[AnyMove] = []
    for event in events:
        if standing and (event.action == Action.ROLLED_BACK or standing[-1].version == event.version):
            standing.pop()
        if event.action != Action.ROLLED_BACK:
            standing.append(event)
    return standing
