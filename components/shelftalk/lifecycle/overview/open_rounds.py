"""How far the open rounds are. No score is read here, so nothing that is shown can depend on one.

That is why these counts are not those of `status`, which leaves out raters who missed the planted titles.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session, raiseload

from shelftalk.lifecycle.review.tables import Item, Product, Rating, Round


@dataclass(frozen=True)
class Progress:
    titles: int
    raters: int  # ratings that each title needs
    given: int  # without a title's ratings beyond those
    by_rater: dict[str, int]

    @property
    def needed(self) -> int:
        return self.titles * self.raters

    @property
    def missing(self) -> int:
        return self.needed - self.given


@dataclass(frozen=True)
class OpenRound:
    id: int
    task: str
    trial: bool
    extended: bool  # the raters' own page says so too
    exported: bool
    opened_at: datetime
    champion_then: int | None
    progress: Progress


def read_open_rounds(session: Session) -> dict[str, OpenRound]:
    """By their tasks."""
    query = select(Round).where(Round.closed_at.is_(None)).order_by(Round.id).options(raiseload(Round.drawn))
    return {
        round_.task: OpenRound(
            id=round_.id,
            task=round_.task,
            trial=round_.trial,
            extended=round_.extended,
            exported=round_.exported,
            opened_at=round_.opened_at,
            champion_then=round_.aliases.get("champion"),
            progress=count_ratings(session, round_),
        )
        for round_ in session.scalars(query).all()
    }


def count_ratings(session: Session, round_: Round) -> Progress:
    query = select(Item.code, Rating.rater).join(Product).outerjoin(Rating).where(Product.round_id == round_.id)
    if not round_.extended:
        query = query.where(Product.reserve.is_(False))
    rows = session.execute(query).all()
    ratings = [row for row in rows if row.rater is not None]
    by_title = Counter(rating.code for rating in ratings)
    by_rater = Counter(rating.rater for rating in ratings)
    return Progress(
        titles=len({row.code for row in rows}),
        raters=round_.raters,
        given=sum(min(count, round_.raters) for count in by_title.values()),
        by_rater=dict(sorted(by_rater.items())),
    )
