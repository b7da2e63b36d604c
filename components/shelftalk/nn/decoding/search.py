"""One batched beam search for every neural system. It knows no model, and no engine."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

from shelftalk.nn.settings import Search

Allowed = Callable[[tuple[int, ...]], bool]
Choices = list[list[tuple[int, float]]]  # for each row, its likeliest next tokens with their log-probabilities


class DecoderStates(Protocol):
    """A network's states: at first one for each example, and then one for each hypothesis."""

    start_token: int
    end_token: int

    def extend(self, parents: list[int], tokens: list[int], best: int, end: bool | None) -> Choices:
        """Each new row is its parent after one more token. `end` says if the next must be the end, or must not."""


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]  # without the start and end tokens
    log_probability: float


class _Growth(NamedTuple):
    row: int
    hypothesis: Hypothesis


def length_penalty(length: int, alpha: float) -> float:
    return float(((5 + length) / 6) ** alpha)


def search(rows: DecoderStates, count: int, settings: Search, allowed: Allowed | None = None) -> list[list[Hypothesis]]:
    """For each example, up to `beam` finished hypotheses with the best first.

    A finished hypothesis keeps its place in the beam, so the beam narrows until nothing is left, and rows that are
    done cost nothing. `allowed` may veto a token sequence, which ends in the end token when it is complete.
    """
    if settings.beam == 1 and not allowed:
        return _greedy(rows, count, settings)
    finished: list[list[Hypothesis]] = [[] for _ in range(count)]
    beams = {example: [_Growth(example, Hypothesis((), 0.0))] for example in range(count)}
    parents, last = list(range(count)), [rows.start_token] * count
    best = settings.beam * (2 if allowed else 1)  # with spares for what is vetoed
    for end in _ends(settings):
        choices = rows.extend(parents, last, best, end)
        parents, last, earlier, beams = [], [], beams, {}
        for example, beam in earlier.items():
            for row, (tokens, score) in _grow(beam, choices, settings.beam - len(finished[example]), allowed):
                if tokens[-1] == rows.end_token:
                    finished[example].append(Hypothesis(tokens[:-1], score))
                else:
                    beams.setdefault(example, []).append(_Growth(len(parents), Hypothesis(tokens, score)))
                    parents.append(row)
                    last.append(tokens[-1])
        if not parents:
            break
    return [sorted(found, key=lambda hypothesis: -_rank_score(hypothesis, settings)) for found in finished]


def _greedy(rows: DecoderStates, count: int, settings: Search) -> list[list[Hypothesis]]:
    """What a beam of one finds, without the cost of keeping beams."""
    finished: list[list[Hypothesis]] = [[] for _ in range(count)]
    growing: list[tuple[int, tuple[int, ...], float]] = [(example, (), 0.0) for example in range(count)]
    parents, last = list(range(count)), [rows.start_token] * count
    for end in _ends(settings):
        choices = rows.extend(parents, last, 1, end)
        parents, last, earlier, growing = [], [], growing, []
        for row, ((example, tokens, before), [(token, score)]) in enumerate(zip(earlier, choices, strict=True)):
            if not score > -math.inf:
                continue
            if token == rows.end_token:
                finished[example].append(Hypothesis(tokens, before + score))
            else:
                growing.append((example, (*tokens, token), before + score))
                parents.append(row)
                last.append(token)
        if not parents:
            break
    return finished


def _ends(settings: Search) -> list[bool | None]:
    """For each step, whether the title must end there, or must not."""
    return [None if length >= settings.min_length else False for length in range(settings.max_length)] + [True]


def _rank_score(hypothesis: Hypothesis, settings: Search) -> float:
    length = len(hypothesis.tokens) + 1  # with the end token
    divisor = length if settings.ranking == "mean" else length_penalty(length, settings.alpha)
    return hypothesis.log_probability / divisor


def _grow(beam: list[_Growth], choices: Choices, room: int, allowed: Allowed | None) -> list[_Growth]:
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
