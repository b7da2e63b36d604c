"""Which pointer network a system uses, and how large it is. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from shelftalk.nn.settings import DecoderSize


class PointerKind(Enum):
    BASIC = auto()  # network.py
    COVERING = auto()  # covering.py
    STYLED = auto()  # styled.py


@dataclass(frozen=True)
class PointerSpec:
    kind: PointerKind
    decoder: DecoderSize
    closed_words: int
    label_smoothing: float
    style_classes: Sequence[int] = ()  # for a styled one, how many classes each set has
