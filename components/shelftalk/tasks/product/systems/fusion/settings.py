"""The settings of `ebert-fusion`."""

from pydantic import Field, PositiveFloat, PositiveInt

from shelftalk.common.settings import Settings
from shelftalk.nn.pointer.spec import PointerKind, PointerSpec
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.tasks.product.systems.fusion.styles import Style


class FusionSettings(Settings):
    training: Training = Training(epochs=12, validate_every=500, keep="last", clip_gradients=1.0)
    decoder: DecoderSize = DecoderSize(layers=2, width=256, heads=4, feed_forward=768, dropout=0.1)
    search: Search = Search(beam=4, alpha=0.6, min_length=1, max_length=32)
    encoder_rate: PositiveFloat = 3e-4
    decoder_rate: PositiveFloat = 1e-3
    encoder_dropout: float = Field(default=0.1, ge=0, lt=1)
    label_smoothing: float = Field(default=0.02, ge=0, lt=1)
    max_pieces: int = Field(default=48, ge=16, le=512)
    fewest_uses: PositiveInt = 5  # of a word that curators add, for it to join the closed list
    # The chance, in each epoch, that a product gets listings of others, and that it loses some of its own.
    strays: float = Field(default=0.25, ge=0, le=1)
    thin_out: float = Field(default=0.2, ge=0, le=1)
    least_confidence: float = Field(default=0.1, ge=0, le=1)  # under which `consensus` writes the title

    def network_spec(self, style: Style) -> PointerSpec:
        classes = [len(values) for values in style.classes]
        return PointerSpec(PointerKind.STYLED, self.decoder, len(style.closed_list), self.label_smoothing, classes)
