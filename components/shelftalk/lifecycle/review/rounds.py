"""Finding a task's round, and how far it is."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.review.attention import careless_raters, counted_ratings
from shelftalk.lifecycle.review.tables import Round


class RoundProgress(NamedTuple):
    products: int
    titles: int
    ratings: int  # that count: a title's ratings beyond the needed number do not, nor do a careless rater's
    needed: int
    by_rater: dict[str, int]
    not_counted: dict[str, str]  # raters, each with the reason

    @property
    def complete(self) -> bool:
        return self.ratings == self.needed

    def __str__(self) -> str:
        raters = ", ".join(f"{rater} {count:,}" for rater, count in self.by_rater.items())
        counts = f"{self.ratings:,} of {self.needed:,} ratings of {self.titles:,} titles for {self.products:,} products"
        careless = "".join(f"; {rater} is not counted, having {why}" for rater, why in self.not_counted.items())
        return f"{counts} ({raters}){careless}" if raters else counts


def progress(round_: Round) -> RoundProgress:
    items = round_.items
    by_rater = Counter(rating.rater for item in items for rating in item.ratings)
    careless = careless_raters(round_)
    return RoundProgress(
        products=len(round_.products),
        titles=len(items),
        ratings=sum(min(len(counted_ratings(item, careless)), round_.raters) for item in items),
        needed=len(items) * round_.raters,
        by_rater=dict(sorted(by_rater.items())),
        not_counted={rater: str(misses) for rater, misses in careless.items()},
    )


def last_round(session: Session, task: str) -> Round | None:
    return session.scalar(select(Round).where(Round.task == task).order_by(Round.id.desc()).limit(1))


def open_round(session: Session, task: str) -> Round | None:
    """Finds the round that is not closed. A task has at most one."""
    return session.scalar(select(Round).where(Round.task == task, Round.closed_at.is_(None)))


def require_round(session: Session, task: str) -> Round:
    if found := open_round(session, task):
        return found
    raise no_round(task)


def no_round(task: str) -> InputError:
    return InputError(f"{task} has no open review round: start one with `shelftalk review open {task}`")


def open_tasks(session: Session) -> list[str]:
    return list(session.scalars(select(Round.task).where(Round.closed_at.is_(None)).order_by(Round.id)))
