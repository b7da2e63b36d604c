"""Rounds, ratings, invitations, pins and the champions' history."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, Integer, String, UniqueConstraint
from sqlalchemy import PrimaryKeyConstraint as PrimaryKey

from shelftalk.lifecycle.review.migrations.columns import link, required

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "rounds",
        *required(id=Integer, task=String, trial=Boolean, raters=Integer, versions=JSON, aliases=JSON),
        *required(exported=Boolean, extended=Boolean, opened_at=DateTime, outcome=String, verdict=String),
        Column("closed_at", DateTime),
        PrimaryKey("id", name="pk_rounds"),
    )
    op.create_table(
        "products",
        *required(id=Integer, reserve=Boolean, key=String, rows=JSON, source=JSON, outputs=JSON),
        link("products", "round_id", Integer, "rounds.id"),
        PrimaryKey("id", name="pk_products"),
    )
    op.create_index("ix_products_round_id", "products", ["round_id"])
    op.create_table(
        "items",
        *required(code=String, title=String),
        link("items", "product_id", Integer, "products.id"),
        PrimaryKey("code", name="pk_items"),
    )
    op.create_index("ix_items_product_id", "items", ["product_id"])
    op.create_table(
        "ratings",
        *required(id=Integer, rater=String, score=Integer, issues=JSON, correction=String, rated_at=DateTime),
        link("ratings", "item_code", String, "items.code"),
        PrimaryKey("id", name="pk_ratings"),
        UniqueConstraint("item_code", "rater", name="uq_ratings_item_code"),
    )
    op.create_table(
        "invitations",
        *required(rater=String, secret_digest=String),
        PrimaryKey("rater", name="pk_invitations"),
        UniqueConstraint("secret_digest", name="uq_invitations_secret_digest"),
    )
    op.create_table(
        "pins",
        *required(task=String, source_digest=String, key=String, title=String),
        link("pins", "round_id", Integer, "rounds.id"),
        PrimaryKey("task", "source_digest", name="pk_pins"),
    )
    op.create_table(
        "events",
        *required(id=Integer, task=String, action=String, by=String, reason=String, at=DateTime, applied=Boolean),
        *(Column(name, Integer) for name in ("version", "previous", "best")),
        link("events", "round_id", Integer, "rounds.id", nullable=True),
        PrimaryKey("id", name="pk_events"),
    )
