"""What a pointer network reads. It needs no torch, and so neither does an exported network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from shelftalk.nn.decoding.search import Hypothesis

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
    def pad(rows: Iterable[Iterable[int]], real: np.ndarray, value: int) -> np.ndarray:
        table = np.full(real.shape, value, np.int64)
        table[real] = np.fromiter(chain.from_iterable(rows), np.int64)
        return table

    is_piece = np.arange(pieces) < np.array([[len(example)] for example in examples])
    is_word = np.arange(words) < np.array([[len(example.features)] for example in examples])
    is_feature = is_word[..., None].repeat(len(examples[0].features[0]), axis=2)
    return {
        "pieces": pad((example.pieces for example in examples), is_piece, 0),
        "piece_mask": is_piece,
        "word_of_piece": pad((example.word_of_piece for example in examples), is_piece, -1),
        "features": pad(chain.from_iterable(example.features for example in examples), is_feature, 0),
        "as_is": pad((example.as_is for example in examples), is_word, NO_CHOICE),
        "as_other": pad((example.as_other for example in examples), is_word, NO_CHOICE),
    }


def padded_plans(examples: Sequence[PlannedExample], words: int) -> Arrays:
    """What a covering pointer's decoder starts from. Every example is encoded already."""
    arrays: Arrays = {name: np.zeros((len(examples), words), np.int64) for name in ("as_is", "as_other", "plan")}
    encodings = [example.encoded for example in examples if example.encoded is not None]
    arrays["encoded"] = np.zeros((len(examples), words, encodings[0].shape[1]), np.float32)
    arrays["word_mask"] = np.arange(words) < np.array([[len(example.plan)] for example in examples])
    arrays["keep_order"] = np.array([[example.keep_order] for example in examples], np.float32)
    for row, example in enumerate(examples):
        for name in ("as_is", "as_other", "plan", "encoded"):
            arrays[name][row, : len(example.plan)] = getattr(example, name)
    return arrays


def assessments(examples: Sequence[PointerExample], encoded: np.ndarray, chances: np.ndarray) -> list[Assessment]:
    """From a batch's outputs. `chances` is [rows, words, plans]."""
    kept, bought = 1 - chances[..., Plan.FREE], chances[..., Plan.SAY_AS_AMOUNT]
    counts = [len(example.features) for example in examples]
    return [
        Assessment(encoded[row, :count], kept[row, :count].tolist(), bought[row, :count].tolist())
        for row, count in enumerate(counts)
    ]
