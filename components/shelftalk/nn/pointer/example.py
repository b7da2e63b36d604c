"""What a pointer network reads. It needs no torch, and so neither does an exported network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from shelftalk.nn.decoding.search import Hypothesis

SPECIAL_WORDS = ("<start>", "<end>")  # every closed list begins with these
START, END = range(len(SPECIAL_WORDS))
NO_CHOICE = START  # where routes that lead nowhere end; it is never written
NO_WORD = -1  # the word of [CLS], of [SEP] and of padding
IGNORE = -100  # a target that no loss counts; torch's default ignore_index

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class PointerExample:
    pieces: list[int]  # the encoder's input
    word_of_piece: list[int]  # for each piece, the place of its word
    features: list[tuple[int, ...]]  # for each word, the ids of what is known about it
    as_is: list[int]  # for each word, the choice that writes it
    as_other: list[int]  # and the one that writes its plural, or its singular
    choices: list[str]  # all that may be written: the closed list, and then the words
    target: list[int]  # choices, ending in END; empty when predicting

    def __len__(self) -> int:
        return len(self.pieces)

    def word_forms(self) -> list[set[int]]:
        """For each word, the choices that write it."""
        return [set(forms) for forms in zip(self.as_is, self.as_other, strict=True)]


@dataclass(frozen=True)
class StyledExample(PointerExample):
    styles: list[tuple[int, ...]]  # for each target, END included, a class of each set or IGNORE


class Plan(IntEnum):
    """What a title must do with a word of its input."""

    FREE = 0
    SAY = 1
    SAY_AS_AMOUNT = 2  # as how much the shopper gets


@dataclass(frozen=True)
class PlannedExample(PointerExample):
    plan: list[int]  # for each word
    truth: list[int]  # in training, what the label does with each word; IGNORE for one that no plan is made for
    encoded: np.ndarray | None = None  # in use, [words, width] from the encoder
    keep_order: float = 0.0  # added to the score of the word that comes next in the input


class Assessment(NamedTuple):
    """What the encoder makes of each word of one example."""

    encoded: np.ndarray  # [words, width]
    kept: list[float]  # the chance that a right title says it
    bought: list[float]  # the chance that it says it as the amount


StyledHypothesis = tuple[Hypothesis, list[list[int]]]  # for each of its tokens and for END, a class of each set


def padded(examples: Sequence[PointerExample], pieces: int, words: int) -> Arrays:
    """What the encoder reads, with each example padded to so many pieces and words."""
    is_piece = _mask([len(example.pieces) for example in examples], pieces)
    is_word = _mask([len(example.features) for example in examples], words)
    features_per_word = len(examples[0].features[0])
    is_feature = is_word[..., None].repeat(features_per_word, axis=2)
    return {
        "pieces": _pad((example.pieces for example in examples), is_piece, 0),
        "piece_mask": is_piece,
        "word_of_piece": _pad((example.word_of_piece for example in examples), is_piece, NO_WORD),
        "features": _pad(chain.from_iterable(example.features for example in examples), is_feature, 0),
        "as_is": _pad((example.as_is for example in examples), is_word, NO_CHOICE),
        "as_other": _pad((example.as_other for example in examples), is_word, NO_CHOICE),
    }


def padded_plans(examples: Sequence[PlannedExample], words: int) -> Arrays:
    """What a covering pointer's decoder starts from. Every example is encoded already."""
    is_word = _mask([len(example.plan) for example in examples], words)
    encodings = [example.encoded for example in examples if example.encoded is not None]
    encoded = np.zeros((len(examples), words, encodings[0].shape[1]), np.float32)
    for row, encoding in enumerate(encodings):
        encoded[row, : len(encoding)] = encoding
    return {
        "as_is": _pad((example.as_is for example in examples), is_word, NO_CHOICE),
        "as_other": _pad((example.as_other for example in examples), is_word, NO_CHOICE),
        "plan": _pad((example.plan for example in examples), is_word, Plan.FREE),
        "encoded": encoded,
        "word_mask": is_word,
        "keep_order": np.array([[example.keep_order] for example in examples], np.float32),
    }


def _mask(lengths: Sequence[int], width: int) -> np.ndarray:
    """[rows, width], True for the first `length` places of each row."""
    return np.arange(width) < np.array(lengths)[:, None]


def _pad(rows: Iterable[Iterable[int]], mask: np.ndarray, value: int) -> np.ndarray:
    """The rows' numbers where `mask` is True, and `value` elsewhere."""
    table = np.full(mask.shape, value, np.int64)
    table[mask] = np.fromiter(chain.from_iterable(rows), np.int64)
    return table


def assessments(examples: Sequence[PointerExample], encoded: np.ndarray, chances: np.ndarray) -> list[Assessment]:
    """From a batch's outputs. `chances` is [rows, words, plans]."""
    kept = 1 - chances[..., Plan.FREE]
    bought = chances[..., Plan.SAY_AS_AMOUNT]
    counts = [len(example.features) for example in examples]
    return [
        Assessment(encoded[row, :count], kept[row, :count].tolist(), bought[row, :count].tolist())
        for row, count in enumerate(counts)
    ]
