"""Planted titles, pins made by hand, corrections that wait, drafts, and what it takes to repeat a verdict."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, Integer, String, false
from sqlalchemy import PrimaryKeyConstraint as PrimaryKey

from shelftalk.lifecycle.review.migrations.columns import link, required

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("items", Column("planted", Boolean, nullable=False, server_default=false()))
    op.add_column("rounds", Column("notes", JSON, nullable=False, server_default="[]"))
    op.add_column("rounds", Column("metrics", JSON, nullable=False, server_default="{}"))
    op.add_column("rounds", Column("challenger_at_close", Integer))
    # SQLite alters a column only by copying its table, which a batch does.
    with op.batch_alter_table("pins") as pins:
        pins.alter_column("round_id", existing_type=Integer, nullable=True)
        pins.add_column(Column("by", String, nullable=False, server_default=""))
        pins.add_column(Column("at", DateTime))
        pins.add_column(Column("reason", String, nullable=False, server_default=""))
    op.create_table(
        "waiting_corrections",
        *required(id=Integer, task=String, source_digest=String, key=String),
        *required(title=String, shown=String, raters=JSON, why=String),
        link("waiting_corrections", "round_id", Integer, "rounds.id"),
        PrimaryKey("id", name="pk_waiting_corrections"),
    )
    op.create_table(
        "drafts",
        link("drafts", "item_code", String, "items.code"),
        *required(rater=String, issues=JSON, correction=String, taken_back_at=DateTime),
        PrimaryKey("item_code", "rater", name="pk_drafts"),
    )
