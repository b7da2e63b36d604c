"""A source and its target, as ids."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.nn.tensors import IGNORE, Batch, mask_of, pad


@dataclass(frozen=True)
class Pair:
    source: list[int]
    target: list[int]  # ending in the end token; empty when predicting

    def __len__(self) -> int:
        return len(self.source)


def collate(examples: Sequence[Pair]) -> Batch:
    sources = [example.source for example in examples]
    targets = [example.target for example in examples]
    return {"source": pad(sources), "mask": mask_of(sources), "target": pad(targets, IGNORE)}
