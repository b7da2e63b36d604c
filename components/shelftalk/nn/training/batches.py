"""Batches of examples of like length, since padding costs as much as text."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Generic, Self, TypeVar

from shelftalk.common.batching import batched
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import Batch

Example = TypeVar("Example", bound=Sized)
Result = TypeVar("Result")
_BATCHES_PER_POOL = 16
_TYPICAL_EXAMPLES = 512


@dataclass(frozen=True)
class Data(Generic[Example]):
    """What a network is trained and validated on."""

    draw_epoch: Callable[[random.Random], list[Example]]  # called for each epoch, so it may vary its examples
    epoch_size: int
    val: Sequence[Example]
    collate: Callable[[Sequence[Example]], Batch]

    @classmethod
    def fixed(cls, train: list[Example], val: Sequence[Example], collate: Callable[[Sequence[Example]], Batch]) -> Self:
        """With the same examples in every epoch."""
        return cls(lambda _: train, len(train), val, collate)

    def steps(self, training: Training) -> int:
        if training.epochs is None:
            return training.steps
        return min(training.steps, math.ceil(training.epochs * self.epoch_size / training.examples_per_batch))

    def train_batches(self, size: int, seed: int, done: int = 0, rank: int = 0, world_size: int = 1) -> Iterator[Batch]:
        """One process's share of each batch after the first `done`."""
        for examples in islice(self._draw(size, seed), done, None):
            share = examples[rank::world_size]
            yield self.collate(share or examples[:1])  # every process must take the step

    def _draw(self, size: int, seed: int) -> Iterator[list[Example]]:
        """Without end. Sorting only within pools keeps a batch's members different from epoch to epoch."""
        rng = random.Random(seed)
        while True:
            examples = list(self.draw_epoch(rng))
            rng.shuffle(examples)
            pools = batched(examples, size * _BATCHES_PER_POOL)
            batches = [batch for pool in pools for batch in _batches_by_length(pool, size)]
            rng.shuffle(batches)
            yield from batches

    def val_batches(self, size: int) -> list[Batch]:
        return [self.collate(examples) for examples in _batches_by_length(self.val, size)]

    def typical_batches(self) -> list[Batch]:
        """A few hundred training examples. A batch's are all of one length, so the encoder sees no padding."""
        rng = random.Random(0)
        examples = self.draw_epoch(rng)
        some = rng.sample(examples, min(len(examples), _TYPICAL_EXAMPLES))
        return [self.collate(list(alike)) for _, alike in groupby(sorted(some, key=len), len)]


def _batches_by_length(examples: Sequence[Example], size: int) -> list[list[Example]]:
    return list(batched(sorted(examples, key=len), size))


def map_in_batches(
    work: Callable[[list[Example]], Iterable[Result]], examples: Sequence[Example], size: int
) -> list[Result]:
    """Runs `work` on batches of like length. It gives one result for each example, and they keep their order."""
    shortest_first = sorted(range(len(examples)), key=lambda at: len(examples[at]))
    results: dict[int, Result] = {}
    for places in batched(shortest_first, size):
        results.update(zip(places, work([examples[at] for at in places]), strict=True))
    return [results[at] for at in range(len(examples))]
