"""How cautious the pointer is about dropping words and moving them."""

from typing import Self

from pydantic import Field, PositiveInt

from shelftalk.common.settings import Settings


class Caution(Settings):
    drop_below: float = Field(default=0.1, gt=0, le=1)  # a word is said unless its chance to be kept is under this
    keep_order: float = Field(default=0.0, ge=0)  # added to the score of the word that comes next in the input

    def toward(self, other: Self, share: float) -> Self:
        """That share of the way to `other`. Chances differ by factors, so theirs is a geometric mean."""
        drop_below = self.drop_below * (other.drop_below / self.drop_below) ** share
        keep_order = self.keep_order + (other.keep_order - self.keep_order) * share
        return type(self)(drop_below=drop_below, keep_order=keep_order)


class Cover(Settings):
    # Goods that are sold by an amount have regular titles, whose chances can be trusted.
    with_amount: Caution = Caution(drop_below=0.3, keep_order=0)
    # Others are known by model names and codes, which look like noise and must stay in one piece.
    without_amount: Caution = Caution(drop_below=0.01, keep_order=1.2)
    # A network that has seen none of a shop's titles is far too sure of itself on all of them.
    without_labels: Caution = Caution(drop_below=0.0005, keep_order=1.5)
    enough_labels: PositiveInt = 2_000  # to need none of that extra caution
    amount_from: float = Field(default=0.55, ge=0, le=1)  # a number is the amount bought from this chance up
    # In training, the share of titles that must also say a few words which their label drops.
    extra_words: float = Field(default=0.3, ge=0, le=1)

    def for_labels(self, count: int) -> Self:
        """With the caution that suits a shop with `count` labels of its own."""
        lacking = max(1 - count / self.enough_labels, 0)
        with_amount = self.with_amount.toward(self.without_labels, lacking)
        without_amount = self.without_amount.toward(self.without_labels, lacking)
        return self.model_copy(update={"with_amount": with_amount, "without_amount": without_amount})

    def caution(self, bought: list[float]) -> Caution:
        """For a title whose words have these chances to be the amount bought."""
        return self.with_amount if max(bought, default=0) >= self.amount_from else self.without_amount
