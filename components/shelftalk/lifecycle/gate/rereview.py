"""The round that a refresh opens when the champion no longer writes what people rated."""

from collections.abc import Callable, Sequence

from sqlalchemy import select

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.data.rows import Row
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.opening import open_review
from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.lifecycle.review.tables import Round


def review_changed_champion(
    champions: Champions, size: RoundSize, seed: int, todays_rows: Callable[[], Sequence[Row]]
) -> list[str]:
    """Returns the lines for the report, which are none if the champion is as it was rated."""
    champion = champions.registry.get(champions.registry.aliases().get("champion"))
    if champion is None:
        return []
    model = champions.registry.load(champion)
    approval = champions.approval(model)
    if not approval.changed:
        return []
    heading = f"The {champions.task.name} champion, {champion.name}, {approval.change}"
    if reason := _why_no_new_round(champions, model):
        return [heading, f"  {reason}"]
    try:
        # A trial has too few products to be used again for a full round.
        rows = todays_rows() if approval.provisional else None
        round_ = open_review(champions, size, seed, reference=str(champion.number), rows=rows).round
    except InputError as error:
        return [heading, f"  No round was opened: {error}"]
    return [heading, f"  Round {round_.id} is open for raters: {len(round_.products):,} products"]


def _why_no_new_round(champions: Champions, champion: Model) -> str:
    """Empty if the champion's new titles need a round, and may have it now."""
    query = select(Round).where(Round.task == champions.task.name, Round.outcome == RoundOutcome.REFUSED)
    with champions.reviews.transaction() as session:
        current = open_round(session, champions.task.name)
        refused = [round_ for round_ in session.scalars(query) if round_.versions["challenger"] == champion.version]
    for round_ in refused:
        if champions.writes_as_in(champion, round_):
            return f"Round {round_.id} refused the new ones: roll back, or train another model"
    if current and current.versions["challenger"] != champion.version:
        return f"It gets a round when round {current.id} ends, unless that one replaces it"
    if current and champions.writes_as_in(champion, current):
        return f"Round {current.id} is open for raters"
    return ""
