"""What the eBERT paper's systems read: the title as it is written, and then the other columns."""

from collections.abc import Sequence
from typing import TypeVar

from shelftalk.data.rows import Row
from shelftalk.text.clean import plain

Token = TypeVar("Token")


def source_text(row: Row) -> str:
    fields = (plain(row.get(name, "")) for name in ("title", "container", "brand", "size"))
    return " ; ".join(field for field in fields if field)


def without_middle(tokens: Sequence[Token], most: int) -> list[Token]:
    """The brand tends to come first, and amounts and the other columns come last."""
    return list(tokens) if len(tokens) <= most else [*tokens[: most // 2], *tokens[-(most // 2) :]]
