"""Which side of the split a product is on.

It depends on nothing but the product's title, or for listings its id. The pattern and words below are apart from
the reader on purpose: changing them would move products from the test side into training.
"""

import hashlib
import html
import re
import unicodedata
from collections.abc import Mapping
from typing import Self

from pydantic import Field, model_validator

from shelftalk.common.settings import Settings

SIDES = ("train", "val", "test")
_AMOUNT = re.compile(r"(?<![^\W\d_])\d[\d.,/]*[^\W\d_]{0,6}|(?<![^\W_])x(?=\d)|\d")
_PACK_WORDS = re.compile(
    r"(?:oz|ounce|fl|fluid|fz|lb|pound|g|gr|gram|kg|kilogram|ml|cl|l|ltr|liter|litre|milliliter|gal|gallon|qt|quart"
    r"|pt|pint|ct|count|pk|pack|pc|piece|ea|each|per|of|x|total|half|twin|single|multipack|case|set|bag|bottle|box|can"
    r"|canister|carton|cup|jar|jug|package|packet|pouch|tin|tub|tube|size|family|party|value)(?:e?s)?"
)


class Split(Settings):
    val: float = Field(default=0.1, ge=0, lt=1)
    test: float = Field(default=0.1, ge=0, lt=1)

    @model_validator(mode="after")
    def _leaves_room_to_train(self) -> Self:
        if self.val + self.test >= 1:
            raise ValueError("val and test together must be under 1")
        return self

    def side(self, group: str) -> str:
        place = int.from_bytes(hashlib.sha256(group.encode()).digest()[:8]) / 2**64
        # From opposite ends, so that resizing one held-out side leaves the other alone.
        return "test" if place < self.test else "val" if place >= 1 - self.val else "train"


def group(row: Mapping[str, str]) -> str:
    """What the rows that must stay on one side share."""
    return f"#{row['product_id']}" if row.get("product_id") else family(row["title"])


def family(title: str) -> str:
    """What the pack-size variants of a title share: its words, less amounts and packaging."""
    text = unicodedata.normalize("NFKD", re.sub(r"<[^<>]*>|[™®'’]", "", html.unescape(title))).lower()
    words = re.findall(r"[^\W\d_]+", _AMOUNT.sub(" ", "".join(c for c in text if not unicodedata.combining(c))))
    return " ".join(sorted({word for word in words if not _PACK_WORDS.fullmatch(word)}))
