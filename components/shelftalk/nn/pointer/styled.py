"""A pointer that also says how to write each word: it picks one class from each of several sets."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from transformers import BertModel

from shelftalk.nn.pointer import network as pointer
from shelftalk.nn.pointer.example import END, START, StyledExample, StyledHypothesis
from shelftalk.nn.settings import DecoderSize, Search
from shelftalk.nn.tensors import IGNORE, Batch, pad, preceding
from shelftalk.nn.training.batches import by_length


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

    def styles(self, target: Tensor, state: Batch) -> Tensor:
        """[rows, targets, sets]: the likeliest classes."""
        scores = self._style_scores(self._read(preceding(target, START), state)[2], target)
        return torch.stack([each.argmax(-1) for each in scores], dim=-1)

    @torch.inference_mode()
    def generate_styled(self, examples: Sequence[StyledExample], settings: Search) -> list[list[StyledHypothesis]]:
        found = self.generate(examples, settings)
        pairs = zip(examples, found, strict=True)
        written = [replace(example, target=[*each.tokens, END]) for example, beam in pairs for each in beam]
        classes: dict[int, list[list[int]]] = {}
        for members in by_length(written, settings.examples_per_batch):
            batch = collate([written[at] for at in members])
            classes.update(zip(members, self.styles(batch["target"], self.start(batch)).tolist(), strict=True))
        in_order = (classes[at] for at in range(len(written)))
        return [[(each, next(in_order)) for each in beam] for beam in found]
