"""A pointer that also says how to write each word: it picks one class from each of several sets."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from shelftalk.nn.pointer import network as pointer
from shelftalk.nn.pointer.example import END, StyledExample, StyledHypothesis
from shelftalk.nn.pointer.spec import PointerSpec
from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import IGNORE, Batch
from shelftalk.nn.training.batches import map_in_batches


def collate(examples: Sequence[StyledExample]) -> Batch:
    batch = pointer.collate(examples)
    if examples[0].styles:
        styles = [torch.tensor(example.styles) for example in examples]
        batch["styles"] = nn.utils.rnn.pad_sequence(styles, batch_first=True, padding_value=IGNORE)
    return batch


class StyledPointer(pointer.Pointer):
    def __init__(self, encoder: PreTrainedModel, spec: PointerSpec) -> None:
        super().__init__(encoder, spec)
        self.classes = list(spec.style_classes)
        width = 2 * spec.decoder.width  # of `Decoded.vectors`
        self.stylist = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, sum(self.classes)))

    def _style_scores(self, decoded: pointer.Decoded, target: Tensor) -> Sequence[Tensor]:
        """For each set, [rows, targets, classes]. A word's style depends on itself and on its two neighbors."""
        vectors = decoded.vectors * (target != IGNORE)[..., None]
        # The step that writes a word has read the one before it. So the word itself is read one step later.
        vectors = nn.functional.pad(vectors, (0, 0, 0, 2))
        word_before = vectors[:, :-2]
        word_itself = vectors[:, 1:-1]
        word_after = vectors[:, 2:]
        scores: Tensor = self.stylist(torch.cat([word_before, word_itself, word_after], dim=-1))
        return torch.split(scores.float(), self.classes, dim=-1)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        target = batch["target"]
        decoded = self._decode_target(target, self.start(batch))
        losses = self._word_losses(decoded, target)
        of_each_set = [
            nn.functional.cross_entropy(scores.transpose(1, 2), classes, reduction="sum")
            for scores, classes in zip(self._style_scores(decoded, target), batch["styles"].unbind(-1), strict=True)
        ]
        style_loss = sum(of_each_set) / (target != IGNORE).sum()
        return losses | {"loss": losses["loss"] + style_loss, "style_loss": style_loss}

    def styles(self, target: Tensor, state: Batch) -> Tensor:
        """[rows, targets, sets]: the likeliest classes."""
        scores = self._style_scores(self._decode_target(target, state), target)
        return torch.stack([of_set.argmax(-1) for of_set in scores], dim=-1)

    @torch.inference_mode()
    def generate_styled(self, examples: Sequence[StyledExample], settings: Search) -> list[list[StyledHypothesis]]:
        """Finds the words first, and then their styles."""
        beams = self.generate(examples, settings)
        written = [
            replace(example, target=[*hypothesis.tokens, END])
            for example, beam in zip(examples, beams, strict=True)
            for hypothesis in beam
        ]
        styles = iter(map_in_batches(self._style_batch, written, settings.examples_per_batch))
        return [[(hypothesis, next(styles)) for hypothesis in beam] for beam in beams]

    def _style_batch(self, examples: Sequence[StyledExample]) -> list[list[list[int]]]:
        batch = collate(examples)
        return self.styles(batch["target"], self.start(batch)).tolist()
