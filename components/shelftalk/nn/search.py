"""One batched beam search for every neural system. It knows no model."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import Batch


class Steps(Protocol):
    start_token: int
    end_token: int

    def start(self, batch: Batch) -> Batch:
        """The state before the first token. Its tensors have one row for each example."""

    def step(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        """Read `tokens` [rows, steps]. Returns log-probabilities [rows, steps, vocabulary] and the next state."""


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]  # without the start and end tokens
    log_probability: float


class _Growth(NamedTuple):
    row: int
    hypothesis: Hypothesis


def length_penalty(length: int, alpha: float) -> float:
    return float(((5 + length) / 6) ** alpha)


@torch.inference_mode()
def beam_search(
    network: Steps, batch: Batch, settings: Search, allowed: Callable[[tuple[int, ...]], bool] | None = None
) -> list[list[Hypothesis]]:
    """For each example, up to `beam` finished hypotheses with the best first.

    A finished hypothesis keeps its place in the beam, so the beam narrows until nothing is left, and rows that are
    done cost nothing. `allowed` may veto a token sequence, which ends in the end token when it is complete.
    """
    state = network.start(batch)
    some_tensor = next(iter(state.values()))
    finished: list[list[Hypothesis]] = [[] for _ in some_tensor]
    beams = {example: [_Growth(example, Hypothesis((), 0.0))] for example in range(len(finished))}
    last = [network.start_token] * len(finished)
    for length in range(settings.max_length + 1):
        log_probabilities, state = network.step(torch.tensor(last, device=some_tensor.device)[:, None], state)
        scores = _within_length(log_probabilities[:, -1].float(), length, network.end_token, settings)
        # Twice the beam leaves spares for what `allowed` vetoes.
        best = scores.topk(min(2 * settings.beam, scores.size(1)))
        choices = [
            list(zip(*row, strict=True)) for row in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        ]
        parents: list[int] = []
        last = []
        for example, beam in list(beams.items()):
            grown = _grow(beam, choices, settings.beam - len(finished[example]), allowed)
            beams[example] = []
            for row, (tokens, score) in grown:
                if tokens[-1] == network.end_token:
                    finished[example].append(Hypothesis(tokens[:-1], score))
                else:
                    beams[example].append(_Growth(len(parents), Hypothesis(tokens, score)))
                    parents.append(row)
                    last.append(tokens[-1])
        if not parents:
            break
        kept = torch.tensor(parents, device=some_tensor.device)
        state = {name: tensor.index_select(0, kept) for name, tensor in state.items()}
    return [sorted(found, key=lambda hypothesis: -_rank_score(hypothesis, settings)) for found in finished]


def _rank_score(hypothesis: Hypothesis, settings: Search) -> float:
    length = len(hypothesis.tokens) + 1  # with the end token
    divisor = length if settings.ranking == "mean" else length_penalty(length, settings.alpha)
    return hypothesis.log_probability / divisor


def _within_length(scores: Tensor, length: int, end_token: int, settings: Search) -> Tensor:
    is_end = torch.arange(scores.size(1), device=scores.device) == end_token
    if length == settings.max_length:
        return scores.masked_fill(~is_end, -math.inf)
    return scores.masked_fill(is_end, -math.inf) if length < settings.min_length else scores


def _grow(
    beam: list[_Growth],
    choices: list[list[tuple[int, float]]],
    room: int,
    allowed: Callable[[tuple[int, ...]], bool] | None,
) -> list[_Growth]:
    """The `room` likeliest one-token extensions of one example's hypotheses."""
    extensions = [
        (hypothesis.log_probability + score, row, hypothesis.tokens, token)
        for row, hypothesis in beam
        for token, score in choices[row]
        if score > -math.inf
    ]
    grown: list[_Growth] = []
    for score, row, tokens, token in sorted(extensions, key=lambda extension: -extension[0]):
        if len(grown) == room:
            break
        if allowed is None or allowed((*tokens, token)):
            grown.append(_Growth(row, Hypothesis((*tokens, token), score)))
    return grown
