"""A logistic regression whose penalty pulls toward given weights. scikit-learn's can only pull toward zero."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

_PRIOR_STRENGTH = 1.0
_DECIMALS = 4


def fit_near(prior: Sequence[float], rows: Sequence[Sequence[float]], labels: Sequence[bool]) -> list[float]:
    """A weight for each column of `rows`. With no rows, they are the `prior`."""
    table = np.array(rows).reshape(len(rows), len(prior))
    signs = np.where(labels, 1.0, -1.0)
    start = np.array(prior)

    def loss(weights: np.ndarray) -> float:
        misfit = np.logaddexp(0, -signs * (table @ weights)).sum()
        return float(misfit + _PRIOR_STRENGTH * np.square(weights - start).sum())

    fitted: list[float] = minimize(loss, start).x.round(_DECIMALS).tolist()
    return fitted
