"""Runs the search with a torch network, over any number of examples."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import torch
from torch import Tensor

from shelftalk.nn.decoding.search import Allowed, Ending, Hypothesis, NextTokens, search
from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import Batch, row_count
from shelftalk.nn.training.batches import Example, map_in_batches


class StepwiseNetwork(Protocol):
    start_token: int
    end_token: int

    def start(self, batch: Batch) -> Batch:
        """The state before the first token. Its tensors have one row for each example."""

    def step(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        """Read `tokens` [rows, steps]. Returns log-probabilities [rows, steps, vocabulary] and the next state."""


def generate(
    network: StepwiseNetwork,
    examples: Sequence[Example],
    collate: Callable[[Sequence[Example]], Batch],
    settings: Search,
    allowed: Allowed | None = None,
) -> list[list[Hypothesis]]:
    """For each example, its hypotheses with the best first."""

    def search_batch(some: Sequence[Example]) -> list[list[Hypothesis]]:
        return beam_search(network, collate(some), settings, allowed)

    return map_in_batches(search_batch, examples, settings.examples_per_batch)


@torch.inference_mode()
def beam_search(
    network: StepwiseNetwork, batch: Batch, settings: Search, allowed: Allowed | None = None
) -> list[list[Hypothesis]]:
    return search(_TorchStates(network, network.start(batch)), row_count(batch), settings, allowed)


class _TorchStates:
    def __init__(self, network: StepwiseNetwork, state: Batch) -> None:
        self._network = network
        self._state = state
        self.start_token = network.start_token
        self.end_token = network.end_token

    def extend(self, parents: list[int], tokens: list[int], best: int, ending: Ending) -> NextTokens:
        rows = torch.tensor(parents)
        self._state = {name: tensor.index_select(0, rows) for name, tensor in self._state.items()}
        log_probabilities, self._state = self._network.step(torch.tensor(tokens)[:, None], self._state)
        scores = log_probabilities[:, -1].float()
        if ending is not Ending.ALLOWED:
            is_end = torch.arange(scores.size(1)) == self.end_token
            ruled_out = is_end if ending is Ending.FORBIDDEN else ~is_end
            scores = scores.masked_fill(ruled_out, -math.inf)
        top = scores.topk(min(best, scores.size(1)))
        return [list(zip(*row, strict=True)) for row in zip(top.indices.tolist(), top.values.tolist(), strict=True)]
