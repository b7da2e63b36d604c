"""Which side of the split a product is on.

It depends on nothing but the product's title, or for listings its id. The patterns below are not shared with
`shelftalk.text`, and must not change: that would move products from the test side into training.
"""

import hashlib
import html
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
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
        # A number from 0 to 1 that looks random, and is always the same for one group.
        place = int.from_bytes(hashlib.sha256(group.encode()).digest()[:8]) / 2**64
        # From opposite ends, so that resizing one held-out side leaves the other alone.
        if place < self.test:
            return "test"
        if place >= 1 - self.val:
            return "val"
        return "train"


def group(row: Mapping[str, str]) -> str:
    """Rows of one group stay on one side: the listings of a product, or the pack sizes of a title."""
    return f"#{row['product_id']}" if row.get("product_id") else family(row["title"])


def family(title: str) -> str:
    """The title's sorted words without amounts and packaging: "salsa tias" for "Tía's Salsa, 14 oz Jar"."""
    without_markup = re.sub(r"<[^<>]*>|[™®'’]", "", html.unescape(title))
    decomposed = unicodedata.normalize("NFKD", without_markup).lower()
    return " ".join(sorted({word for token in decomposed.split() for word in _family_words(token)}))


@lru_cache(maxsize=100_000)  # a catalog has far fewer tokens than titles
def _family_words(token: str) -> tuple[str, ...]:
    without_accents = "".join(character for character in token if not unicodedata.combining(character))
    words = re.findall(r"[^\W\d_]+", _AMOUNT.sub(" ", without_accents))
    return tuple(word for word in words if not _PACK_WORDS.fullmatch(word))
