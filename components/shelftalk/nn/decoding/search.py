"""One batched beam search for every neural system. It knows no model, and no engine."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, Protocol

from shelftalk.nn.settings import Search

Allowed = Callable[[tuple[int, ...]], bool]
NextTokens = list[list[tuple[int, float]]]  # for each row, its likeliest next tokens with their log-probabilities


class Ending(Enum):
    """Whether the next token may be the end token."""

    FORBIDDEN = auto()
    ALLOWED = auto()
    FORCED = auto()


class DecoderStates(Protocol):
    """A network's states: at first one row for each example, and then one for each unfinished hypothesis."""

    start_token: int
    end_token: int

    def extend(self, parents: list[int], tokens: list[int], best: int, ending: Ending) -> NextTokens:
        """Each new row is its parent row after one more token. Gives the `best` likeliest tokens to follow each."""


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]  # without the start and end tokens
    log_probability: float


class _Entry(NamedTuple):
    """A hypothesis in a beam."""

    row: int  # of the states
    hypothesis: Hypothesis


class _Extension(NamedTuple):
    log_probability: float
    parent: _Entry
    token: int


def length_penalty(length: int, alpha: float) -> float:
    """That of Wu et al. (2016)."""
    return float(((5 + length) / 6) ** alpha)


def search(
    states: DecoderStates, count: int, settings: Search, allowed: Allowed | None = None
) -> list[list[Hypothesis]]:
    """For each of `count` examples, up to `beam` finished hypotheses with the best first.

    A finished hypothesis keeps its place in the beam, so the beam narrows until nothing is left, and rows that are
    done cost nothing. `allowed` may veto a token sequence, which ends in the end token when it is complete.
    """
    if settings.beam == 1 and not allowed:
        return _greedy(states, count, settings)
    finished: list[list[Hypothesis]] = [[] for _ in range(count)]
    beams = {example: [_Entry(example, Hypothesis((), 0.0))] for example in range(count)}
    parents = list(range(count))
    last_tokens = [states.start_token] * count
    best = settings.beam * (2 if allowed else 1)  # with spares for what is vetoed
    for ending in _endings(settings):
        next_tokens = states.extend(parents, last_tokens, best, ending)
        parents = []
        last_tokens = []
        next_beams: dict[int, list[_Entry]] = {}
        for example, beam in beams.items():
            room = settings.beam - len(finished[example])
            for score, parent, token in _best_extensions(beam, next_tokens, room, allowed):
                if token == states.end_token:
                    finished[example].append(Hypothesis(parent.hypothesis.tokens, score))
                    continue
                longer = Hypothesis((*parent.hypothesis.tokens, token), score)
                next_beams.setdefault(example, []).append(_Entry(len(parents), longer))
                parents.append(parent.row)
                last_tokens.append(token)
        beams = next_beams
        if not beams:
            break
    return [sorted(found, key=lambda hypothesis: -_rank_score(hypothesis, settings)) for found in finished]


def _greedy(states: DecoderStates, count: int, settings: Search) -> list[list[Hypothesis]]:
    """What a beam of one finds, without the cost of keeping beams."""
    finished: list[list[Hypothesis]] = [[] for _ in range(count)]
    written: list[list[int]] = [[] for _ in range(count)]
    scores = [0.0] * count
    unfinished = list(range(count))  # the example of each row
    parents = list(range(count))
    last_tokens = [states.start_token] * count
    for ending in _endings(settings):
        next_tokens = states.extend(parents, last_tokens, 1, ending)
        parents = []
        for row, example in enumerate(unfinished):
            [(token, score)] = next_tokens[row]
            if not score > -math.inf:  # nothing can follow
                continue
            scores[example] += score
            if token == states.end_token:
                finished[example].append(Hypothesis(tuple(written[example]), scores[example]))
            else:
                written[example].append(token)
                parents.append(row)
        unfinished = [unfinished[row] for row in parents]
        last_tokens = [written[example][-1] for example in unfinished]
        if not unfinished:
            break
    return finished


def _endings(settings: Search) -> list[Ending]:
    """One for each step."""
    lengths = range(settings.max_length)
    before_the_last = [Ending.FORBIDDEN if length < settings.min_length else Ending.ALLOWED for length in lengths]
    return [*before_the_last, Ending.FORCED]


def _rank_score(hypothesis: Hypothesis, settings: Search) -> float:
    length = len(hypothesis.tokens) + 1  # with the end token
    divisor = length if settings.ranking == "mean" else length_penalty(length, settings.alpha)
    return hypothesis.log_probability / divisor


def _best_extensions(
    beam: list[_Entry], next_tokens: NextTokens, room: int, allowed: Allowed | None
) -> list[_Extension]:
    """The `room` likeliest one-token extensions of one example's hypotheses."""
    extensions = [
        _Extension(entry.hypothesis.log_probability + score, entry, token)
        for entry in beam
        for token, score in next_tokens[entry.row]
        if score > -math.inf
    ]
    best: list[_Extension] = []
    for extension in sorted(extensions, key=lambda extension: -extension.log_probability):
        if len(best) == room:
            break
        if allowed is None or allowed((*extension.parent.hypothesis.tokens, extension.token)):
            best.append(extension)
    return best
