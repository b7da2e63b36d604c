"""The settings of `ebert-judge`."""

from pydantic import Field, PositiveFloat, PositiveInt

from shelftalk.nn.settings import Training
from shelftalk.tasks.quality.systems.judge import JudgeSettings


class EbertJudgeSettings(JudgeSettings):
    training: Training = Training(epochs=5, validate_every=200, keep="last", clip_gradients=1.0)
    hidden: PositiveInt = 256
    encoder_rate: PositiveFloat = 2e-4
    head_rate: PositiveFloat = 2e-3
    dropout: float = Field(default=0.1, ge=0, lt=1)
    max_pieces: int = Field(default=64, ge=16, le=512)
    alone: float = Field(default=0.15, ge=0, le=1)  # the chance, in each epoch, that a title's siblings are hidden
