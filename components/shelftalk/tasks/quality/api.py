"""The request and the reply of /v1/quality."""

from typing import Literal

from pydantic import Field

from shelftalk.core.api import Offer, Reply, ShortText


class Listing(Offer):
    id: ShortText | None = None
    product_id: ShortText | None = Field(
        default=None, description="A product's listings in one batch are judged together."
    )


class Verdict(Reply):
    id: str | None
    title: str
    good: Literal[0, 1]
    confidence: float
    issues: str
