"""What the encoder is pretrained on, for how long and how fast."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from shelftalk.common.settings import Settings


class Pretraining(Settings):
    titles: bool = False  # learn from the products' titles too, beside their descriptions
    # It ends at whichever comes first, so a small catalog is not learned by heart. 0 steps skip the stage.
    steps: NonNegativeInt = 1_000
    epochs: PositiveFloat | None = 3
    rate: PositiveFloat = 3e-4
    # For an encoder that comes without pretraining heads: fresh ones learn first, while it is frozen.
    head_steps: NonNegativeInt = 60
    head_rate: PositiveFloat = 1e-3  # which they keep afterwards
    dropout: bool = False  # it takes a fifth of a step on a CPU, and a few epochs do not need it
    examples_per_batch: PositiveInt = 16
    validate_every: PositiveInt = 500
    max_tokens: int = Field(default=96, ge=16, le=512)
    # More than BERT's 15%, so that each sequence teaches more. Held-out text is always masked as in BERT.
    mask_share: float = Field(default=0.25, gt=0, le=1)
    max_masked: PositiveInt = 24
    max_held_out: int = Field(default=512, ge=2)  # descriptions; a tenth are held out, up to this many
