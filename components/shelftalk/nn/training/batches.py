"""Batches of examples of like length, since padding costs as much as text."""

import math
import random
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Generic, TypeVar

from shelftalk.common.batching import batched
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import Batch

Example = TypeVar("Example", bound=Sized)
_BATCHES_PER_POOL = 16
_TYPICAL_EXAMPLES = 512


@dataclass(frozen=True)
class Data(Generic[Example]):
    draw_epoch: Callable[[random.Random], list[Example]]  # called for each epoch, so it may vary its examples
    epoch_size: int
    val: Sequence[Example]
    collate: Callable[[Sequence[Example]], Batch]

    def steps(self, training: Training) -> int:
        if training.epochs is None:
            return training.steps
        return min(training.steps, math.ceil(training.epochs * self.epoch_size / training.examples_per_batch))

    def train_batches(self, size: int, seed: int, done: int = 0, rank: int = 0, ranks: int = 1) -> Iterator[Batch]:
        """One process's share of each batch after the first `done`."""
        return (self.collate(batch[rank::ranks] or batch[:1]) for batch in islice(self._draw(size, seed), done, None))

    def _draw(self, size: int, seed: int) -> Iterator[list[Example]]:
        """Without end. Sorting only within pools keeps a batch's members different from epoch to epoch."""
        rng = random.Random(seed)
        while True:
            examples = list(self.draw_epoch(rng))
            rng.shuffle(examples)
            batches = [
                [pool[at] for at in members]
                for pool in batched(examples, size * _BATCHES_PER_POOL)
                for members in by_length(pool, size)
            ]
            rng.shuffle(batches)
            yield from batches

    def val_batches(self, size: int) -> list[Batch]:
        return [self.collate([self.val[at] for at in members]) for members in by_length(self.val, size)]

    def typical_batches(self) -> list[Batch]:
        """A few hundred training examples. A batch's are all of one length, so the encoder sees no padding."""
        rng = random.Random(0)
        examples = self.draw_epoch(rng)
        some = sorted(rng.sample(examples, min(len(examples), _TYPICAL_EXAMPLES)), key=len)
        return [self.collate(list(alike)) for _, alike in groupby(some, len)]


def by_length(examples: Sequence[Sized], size: int) -> list[list[int]]:
    """The examples' positions, in batches."""
    return list(batched(sorted(range(len(examples)), key=lambda at: len(examples[at])), size))
