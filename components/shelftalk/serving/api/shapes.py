"""The requests and replies that all tasks share. Each task has its own items in its `api.py`."""

from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from shelftalk.core.api import MaxWords, Reply

Item = TypeVar("Item", bound=BaseModel)


class Batch(BaseModel, Generic[Item]):
    items: list[Item]
    max_words: MaxWords | None = None


class Replies(Reply, Generic[Item]):
    items: list[Item]


class Health(BaseModel):
    status: Literal["ok", "stale"] = Field(description="Stale while the registry cannot be followed.")
    models: dict[str, str | None]
