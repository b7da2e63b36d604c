"""From a title's signs of risk to the chance that it loses and misreads nothing."""

import math
from collections.abc import Mapping, Sequence
from typing import Self

from shelftalk.common.settings import Settings

Risks = Mapping[str, float]


class Confidence(Settings):
    """A logistic regression."""

    bias: float = 0.0
    weights: dict[str, float] = {}

    def of(self, risks: Risks) -> float:
        return (1 + math.tanh(self._score(risks) / 2)) / 2  # the logistic function, in a form that cannot overflow

    def _score(self, risks: Risks) -> float:
        return self.bias + sum(weight * risks[name] for name, weight in self.weights.items())

    def fitted(self, risks: Sequence[Risks], right: Sequence[bool]) -> Self:
        """To titles that are known to be right or not. With few of them, it stays close to its present weights."""
        from shelftalk.tasks.voice.systems.logistic import fit_near  # SciPy is slow to import

        rows = [[1.0, *(of_title[name] for name in self.weights)] for of_title in risks]  # the 1 is for the bias
        bias, *weights = fit_near([self.bias, *self.weights.values()], rows, right)
        return type(self)(bias=bias, weights=dict(zip(self.weights, weights, strict=True)))
