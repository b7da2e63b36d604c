"""The tables of the reviews database. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, MetaData, String, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from shelftalk.core.question import Question
from shelftalk.core.task import JudgingTask
from shelftalk.tasks.table import TASKS


def now() -> datetime:
    """In UTC. SQLite stores no zone."""
    return datetime.now(UTC).replace(tzinfo=None)


class TextWithoutNul(TypeDecorator[str]):
    """PostgreSQL refuses a NUL in text."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


class Base(DeclarativeBase):
    type_annotation_map = {str: TextWithoutNul}
    # SQLite can later alter only a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
        }
    )


class Round(Base):
    """One review: people rate what the challenger and its rivals give for a sample of products."""

    __tablename__ = "rounds"

    id: Mapped[int] = mapped_column(primary_key=True)
    task: Mapped[str]
    trial: Mapped[bool]
    raters: Mapped[int]  # ratings that each title needs
    # The version in each role: "challenger", and where they differ from it, "champion" and "best" earlier champion.
    versions: Mapped[dict[str, int]] = mapped_column(JSON)
    aliases: Mapped[dict[str, int]] = mapped_column(JSON)  # as they stood when it was opened
    exported: Mapped[bool] = mapped_column(default=False)
    extended: Mapped[bool] = mapped_column(default=False)
    opened_at: Mapped[datetime] = mapped_column(default=now)
    closed_at: Mapped[datetime | None]
    outcome: Mapped[str] = mapped_column(default="")
    verdict: Mapped[str] = mapped_column(default="")
    metrics: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)  # of the verdict
    challenger_at_close: Mapped[int | None]  # the alias when the gate closed it
    notes: Mapped[list[str]] = mapped_column(JSON, default=list)  # sentences that the verdict repeats
    drawn: Mapped[list["Product"]] = relationship(order_by="Product.id", lazy="selectin")

    @property
    def question(self) -> Question:
        return TASKS[self.task].question

    @property
    def compares_judges(self) -> bool:
        """Judges write no titles. Raters then rate a listing's own title, and a judge scores by agreeing with them."""
        return isinstance(TASKS[self.task], JudgingTask)

    @property
    def products(self) -> list["Product"]:
        """The drawn products that raters see. Those in reserve are shown only once the round is extended."""
        return [product for product in self.drawn if self.extended or not product.reserve]

    @property
    def can_extend(self) -> bool:
        return len(self.products) < len(self.drawn)

    @property
    def items(self) -> list["Item"]:
        """All the titles that raters see, the planted ones too."""
        return [item for product in self.products for item in product.items]

    @property
    def real_items(self) -> list["Item"]:
        return [item for item in self.items if not item.planted]

    @property
    def begun(self) -> bool:
        """An exported sheet counts, because people may work on it long before a rating arrives."""
        return self.exported or any(item.ratings for item in self.items)


class Product(Base):
    """A product that was drawn for a round."""

    __tablename__ = "products"

    id: Mapped[int] = mapped_column(primary_key=True)
    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id"), index=True)
    reserve: Mapped[bool]  # for the extension
    key: Mapped[str]  # its id in the catalog
    rows: Mapped[list[dict[str, str]]] = mapped_column(JSON, deferred=True)  # what the models read
    source: Mapped[list[str]] = mapped_column(JSON)  # the lines that raters read
    outputs: Mapped[dict[str, Any]] = mapped_column(JSON)  # by role: a title, or a judge's label
    items: Mapped[list["Item"]] = relationship(back_populates="product", order_by="Item.code", lazy="selectin")


class Item(Base):
    """One distinct title of one product. It never changes, so a rating stays with what was shown."""

    __tablename__ = "items"

    code: Mapped[str] = mapped_column(primary_key=True)
    product_id: Mapped[int] = mapped_column(ForeignKey("products.id"), index=True)
    title: Mapped[str]
    planted: Mapped[bool] = mapped_column(default=False)  # no model wrote it: its amount is wrong on purpose
    product: Mapped[Product] = relationship(back_populates="items")
    ratings: Mapped[list["Rating"]] = relationship(order_by="Rating.id", lazy="selectin", cascade="all, delete-orphan")
    drafts: Mapped[list["RatingDraft"]] = relationship(lazy="selectin", cascade="all, delete-orphan")

    def rating_by(self, rater: str) -> "Rating | None":
        return next((rating for rating in self.ratings if rating.rater == rater), None)

    def draft_by(self, rater: str) -> "RatingDraft | None":
        return next((draft for draft in self.drafts if draft.rater == rater), None)


class Rating(Base):
    __tablename__ = "ratings"
    __table_args__ = (UniqueConstraint("item_code", "rater"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    item_code: Mapped[str] = mapped_column(ForeignKey("items.code"))
    rater: Mapped[str]
    score: Mapped[int]
    issues: Mapped[list[str]] = mapped_column(JSON)
    correction: Mapped[str]
    rated_at: Mapped[datetime]


class RatingDraft(Base):
    """What was entered with a rating that has been taken back. It fills the form when the title is shown again."""

    __tablename__ = "drafts"

    item_code: Mapped[str] = mapped_column(ForeignKey("items.code"), primary_key=True)
    rater: Mapped[str] = mapped_column(primary_key=True)
    issues: Mapped[list[str]] = mapped_column(JSON)
    correction: Mapped[str]
    taken_back_at: Mapped[datetime]


class Invitation(Base):
    __tablename__ = "invitations"

    rater: Mapped[str] = mapped_column(primary_key=True)
    secret_digest: Mapped[str] = mapped_column(unique=True)
    engineer: Mapped[bool] = mapped_column(default=False)  # the link also opens the engineer's pages


class Pin(Base):
    __tablename__ = "pins"

    task: Mapped[str] = mapped_column(primary_key=True)
    source_digest: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str]  # the product's id in the catalog
    title: Mapped[str]
    round_id: Mapped[int | None] = mapped_column(ForeignKey("rounds.id"))  # none if it was pinned by hand
    by: Mapped[str]  # empty in a pin of format 1
    at: Mapped[datetime | None]  # none in a pin of format 1
    reason: Mapped[str]  # why the check was overruled, if it was
    # The input that the title stands for, so that it can be trained on. Empty in a pin of format 1 or 2.
    rows: Mapped[list[dict[str, str]]] = mapped_column(JSON, default=list, deferred=True)


class WaitingCorrection(Base):
    """A correction that its round did not pin. It stays until its product is pinned or unpinned."""

    __tablename__ = "waiting_corrections"

    id: Mapped[int] = mapped_column(primary_key=True)
    task: Mapped[str]
    source_digest: Mapped[str]
    key: Mapped[str]  # the product's id in the catalog
    title: Mapped[str]
    shown: Mapped[str]  # the title that was rated
    raters: Mapped[list[str]] = mapped_column(JSON)
    why: Mapped[str]
    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id"))


class TeacherReply(Base):
    """What a teacher answered about one product. It is kept so that nobody pays for it twice, and is never a rating."""

    __tablename__ = "teacher_replies"

    task: Mapped[str] = mapped_column(primary_key=True)
    request_digest: Mapped[str] = mapped_column(primary_key=True)
    source_digest: Mapped[str]
    model: Mapped[str]
    reply: Mapped[str]  # as it came, before any check
    finish_reason: Mapped[str]  # as the server gave it: "stop", or "length" for a reply that was cut off
    token_limit: Mapped[int]  # of the request. A reply that was cut off is asked for again under a higher one.
    prompt_tokens: Mapped[int]
    completion_tokens: Mapped[int]
    at: Mapped[datetime] = mapped_column(default=now)


class Event(Base):
    """One move of a task's champion."""

    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    task: Mapped[str]
    action: Mapped[str]
    version: Mapped[int | None]  # the champion afterwards
    previous: Mapped[int | None]
    best: Mapped[int | None]  # the best champion so far, by full rounds
    by: Mapped[str]
    reason: Mapped[str]
    round_id: Mapped[int | None] = mapped_column(ForeignKey("rounds.id"))
    at: Mapped[datetime] = mapped_column(default=now)
    applied: Mapped[bool] = mapped_column(default=False)  # to the registry's alias
