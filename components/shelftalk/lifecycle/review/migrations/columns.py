"""Short ways to declare columns. Released migrations use them, so what they build must not change."""

from typing import Any

from sqlalchemy import Column, ForeignKey


def required(**kinds: Any) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name, kind in kinds.items()]


def link(table: str, name: str, kind: Any, target: str, *, nullable: bool = False) -> Column[Any]:
    return Column(name, kind, ForeignKey(target, name=f"fk_{table}_{name}"), nullable=nullable)
