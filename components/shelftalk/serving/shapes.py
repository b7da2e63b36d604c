"""Requests and replies. They have the columns of the files, and like the files may hold others, which are ignored."""

import math
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from shelftalk.catalog.rows import MAX_CHARACTERS, as_text


def _refuse_nan(value: Any) -> Any:
    """A number is taken as its text, and these would be the words "nan" and "inf"."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("NaN and Infinity are no text")
    return value


_NOT_NAN = BeforeValidator(_refuse_nan)
_LONGEST = MAX_CHARACTERS["title"]
Item = TypeVar("Item", bound=BaseModel)
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=_LONGEST), _NOT_NAN]
Short = Annotated[str, StringConstraints(max_length=MAX_CHARACTERS["brand"]), _NOT_NAN]
Value = Annotated[str, StringConstraints(max_length=_LONGEST), _NOT_NAN]
Status = Literal["ok", "pinned", "fallback", "rejected"]


class Given(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    def rows(self, at: int) -> list[dict[str, Any]]:
        """`at` is its place in the request."""
        # Each is answered by its place, so two may have one id.
        return [self.model_dump() | {"id": at}]

    def own_id(self) -> dict[str, str | None]:
        return self.model_dump(include={"id"})


class CatalogItem(Given):
    id: Short | None = None
    title: Title = Field(examples=["Harrow Lane Pizza Sauce, 14 oz"])
    brand: Short | None = None
    container: Short | None = Field(default=None, examples=["jar"])
    size: Short | None = None


class Offer(Given):
    title: Title = Field(examples=["NEW!! ferrum fd200x drill FREE SHIPPING"])
    attributes: dict[Short, Value | list[Value] | None] | None = None


class Listing(Offer):
    id: Short | None = None
    product_id: Short | None = Field(default=None, description="A product's listings in one batch are judged together.")


class Product(Given):
    product_id: Short | None = None
    listings: list[Offer] = Field(min_length=1)

    def rows(self, at: int) -> list[dict[str, Any]]:
        return [
            listing.model_dump() | {"product_id": as_text(self.product_id) or f"#{at}"} for listing in self.listings
        ]

    def own_id(self) -> dict[str, str | None]:
        return self.model_dump(include={"product_id"})


class Batch(BaseModel, Generic[Item]):
    items: list[Item]


class Named(BaseModel):
    model: str = Field(examples=["ebert-pointer:2"])
    version: int | None = Field(description="In the registry. Null for a system that is not registered.")


class VoiceTitle(Named):
    id: str | None
    title: str
    voice_title: str
    confidence: float
    status: Status
    reason: str


class ProductTitle(Named):
    product_id: str | None
    product_title: str
    confidence: float
    status: Status
    reason: str


class Verdict(Named):
    id: str | None
    title: str
    good: Literal[0, 1]
    confidence: float
    issues: str


class Replies(Named, Generic[Item]):
    items: list[Item]


class Health(BaseModel):
    status: Literal["ok", "stale"] = Field(description="Stale while the registry cannot be followed.")
    models: dict[str, str | None]


SHAPES: dict[str, tuple[Any, Any]] = {
    "voice": (CatalogItem, VoiceTitle),
    "product": (Product, ProductTitle),
    "quality": (Listing, Verdict),
}
