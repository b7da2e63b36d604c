"""What the reviews database says about an output's products: their pins, waiting corrections and open round."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from shelftalk.core.task import Task
from shelftalk.data.rows import source_digest
from shelftalk.lifecycle.review.tables import Pin, Product, Round, WaitingCorrection
from shelftalk.storage.files import digest


class InRound(NamedTuple):
    """A product that people are rating. Whoever sees the title in use for it knows which model wrote which."""

    key: str
    source: str
    titles: list[str]


def pinned_titles(session: Session, task: Task) -> list[tuple[str, str]]:
    """Each with the digest of its source first."""
    query = select(Pin.source_digest, Pin.title).where(Pin.task == task.name)
    return [(source, title) for source, title in session.execute(query)]


def in_open_round(session: Session, task: Task) -> list[InRound]:
    """Those in reserve too, as the round may be extended."""
    query = select(Product.key, Product.rows, Product.outputs).join(Round)
    products = session.execute(query.where(Round.task == task.name, Round.closed_at.is_(None)))
    return [InRound(key, source_digest(rows, task.inputs), list(outputs.values())) for key, rows, outputs in products]


def pins_of(session: Session, task: Task, sources: Sequence[str]) -> list[Pin]:
    """The pins of one product. The first is served."""
    return [pin for source in dict.fromkeys(sources) if (pin := session.get(Pin, (task.name, source)))]


def stamp(pins: Sequence[Pin]) -> str:
    """It changes whenever the product is pinned or unpinned."""
    return digest([[pin.source_digest, pin.title, pin.by, str(pin.at)] for pin in pins])


def waiting_for(session: Session, task: Task, key: str, source: str) -> Sequence[WaitingCorrection]:
    """The raters' corrections that a pin of this product would dismiss."""
    same_product = or_(WaitingCorrection.key == key, WaitingCorrection.source_digest == source)
    query = select(WaitingCorrection).where(WaitingCorrection.task == task.name, same_product)
    return session.scalars(query.order_by(WaitingCorrection.id)).all()
