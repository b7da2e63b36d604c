"""The settings of `ebert-pointer`."""

from dataclasses import replace

from pydantic import Field, PositiveFloat, PositiveInt

from shelftalk.common.settings import Settings
from shelftalk.nn.pointer.spec import PointerKind, PointerSpec
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.tasks.voice.systems.pointer.cover import Cover
from shelftalk.tasks.voice.systems.pointer.variation import Chances


class Student(Settings):
    """A smaller network that learns to imitate the trained one, and is served in its place."""

    encoder_layers: PositiveInt | None = 4
    encoder_feed_forward: PositiveInt | None = 768
    decoder: DecoderSize = DecoderSize(layers=2, width=128, heads=4, feed_forward=512, dropout=0)
    # In half of the titles, this share of the word pieces is replaced by random ones.
    noise: float = Field(default=0.15, ge=0, lt=1)


class PointerSettings(Settings):
    training: Training = Training(epochs=8, validate_every=500, keep="last", clip_gradients=1.0)
    decoder: DecoderSize = DecoderSize(layers=2, width=256, heads=4, feed_forward=512, dropout=0.1)
    search: Search = Search(beam=4, alpha=0.6, min_length=1, max_length=28, examples_per_batch=256)
    cover: Cover | None = Cover()  # None in a version of format 1, whose network follows no plan
    # The greedy title stands if it is this likely and passes the fact check. Only the others get the beam.
    sure: float = Field(default=0.3, ge=0, le=1)
    encoder_layers: PositiveInt | None = None  # that are kept, from the lowest up; all if None
    encoder_feed_forward: PositiveInt | None = None  # neurons that each of them keeps; all if None
    encoder_rate: PositiveFloat = 3e-4
    decoder_rate: PositiveFloat = 1e-3
    encoder_dropout: float = Field(default=0.1, ge=0, lt=1)
    label_smoothing: float = Field(default=0.02, ge=0, lt=1)
    max_pieces: int = Field(default=96, ge=16, le=512)
    vary: Chances = Chances()
    student: Student | None = Student()  # it has the same `training` and rates. With None, the full network is served.

    def served_spec(self, closed: list[str]) -> PointerSpec:
        spec = self.full_spec(closed)
        return replace(spec, decoder=self.student.decoder) if self.student else spec

    def full_spec(self, closed: list[str]) -> PointerSpec:
        kind = PointerKind.COVERING if self.cover else PointerKind.BASIC
        return PointerSpec(kind, self.decoder, len(closed), self.label_smoothing)
