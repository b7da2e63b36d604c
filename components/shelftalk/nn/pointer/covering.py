"""A pointer that works to a plan: it cannot end before it has said every word that the plan names.

A head on the encoder gives each word's chance to be kept, and to be the amount bought. The caller turns those into the
plan, so it decides how sure the head must be to drop a word. The decoder is left with order and shape.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from shelftalk.nn.decoding.generator import generate
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.pointer import network as pointer
from shelftalk.nn.pointer.example import (
    END,
    Assessment,
    Plan,
    PlannedExample,
    PointerExample,
    assessments,
    padded_plans,
)
from shelftalk.nn.pointer.spec import PointerSpec
from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import IGNORE, Batch, accuracy, pad
from shelftalk.nn.training.batches import map_in_batches

_HEAD_WEIGHT = 2.0  # of its loss, beside the decoder's


class _Hint(NamedTuple):
    first_weight: float  # before training
    for_order: float = 0.0  # how much it speaks for the order of the input


# About a word of the input, in the order of `CoveringPointer._hints`. A pending word is planned, and not yet written.
_HINTS = {
    "follows the last word": _Hint(1.5, for_order=1),
    "follows it with one between": _Hint(0.5),
    "is written": _Hint(-2.0),
    "is pending": _Hint(2.0),
    "is the next pending word after the last word": _Hint(1.0, for_order=1),
    "is the first pending word": _Hint(0.5, for_order=2 / 3),
}


def collate(examples: Sequence[PlannedExample]) -> Batch:
    """For training."""
    return pointer.collate(examples) | {
        "plan": pad([example.plan for example in examples]),
        "truth": pad([example.truth for example in examples], IGNORE),
        "keep_order": torch.zeros(len(examples), 1),
    }


def collate_encoded(examples: Sequence[PlannedExample]) -> Batch:
    """For predicting, after `assess` has run the encoder."""
    arrays = padded_plans(examples, max(len(example.plan) for example in examples))
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class CoveringPointer(pointer.Pointer):
    def __init__(self, encoder: PreTrainedModel, spec: PointerSpec) -> None:
        super().__init__(encoder, spec)
        width = spec.decoder.width
        # A feature that few examples have then changes nothing until they have taught it something.
        nn.init.zeros_(self.word_features.weight)
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, len(Plan)))
        self.plans = nn.Embedding(len(Plan), width)
        nn.init.normal_(self.plans.weight, std=0.5)
        self.progress = nn.Linear(width, width)
        self.hints = nn.Linear(width, len(_HINTS))
        self.hints.bias.data = torch.tensor([hint.first_weight for hint in _HINTS.values()])

    def encode(self, batch: Batch) -> Batch:
        words, word_mask = self._encode(batch)
        return {"encoded": words, "word_mask": word_mask, "chances": self.head(words).float().softmax(-1)}

    @torch.inference_mode()
    def assess(self, examples: Sequence[PointerExample], settings: Search) -> list[Assessment]:
        return map_in_batches(self._assess_batch, examples, settings.examples_per_batch)

    def _assess_batch(self, examples: Sequence[PointerExample]) -> list[Assessment]:
        outputs = self.encode(pointer.collate(examples))
        return assessments(examples, outputs["encoded"].numpy(), outputs["chances"].numpy())

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        return generate(self, examples, collate_encoded, settings)  # type: ignore[arg-type]

    def start(self, batch: Batch) -> Batch:
        words = (batch["encoded"] + self.plans(batch["plan"])) * batch["word_mask"][..., None]
        order_bonus = batch["keep_order"] * batch["keep_order"].new_tensor([hint.for_order for hint in _HINTS.values()])
        plan = {"required": (batch["plan"] != Plan.FREE).float(), "order_bonus": order_bonus}
        return self._begin(words, batch["word_mask"], batch) | plan

    def _ruled_out(self, decoded: pointer.Decoded) -> Tensor:
        """Also the end, while a word is pending."""
        is_end = torch.arange(decoded.probabilities.size(-1), device=decoded.written.device) == END
        unfinished = _pending(decoded.written, decoded.state).sum(-1, keepdim=True) > 0
        return super()._ruled_out(decoded) | (is_end & unfinished)

    def _sources(self, matching: Tensor, state: Batch) -> Tensor:
        """A word that the input has twice comes from its places in the plan, and each of them needs it said once."""
        planned = matching * state["required"][:, None]
        return torch.where(planned.sum(-1, keepdim=True) > 0, planned, matching)

    def _with_progress(self, inputs: Tensor, written: Tensor, state: Batch) -> Tensor:
        """The decoder is told what it still has to say."""
        pending = _pending(written, state)
        share = pending / pending.sum(-1, keepdim=True).clamp(min=1).sqrt()
        informed: Tensor = inputs + self.progress(share @ state["words"])
        return informed

    def _hint_weights(self, outputs: Tensor, state: Batch) -> Tensor:
        """With `keep_order` it cuts fewer names in two, and moves fewer of the words that it should."""
        return super()._hint_weights(outputs, state) + state["order_bonus"][:, None]

    def _hints(self, sources: Tensor, written: Tensor, state: Batch) -> list[Tensor]:
        pending = _pending(written, state)
        is_after_the_last_word = (sources.cumsum(-1) - sources).clamp(max=1)
        pending_later = pending * is_after_the_last_word
        return [*super()._hints(sources, written, state), pending, _first(pending_later), _first(pending)]

    def read_target(self, batch: Batch) -> tuple[Batch, pointer.Decoded]:
        """The encoder's outputs for a training batch, and the decoder's before each word of its titles."""
        encoded = self.encode(batch)
        return encoded, self._decode_target(batch["target"], self.start(batch | encoded))

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        return self.label_losses(*self.read_target(batch), batch)

    def label_losses(self, encoded: Batch, decoded: pointer.Decoded, batch: Batch) -> dict[str, Tensor]:
        truth = batch["truth"]
        losses = self._word_losses(decoded, batch["target"])
        scores = encoded["chances"].clamp(min=pointer.LEAST_PROBABILITY).log()
        total = nn.functional.nll_loss(scores.transpose(1, 2), truth, reduction="sum")
        head_loss = total / (truth != IGNORE).sum().clamp(min=1)  # a batch may have no word to plan
        return losses | {
            "loss": losses["loss"] + _HEAD_WEIGHT * head_loss,
            "keep_loss": head_loss,
            "keep_accuracy": accuracy(scores, truth).nan_to_num(1.0),
        }


def _pending(written: Tensor, state: Batch) -> Tensor:
    """[rows, steps, words]: 1 for a word of the plan that is not said yet."""
    return state["required"][:, None] * (written < 1 - pointer.WRITTEN_TOLERANCE)


def _first(marks: Tensor) -> Tensor:
    """Keeps only the first marked word."""
    return marks * (marks.cumsum(-1) == 1)
