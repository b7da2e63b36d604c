"""A pointer that also says how to write each word: it picks one class from each of several sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import BertModel

from shelftalk.nn import pointer
from shelftalk.nn.pointer_example import PointerExample
from shelftalk.nn.settings import DecoderSize
from shelftalk.nn.tensors import IGNORE, Batch, pad


@dataclass(frozen=True)
class StyledExample(PointerExample):
    styles: list[tuple[int, ...]]  # for each target, END included, a class of each set or IGNORE


def collate(examples: Sequence[StyledExample]) -> Batch:
    batch = pointer.collate(examples)
    if examples[0].styles:
        sets = range(len(examples[0].styles[0]))
        batch["styles"] = torch.stack([pad([[s[n] for s in e.styles] for e in examples], IGNORE) for n in sets], -1)
    return batch


class StyledPointer(pointer.Pointer):
    def __init__(
        self, encoder: BertModel, size: DecoderSize, closed_words: int, smoothing: float, classes: Sequence[int]
    ) -> None:
        super().__init__(encoder, size, closed_words, smoothing)
        self.classes = list(classes)
        self.stylist = nn.Sequential(
            nn.Linear(6 * size.width, 2 * size.width), nn.GELU(), nn.Linear(2 * size.width, sum(classes))
        )

    def _style_scores(self, read: Tensor, target: Tensor) -> Sequence[Tensor]:
        """A word's style depends on the word before it, on itself and on the word after it."""
        read = nn.functional.pad(read * (target != IGNORE)[..., None], (0, 0, 0, 2))
        scores: Tensor = self.stylist(torch.cat([read[:, :-2], read[:, 1:-1], read[:, 2:]], dim=-1))
        return torch.split(scores.float(), self.classes, dim=-1)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        losses, read = self.follow(batch)
        pairs = zip(self._style_scores(read, batch["target"]), batch["styles"].unbind(-1), strict=True)
        total = sum(nn.functional.cross_entropy(s.transpose(1, 2), wanted, reduction="sum") for s, wanted in pairs)
        style_loss = total / (batch["target"] != IGNORE).sum()
        return losses | {"loss": losses["loss"] + style_loss, "style_loss": style_loss}

    @torch.inference_mode()
    def styles(self, batch: Batch) -> list[list[list[int]]]:
        """[rows, targets, sets]: the likeliest classes for the batch's targets."""
        scores = self._style_scores(self.follow(batch)[1], batch["target"])
        return torch.stack([each.argmax(-1) for each in scores], dim=-1).tolist()
