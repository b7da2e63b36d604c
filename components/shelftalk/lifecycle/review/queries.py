"""What a model in use needs from the reviews database: its pins, the champions' history, and the rated outputs."""

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from shelftalk.core.task import Task
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.outputs import RoundOutputs
from shelftalk.lifecycle.review.tables import Event, Pin, Product
from shelftalk.storage.workspace import Workspace


class ReviewQueries:
    """Each takes no lock, and sees what has been committed."""

    def __init__(self, workspace: Workspace, task: Task) -> None:
        self._reviews = Reviews(workspace)
        self._task = task

    def pins(self) -> dict[str, str]:
        """People's own titles, by the digest of their source."""
        query = select(Pin.source_digest, Pin.title).where(Pin.task == self._task.name)
        with self._reviews.reading() as session:
            return {pin.source_digest: pin.title for pin in session.execute(query)}

    def pins_with_rows(self) -> list[Pin]:
        """The newest first."""
        query = select(Pin).where(Pin.task == self._task.name).options(undefer(Pin.rows))
        with self._reviews.reading() as session:
            return list(session.scalars(query.order_by(Pin.at.desc().nulls_last(), Pin.source_digest)))

    def events(self) -> list[Event]:
        with self._reviews.reading() as session:
            return events_of(session, self._task)

    def round_outputs(self, round_id: int) -> RoundOutputs:
        query = select(Product.rows, Product.outputs).where(Product.round_id == round_id).order_by(Product.id)
        with self._reviews.reading() as session:
            products = session.execute(query).all()
        return RoundOutputs(
            products=[product.rows for product in products],
            outputs=[product.outputs["challenger"] for product in products],
        )


def events_of(session: Session, task: Task) -> list[Event]:
    """The oldest first."""
    return list(session.scalars(select(Event).where(Event.task == task.name).order_by(Event.id)))
