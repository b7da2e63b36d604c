"""A network that gives log-odds for a text, from an encoding of it and a row of features."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from shelftalk.nn.network import Network
from shelftalk.nn.networks.classifier_example import UNLABELLED, ClassifierExample
from shelftalk.nn.tensors import Batch, mask_of, pad
from shelftalk.nn.training.batches import map_in_batches

_EXAMPLES_PER_BATCH = 64
_LEAST_SPREAD = 1e-6
_MOST_DEVIATIONS = 4  # a feature is clipped so many standard deviations from its mean


def collate(examples: Sequence[ClassifierExample]) -> Batch:
    return {
        "ids": pad([example.ids for example in examples]),
        "mask": mask_of([example.ids for example in examples]),
        "marks": pad([example.marks for example in examples]),
        "features": torch.tensor([example.features for example in examples]),
        "targets": torch.tensor([example.targets for example in examples]),
    }


class Classifier(Network):
    # Of each feature in training.
    mean: Tensor
    spread: Tensor  # the standard deviation

    def __init__(self, encoded: int, features: int, hidden: int, targets: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Sequential(nn.Linear(encoded + features, hidden), nn.GELU(), nn.Linear(hidden, targets))

    @abstractmethod
    def encode(self, batch: Batch) -> Tensor:
        """[rows, encoded]"""

    def standardize_by(self, examples: Sequence[ClassifierExample]) -> None:
        if len(self.mean):
            spread, self.mean = torch.std_mean(collate(examples)["features"], dim=0, correction=0)
            # A feature that never varied has taught nothing, so it must not sway a later input.
            self.spread = spread.masked_fill(spread < _LEAST_SPREAD, torch.inf)

    def forward(self, batch: Batch) -> Tensor:
        features = ((batch["features"] - self.mean) / self.spread).clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        log_odds: Tensor = self.head(torch.cat([self.dropout(self.encode(batch)), features], dim=-1))
        return log_odds.float()

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        log_odds = self(batch)
        targets = batch["targets"]
        each = nn.functional.binary_cross_entropy_with_logits(log_odds, targets.float(), reduction="none")
        loss = (each * (targets != UNLABELLED)).sum(-1).mean()
        is_right = (log_odds[:, 0] > 0) == targets[:, 0]
        return {"loss": loss, "batch_accuracy": is_right.float().mean()}

    def predict(self, batch: Batch) -> Tensor:
        """The log-odds that are served."""
        return self.forward(batch)

    @torch.inference_mode()
    def log_odds(self, examples: Sequence[ClassifierExample]) -> NDArray[np.float64]:
        """[examples, targets]"""
        rows = map_in_batches(lambda some: self.predict(collate(some)).tolist(), examples, _EXAMPLES_PER_BATCH)
        return np.array(rows)


def pool(states: Tensor, mask: Tensor) -> Tensor:
    """[rows, 2 * width]: the mean, and the maximum, as one bad word is enough to spoil a title."""
    mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
    maximum = states.masked_fill(~mask[..., None], -torch.inf).amax(1)
    return torch.cat([mean, maximum], dim=-1)
