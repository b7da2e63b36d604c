"""A teacher's replies, engineers' links, and the rows that a pin stands for."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, Integer, String, false
from sqlalchemy import PrimaryKeyConstraint as PrimaryKey

from shelftalk.lifecycle.review.migrations.columns import required

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("invitations", Column("engineer", Boolean, nullable=False, server_default=false()))
    op.add_column("pins", Column("rows", JSON, nullable=False, server_default="[]"))
    op.create_table(
        "teacher_replies",
        *required(task=String, request_digest=String, source_digest=String, model=String, reply=String),
        *required(
            finish_reason=String, token_limit=Integer, prompt_tokens=Integer, completion_tokens=Integer, at=DateTime
        ),
        PrimaryKey("task", "request_digest", name="pk_teacher_replies"),
    )
