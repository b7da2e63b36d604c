"""The request and the reply of /v1/product."""

from typing import Any

from pydantic import Field

from shelftalk.core.api import Offer, Reply, RequestItem, ShortText
from shelftalk.core.results import Status
from shelftalk.data.rows import as_text


class Product(RequestItem):
    product_id: ShortText | None = None
    listings: list[Offer] = Field(min_length=1)

    def rows(self, at: int) -> list[dict[str, Any]]:
        product_id = as_text(self.product_id) or f"#{at}"
        return [listing.model_dump() | {"product_id": product_id} for listing in self.listings]

    def own_id(self) -> dict[str, str | None]:
        return self.model_dump(include={"product_id"})


class ProductTitle(Reply):
    product_id: str | None
    product_title: str
    confidence: float
    status: Status
    reason: str
