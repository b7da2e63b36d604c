"""The size of a review round."""

from pydantic import Field, PositiveInt

from shelftalk.common.settings import Settings


class RoundSize(Settings):
    products: int = Field(default=100, ge=2, le=10_000)
    raters: PositiveInt = 3  # ratings that each title needs
    extension: int = Field(default=100, ge=0, le=10_000)  # products added, once, when the evidence is too thin
    planted: int = Field(default=5, ge=0, le=100)  # titles with a wrong amount; an extension has as many again


TRIAL_SIZE = RoundSize(products=20, raters=1, extension=20, planted=3)
