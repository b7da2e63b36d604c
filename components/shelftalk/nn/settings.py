"""Settings that neural systems share. Importing them does not import torch."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator, model_validator

from shelftalk.common.settings import Settings

# In all of these the weights stay float32, which the networks' own sums, the export and prediction rely on.
_PRECISIONS = ("auto", "32-true", "bf16-mixed", "16-mixed")
_SHORT_NAMES = ("32", "bf16", "16")  # Lightning's, for the last three


class Hardware(Settings):
    """For training, and passed to Lightning's Trainer. Predictions are always made on the CPU."""

    accelerator: str = "auto"
    devices: int | str | list[int] = 1
    strategy: str = "auto"
    precision: str = "auto"  # bf16-mixed on a CPU that has the instructions for it, and 32-true anywhere else

    @field_validator("precision")
    @classmethod
    def _keeps_weights_in_float32(cls, precision: str) -> str:
        if precision not in _PRECISIONS + _SHORT_NAMES:
            raise ValueError(f"the networks cannot train in '{precision}': use one of {', '.join(_PRECISIONS)}")
        return precision


class Training(Settings):
    # Training ends at whichever comes first.
    epochs: PositiveFloat | None = None
    steps: PositiveInt = 35_000
    examples_per_batch: PositiveInt = 32  # of all devices together
    validate_every: PositiveInt = 2_000  # and write a checkpoint
    keep: Literal["best", "last"] = "best"  # best by validation loss
    clip_gradients: PositiveFloat | None = None
    optimizer: Literal["adam", "adagrad"] = "adam"


class DecoderSize(Settings):
    layers: PositiveInt = 8
    width: PositiveInt = 768
    heads: PositiveInt = 8
    feed_forward: PositiveInt = 2048
    dropout: float = Field(default=0.2, ge=0, lt=1)

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads or self.width % 2:
            raise ValueError("width must be even and a multiple of heads")
        return self


class Search(Settings):
    beam: PositiveInt = 5
    alpha: float = Field(default=0.95, ge=0)  # of the length penalty
    ranking: Literal["penalty", "mean"] = "penalty"  # what a title's log-probability is divided by
    min_length: NonNegativeInt = 4
    max_length: PositiveInt = 50
    examples_per_batch: PositiveInt = 64
