"""Bootstrap intervals of a mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_RESAMPLES = 1_000


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(values: Sequence[float]) -> Estimate:
    """The mean and its 95% percentile interval. Seeded, so that the same values give the same interval."""
    data, rng = np.asarray(values, dtype=float), np.random.default_rng(0)
    means = [data[rng.integers(len(data), size=len(data))].mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(float(data.mean()), float(low), float(high))
