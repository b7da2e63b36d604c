"""How cautious the pointer is about dropping words and moving them."""

from typing import Self

from pydantic import Field, PositiveInt

from shelftalk.settings import Settings


class Cover(Settings):
    drop_below: float = Field(default=0.1, gt=0, le=1)  # a word is said unless its chance to be kept is under this
    keep_order: float = Field(default=0.0, ge=0)  # added to the score of the word that comes next in the input
    amount_from: float = Field(default=0.55, ge=0, le=1)  # a number is the amount bought from this chance up
    # A network that has seen none of a shop's titles is far too sure of itself on them.
    drop_below_without_labels: float = Field(default=0.0005, gt=0, le=1)
    keep_order_without_labels: float = Field(default=1.5, ge=0)
    enough_labels: PositiveInt = 2_000  # to need none of that extra caution
    # In training, the share of titles that must also say a few words which their label drops.
    extra_words: float = Field(default=0.3, ge=0, le=1)

    def for_labels(self, count: int) -> Self:
        """With the caution that suits a shop with `count` labels of its own."""
        lacking = max(1 - count / self.enough_labels, 0)
        drop_below = self.drop_below * (self.drop_below_without_labels / self.drop_below) ** lacking
        keep_order = self.keep_order + (self.keep_order_without_labels - self.keep_order) * lacking
        return self.model_copy(update={"drop_below": drop_below, "keep_order": keep_order})
