"""What a pointer network reads. It needs no torch, and so neither does an exported network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shelftalk.nn.search import Hypothesis

START, END = 0, 1  # the first two entries of the closed list
NO_CHOICE = START  # where routes that lead nowhere end; it is never written
IGNORE = -100  # a target that no loss counts; torch's default ignore_index

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class PointerExample:
    pieces: list[int]  # the encoder's input
    word_of_piece: list[int]  # -1 for [CLS] and [SEP]
    features: list[tuple[int, ...]]  # for each word
    as_is: list[int]  # for each word, its choice
    as_other: list[int]  # and that of its plural, or of its singular
    choices: list[str]
    target: list[int]  # choices, ending in END; empty when predicting

    def __len__(self) -> int:
        return len(self.pieces)


@dataclass(frozen=True)
class StyledExample(PointerExample):
    styles: list[tuple[int, ...]]  # for each target, END included, a class of each set or IGNORE


StyledHypothesis = tuple[Hypothesis, list[list[int]]]  # for each of its tokens and for END, a class of each set


def padded(examples: Sequence[PointerExample], pieces: int, words: int) -> Arrays:
    def pad(rows: Sequence[Sequence[object]], width: int, value: object) -> np.ndarray:
        return np.array([[*row, *[value] * (width - len(row))] for row in rows], dtype=np.int64)

    no_features = (0,) * len(examples[0].features[0])
    return {
        "pieces": pad([example.pieces for example in examples], pieces, 0),
        "piece_mask": np.arange(pieces) < np.array([[len(example)] for example in examples]),
        "word_of_piece": pad([example.word_of_piece for example in examples], pieces, -1),
        "features": pad([example.features for example in examples], words, no_features),
        "as_is": pad([example.as_is for example in examples], words, NO_CHOICE),
        "as_other": pad([example.as_other for example in examples], words, NO_CHOICE),
    }
