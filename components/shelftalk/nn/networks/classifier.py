"""A network that gives log-odds for a text, from an encoding of it and a row of features."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from shelftalk.nn.network import Network
from shelftalk.nn.tensors import Batch, mask_of, pad
from shelftalk.nn.training.batches import by_length

UNKNOWN = -1  # a target that no loss counts
_EXAMPLES_PER_BATCH = 64


@dataclass(frozen=True)
class Text:
    ids: list[int]
    marks: list[int]  # for each id, a class that the encoder may be told
    features: list[float]
    targets: list[int]  # 0, 1 or UNKNOWN; the first is the main one

    def __len__(self) -> int:
        return len(self.ids)


def collate(examples: Sequence[Text]) -> Batch:
    return {
        "ids": pad([example.ids for example in examples]),
        "mask": mask_of([example.ids for example in examples]),
        "marks": pad([example.marks for example in examples]),
        "features": torch.tensor([example.features for example in examples]),
        "targets": torch.tensor([example.targets for example in examples]),
    }


class Classifier(Network):
    mean: Tensor
    spread: Tensor

    def __init__(self, encoded: int, features: int, hidden: int, targets: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Sequential(nn.Linear(encoded + features, hidden), nn.GELU(), nn.Linear(hidden, targets))

    @abstractmethod
    def encode(self, batch: Batch) -> Tensor:
        """[rows, encoded]"""

    def standardize_by(self, examples: Sequence[Text]) -> None:
        if len(self.mean):
            spread, self.mean = torch.std_mean(collate(examples)["features"], dim=0, correction=0)
            # A feature that never varied has taught nothing, so it must not sway a later input.
            self.spread = spread.masked_fill(spread < 1e-6, torch.inf)

    def forward(self, batch: Batch) -> Tensor:
        features = ((batch["features"] - self.mean) / self.spread).clamp(-4, 4)
        log_odds: Tensor = self.head(torch.cat([self.dropout(self.encode(batch)), features], dim=-1))
        return log_odds.float()

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        log_odds, targets = self(batch), batch["targets"]
        each = nn.functional.binary_cross_entropy_with_logits(log_odds, targets.float(), reduction="none")
        loss = (each * (targets != UNKNOWN)).sum(-1).mean()
        return {"loss": loss, "batch_accuracy": ((log_odds[:, 0] > 0) == targets[:, 0]).float().mean()}

    @torch.inference_mode()
    def log_odds(self, examples: Sequence[Text]) -> Tensor:
        """[examples, targets]"""
        found = torch.zeros(len(examples), len(examples[0].targets), dtype=torch.double)
        for members in by_length(examples, _EXAMPLES_PER_BATCH):
            found[members] = self(collate([examples[at] for at in members])).double()
        return found


def pool(states: Tensor, mask: Tensor) -> Tensor:
    """[rows, 2 * width]: the mean, and the maximum, as one bad word is enough to spoil a title."""
    mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
    return torch.cat([mean, states.masked_fill(~mask[..., None], -torch.inf).amax(1)], dim=-1)
