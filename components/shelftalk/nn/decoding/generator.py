"""Runs the search with a torch network, over any number of examples."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import torch
from torch import Tensor

from shelftalk.nn.decoding.search import Allowed, Choices, Hypothesis, search
from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.batches import Example, by_length


class Steps(Protocol):
    start_token: int
    end_token: int

    def start(self, batch: Batch) -> Batch:
        """The state before the first token. Its tensors have one row for each example."""

    def step(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        """Read `tokens` [rows, steps]. Returns log-probabilities [rows, steps, vocabulary] and the next state."""


def generate(
    network: Steps,
    examples: Sequence[Example],
    collate: Callable[[Sequence[Example]], Batch],
    settings: Search,
    allowed: Allowed | None = None,
) -> list[list[Hypothesis]]:
    found: dict[int, list[Hypothesis]] = {}
    for members in by_length(examples, settings.examples_per_batch):
        batch = collate([examples[at] for at in members])
        found.update(zip(members, beam_search(network, batch, settings, allowed), strict=True))
    return [found[at] for at in range(len(examples))]


@torch.inference_mode()
def beam_search(
    network: Steps, batch: Batch, settings: Search, allowed: Allowed | None = None
) -> list[list[Hypothesis]]:
    return search(_States(network, network.start(batch)), len(next(iter(batch.values()))), settings, allowed)


class _States:
    def __init__(self, network: Steps, state: Batch) -> None:
        self._network, self._state = network, state
        self.start_token, self.end_token = network.start_token, network.end_token

    def extend(self, parents: list[int], tokens: list[int], best: int, end: bool | None) -> Choices:
        kept, last = torch.tensor(parents), torch.tensor(tokens)
        self._state = {name: tensor.index_select(0, kept) for name, tensor in self._state.items()}
        log_probabilities, self._state = self._network.step(last[:, None], self._state)
        scores = log_probabilities[:, -1].float()
        if end is not None:
            is_end = torch.arange(scores.size(1)) == self.end_token
            scores = scores.masked_fill(is_end != end, -math.inf)
        top = scores.topk(min(best, scores.size(1)))
        return [list(zip(*row, strict=True)) for row in zip(top.indices.tolist(), top.values.tolist(), strict=True)]
