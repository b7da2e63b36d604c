"""A pointer that works to a plan: it cannot end before it has said every word that the plan names.

A head on the encoder gives each word's chance to be kept, and to be the amount bought. The caller turns those into the
plan, so it decides how sure the head must be to drop a word. The decoder is left with order and shape.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import BertModel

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
from shelftalk.nn.settings import DecoderSize, Search
from shelftalk.nn.tensors import IGNORE, Batch, accuracy, pad
from shelftalk.nn.training.batches import by_length

_WHOLLY_WRITTEN = 0.99  # shares such as three thirds need not add up to 1 exactly
_HINTS_OF_ORDER = (1, 0, 0, 0, 1, 2 / 3)  # how much each of `_hints` speaks for the order of the input
_HEAD_WEIGHT = 2.0  # of its loss, beside the decoder's


def collate(examples: Sequence[PlannedExample]) -> Batch:
    """For training."""
    plans = {"plan": pad([each.plan for each in examples]), "truth": pad([each.truth for each in examples], IGNORE)}
    return pointer.collate(examples) | plans | {"keep_order": torch.zeros(len(examples), 1)}


def collate_encoded(examples: Sequence[PlannedExample]) -> Batch:
    arrays = padded_plans(examples, max(len(example.plan) for example in examples))
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class CoveringPointer(pointer.Pointer):
    def __init__(self, encoder: BertModel, size: DecoderSize, closed_words: int, smoothing: float) -> None:
        super().__init__(encoder, size, closed_words, smoothing)
        width = size.width
        # A feature that few examples have then changes nothing until they have taught it something.
        nn.init.zeros_(self.word_features.weight)
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, len(Plan)))
        self.plans = nn.Embedding(len(Plan), width)
        nn.init.normal_(self.plans.weight, std=0.5)
        self.progress = nn.Linear(width, width)
        self.hints = nn.Linear(width, 6)
        self.hints.bias.data = torch.tensor([1.5, 0.5, -2.0, 2.0, 1.0, 0.5])

    def encode(self, batch: Batch) -> Batch:
        words, word_mask = self._encode(batch)
        return {"encoded": words, "word_mask": word_mask, "chances": self.head(words).float().softmax(-1)}

    @torch.inference_mode()
    def assess(self, examples: Sequence[PointerExample], settings: Search) -> list[Assessment]:
        found: dict[int, Assessment] = {}
        for members in by_length(examples, settings.examples_per_batch):
            some = [examples[at] for at in members]
            outputs = self.encode(pointer.collate(some))
            encoded, chances = (outputs[name].numpy() for name in ("encoded", "chances"))
            found.update(zip(members, assessments(some, encoded, chances), strict=True))
        return [found[at] for at in range(len(examples))]

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        return generate(self, examples, collate_encoded, settings)  # type: ignore[arg-type]

    def start(self, batch: Batch) -> Batch:
        words = (batch["encoded"] + self.plans(batch["plan"])) * batch["word_mask"][..., None]
        order_bonus = batch["keep_order"] * batch["keep_order"].new_tensor(_HINTS_OF_ORDER)
        plan = {"required": (batch["plan"] != Plan.FREE).float(), "order_bonus": order_bonus}
        return self._begin(words, batch["word_mask"], batch) | plan

    def _ruled_out(self, probabilities: Tensor, written: Tensor, state: Batch) -> Tensor:
        """Also the end, while a word is pending."""
        is_end = torch.arange(probabilities.size(-1), device=written.device) == END
        unfinished = _pending(written, state).sum(-1, keepdim=True) > 0
        return super()._ruled_out(probabilities, written, state) | (is_end & unfinished)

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

    def _hint_weights(self, states: Tensor, state: Batch) -> Tensor:
        """With `keep_order` it cuts fewer names in two, and moves fewer of the words that it should."""
        return super()._hint_weights(states, state) + state["order_bonus"][:, None]

    def _hints(self, at: Tensor, written: Tensor, state: Batch) -> list[Tensor]:
        """Also: it is pending, it is the next pending word after the last one written, and it is the first of all."""
        pending = _pending(written, state)
        later = pending * (at.cumsum(-1) - at).clamp(max=1)
        return [*super()._hints(at, written, state), pending, _first(later), _first(pending)]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        encoded = self.encode(batch)
        losses, _ = self.follow(batch, self.start(batch | encoded))
        scores, truth = encoded["chances"].clamp(min=1e-12).log(), batch["truth"]
        total = nn.functional.nll_loss(scores.transpose(1, 2), truth, reduction="sum")
        head_loss = total / (truth != IGNORE).sum().clamp(min=1)
        return losses | {
            "loss": losses["loss"] + _HEAD_WEIGHT * head_loss,
            "keep_loss": head_loss,
            "keep_accuracy": accuracy(scores, truth).nan_to_num(1.0),
        }


def _pending(written: Tensor, state: Batch) -> Tensor:
    """[rows, steps, words]: 1 for a word of the plan that is not said yet."""
    return state["required"][:, None] * (written < _WHOLLY_WRITTEN)


def _first(marks: Tensor) -> Tensor:
    return marks * (marks.cumsum(-1) == 1)
