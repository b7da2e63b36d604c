"""How long and how fast the encoder is pretrained."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from shelftalk.common.settings import Settings


class Pretraining(Settings):
    steps: NonNegativeInt = 100  # 0 skips the stage
    rate: PositiveFloat = 2e-5
    # For an encoder that comes without pretraining heads: fresh ones learn first, while it is frozen.
    head_steps: NonNegativeInt = 150
    head_rate: PositiveFloat = 1e-3
    examples_per_batch: PositiveInt = 16
    validate_every: PositiveInt = 1_000
    max_tokens: int = Field(default=128, ge=16, le=512)
    mask_share: float = Field(default=0.15, gt=0, le=1)
    max_masked: PositiveInt = 20
    max_held_out: int = Field(default=256, ge=2)  # descriptions; a tenth are held out, up to this many
