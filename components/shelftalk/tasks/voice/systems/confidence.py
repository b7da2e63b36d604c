"""From a title's signs of risk to the chance that it loses and misreads nothing."""

import math
from collections.abc import Mapping, Sequence
from typing import Self

from shelftalk.common.settings import Settings

Risks = Mapping[str, float]
_PRIOR_STRENGTH = 1.0


class Confidence(Settings):
    """A logistic regression."""

    bias: float = 0.0
    weights: dict[str, float] = {}

    def of(self, risks: Risks) -> float:
        return (1 + math.tanh(self._score(risks) / 2)) / 2

    def _score(self, risks: Risks) -> float:
        return self.bias + sum(weight * risks[name] for name, weight in self.weights.items())

    def fitted(self, risks: Sequence[Risks], right: Sequence[bool]) -> Self:
        """To titles that are known to be right or not. With few of them, it stays close to its present weights."""
        import numpy as np
        from scipy.optimize import minimize

        signs = np.where(right, 1.0, -1.0)
        table = np.array([[1.0, *(each[name] for name in self.weights)] for each in risks])
        table = table.reshape(len(risks), 1 + len(self.weights))
        prior = np.array([self.bias, *self.weights.values()])

        def loss(values: np.ndarray) -> float:
            misfit = np.logaddexp(0, -signs * (table @ values)).sum()
            return float(misfit + _PRIOR_STRENGTH * np.square(values - prior).sum())

        bias, *weights = minimize(loss, prior).x.round(4).tolist()
        return type(self)(bias=bias, weights=dict(zip(self.weights, weights, strict=True)))
