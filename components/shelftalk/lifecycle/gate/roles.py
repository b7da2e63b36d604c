"""Which versions a new round compares: the challenger, the champion, and the best earlier champion."""

from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.lifecycle.review.tables import Event
from shelftalk.registry.version import Version


def assign_roles(
    champions: Champions, session: Session, challenger: Version, *, trial: bool, changed: bool
) -> dict[str, Version]:
    """The version in each role. A version has only its first role, so a champion that is also the best has one.

    `changed` says that the challenger is the champion, and no longer writes what was rated.
    """
    versions = {"challenger": challenger}
    period = champions.current_period(session)
    if period is None:
        return versions
    _check_may_challenge(challenger, period, trial=trial, changed=changed)
    for role, number in (("champion", period.version), ("best", period.best)):
        version = champions.registry.get(number)
        if version and version not in versions.values():
            versions[role] = version
        elif number and not version:
            tell(f"The best earlier champion, version {number}, was deleted, so the round cannot compare with it")
    return versions


def _check_may_challenge(challenger: Version, period: Event, *, trial: bool, changed: bool) -> None:
    is_unchanged_champion = period.version == challenger.number and not changed
    if period.action == Action.PROMOTED:
        if is_unchanged_champion:
            raise InputError(f"{challenger.name} is the champion already: train another, or name one with --model")
        if trial:
            raise InputError("the champion has passed a full round, so a trial cannot replace it: leave out --trial")
    if is_unchanged_champion and trial:
        raise InputError(f"{challenger.name} is the champion already: confirm it with a full round, without --trial")
