"""Batches: named tensors whose first dimension is the example."""

from collections.abc import Sequence

import torch
from torch import Tensor

from shelftalk.nn.pointer.example import IGNORE as IGNORE

Batch = dict[str, Tensor]


def row_count(batch: Batch) -> int:
    return len(next(iter(batch.values())))


def pad(rows: Sequence[Sequence[int]], value: int = 0) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([list(row) + [value] * (width - len(row)) for row in rows], dtype=torch.long)


def mask_of(rows: Sequence[Sequence[int]]) -> Tensor:
    """True where `pad` puts a real value."""
    return pad([[1] * len(row) for row in rows]).bool()


def preceding(targets: Tensor, start_token: int) -> Tensor:
    """What a decoder reads before each target."""
    return torch.cat([torch.full_like(targets[:, :1], start_token), targets[:, :-1].clamp(min=0)], dim=1)


def accuracy(scores: Tensor, targets: Tensor) -> Tensor:
    counted = targets != IGNORE
    return (scores.argmax(-1) == targets)[counted].float().mean()
