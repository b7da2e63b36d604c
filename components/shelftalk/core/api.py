"""What a task's HTTP requests and replies are built from. They have the columns of the files, and ignore others."""

import math
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from shelftalk.data.rows import MAX_CHARACTERS


def _refuse_nan(value: Any) -> Any:
    """A number is taken as its text, and these would be the words "nan" and "inf"."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("NaN and Infinity are no text")
    return value


_NOT_NAN = BeforeValidator(_refuse_nan)
_LONGEST = MAX_CHARACTERS["title"]
TitleText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=_LONGEST), _NOT_NAN]
ShortText = Annotated[str, StringConstraints(max_length=MAX_CHARACTERS["brand"]), _NOT_NAN]
LongText = Annotated[str, StringConstraints(max_length=_LONGEST), _NOT_NAN]
MaxWords = Annotated[int, Field(ge=1, strict=True, description="Shortens voice titles to this many words.")]


class RequestItem(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    def rows(self, at: int) -> list[dict[str, Any]]:
        """`at` is its place in the request."""
        # Each is answered by its place, so two may have one id.
        return [self.model_dump() | {"id": at}]

    def own_id(self) -> dict[str, str | None]:
        return self.model_dump(include={"id"})

    def word_limit(self) -> int | None:
        return None


class Offer(RequestItem):
    title: TitleText = Field(examples=["NEW!! ferrum fd200x drill FREE SHIPPING"])
    attributes: dict[ShortText, LongText | list[LongText] | None] | None = None


class Reply(BaseModel):
    model: str = Field(examples=["ebert-pointer:2"])
    version: int | None = Field(description="In the registry. Null for a system that is not registered.")


class Shapes(NamedTuple):
    request: type[RequestItem]
    reply: type[Reply]
