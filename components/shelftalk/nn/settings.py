"""Settings that neural systems share. Importing them does not import torch."""

import shutil
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from shelftalk.settings import Settings


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()


class Hardware(Settings):
    """Passed to Lightning's Trainer."""

    accelerator: str = "auto"
    devices: int | str | list[int] = 1
    strategy: str = "auto"
    precision: str = "auto"  # bf16-mixed on a CPU that has the instructions for it, and 32-true anywhere else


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
    alpha: float = Field(default=0.95, ge=0)
    ranking: Literal["penalty", "mean"] = "penalty"  # what a title's log-probability is divided by
    min_length: NonNegativeInt = 4
    max_length: PositiveInt = 50
    examples_per_batch: PositiveInt = 64
