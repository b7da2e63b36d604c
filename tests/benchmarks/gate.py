"""How often the gate's rating rules promote, on synthetic raters: python -m tests.benchmarks.gate [ROUNDS]

A title has a hidden quality: its model's level, plus a part for the product and a part for the title. A rater adds a
strictness of their own and noise, and rounds the sum to the scale. Levels are solved for, so that a model's expected
score is the one stated.
"""

import sys
from dataclasses import dataclass
from functools import cache

import numpy as np

from shelftalk.lifecycle.gate.rules import RoundOutcome, conclude, rating_rules
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.tasks.table import TASKS

# Standard deviations, in points of the scale.
PRODUCT, TITLE, STRICTNESS, NOISE = 0.4, 0.6, 0.3, 0.5
TRIES = 5


@dataclass(frozen=True)
class Case:
    task: str
    champion: float  # expected score
    lead: float  # of the challenger
    shared: float  # the share of products for which both write the same title


def _scores(task, quality, strictness, rng):
    """Each title's mean rating. On a scale of good or bad, a rater says good from 0.5."""
    choices = TASKS[task].question.choices
    felt = quality[:, None] + strictness + rng.normal(0, NOISE, (len(quality), strictness.shape[-1]))
    return felt.round().clip(choices[-1].score, choices[0].score).mean(axis=1)


@cache
def level_for(task, expected):
    low, high = -5.0, 10.0
    for _ in range(30):
        level, rng = (low + high) / 2, np.random.default_rng(0)
        quality = rng.normal(level, np.hypot(PRODUCT, TITLE), 200_000)
        mean = _scores(task, quality, rng.normal(0, STRICTNESS, (len(quality), 1)), rng).mean()
        low, high = (level, high) if mean < expected else (low, level)
    return level


def draw_round(case, size, rng):
    count = size.products + size.extension
    product, strictness = rng.normal(0, PRODUCT, count), rng.normal(0, STRICTNESS, size.raters)

    def rated(expected):
        return _scores(
            case.task, level_for(case.task, expected) + product + rng.normal(0, TITLE, count), strictness, rng
        )

    champion = rated(case.champion)
    # The whole lead comes from the titles that differ.
    own = rated(case.champion + case.lead / (1 - case.shared))
    return {"challenger": np.where(rng.random(count) < case.shared, champion, own), "champion": champion}


def judge_round(case, rng, earlier_tries=0):
    """Whether it promotes, and whether it was extended."""
    size, limits = RoundSize(), TASKS[case.task].limits
    scores = draw_round(case, size, rng)
    first_part = {role: each[: size.products] for role, each in scores.items()}
    outcome = conclude(rating_rules(first_part, limits, earlier_tries), can_extend=True)
    extended = outcome == RoundOutcome.EXTENDED
    if extended:
        outcome = conclude(rating_rules(scores, limits, earlier_tries), can_extend=False)
    return outcome == RoundOutcome.PROMOTED, extended


def simulate(case, rounds, seed=0):
    """The shares of rounds that promote, and that are extended."""
    rng = np.random.default_rng(seed)
    return tuple(np.mean([judge_round(case, rng) for _ in range(rounds)], axis=0))


def simulate_retries(case, models, *, stricter, seed=0):
    """The share of models that pass within TRIES rounds."""
    rng = np.random.default_rng(seed)

    def passes():
        return any(judge_round(case, rng, earlier if stricter else 0)[0] for earlier in range(TRIES))

    return np.mean([passes() for _ in range(models)])


SETTINGS = [
    ("voice", 4.4, 0.5),
    ("voice", 4.4, 0),
    ("voice", 4.6, 0.5),
    ("voice", 4.6, 0),
    ("product", 0.75, 0.5),
    ("quality", 0.85, 0.5),
]
RETRIED = SETTINGS[:1]  # later tries need many more resamples, and so minutes

if __name__ == "__main__":
    rounds = int(sys.argv[1]) if sys.argv[1:] else 1000
    print("task, champion, shared; then promoted (extended) if equal, a margin worse, and two margins worse")
    for task, champion, shared in SETTINGS:
        margin = TASKS[task].limits.margin
        found = [simulate(Case(task, champion, -times * margin, shared), rounds) for times in (0, 1, 2)]
        print(task, champion, shared, *(f"{promoted:.1%} ({extended:.0%})" for promoted, extended in found), sep=" | ")

    print(f"\nThe same, for promoted within {TRIES} tries (and if every try had the first one's bound)")
    for task, champion, shared in RETRIED:
        margin = TASKS[task].limits.margin
        cells = []
        for times in (0, 1, 2):
            case = Case(task, champion, -times * margin, shared)
            now, naive = (simulate_retries(case, rounds, stricter=stricter) for stricter in (True, False))
            cells.append(f"{now:.1%} ({naive:.1%})")
        print(task, champion, shared, *cells, sep=" | ", flush=True)
