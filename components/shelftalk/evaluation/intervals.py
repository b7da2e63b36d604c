"""Bootstrap intervals of a mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_RESAMPLES = 1_000
_BLOCKS = 20  # all resamples of a large table at once would fill the memory


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(values: Sequence[float], tail: float = 0.025) -> Estimate:
    """The mean and its percentile interval, with `tail` beyond each end. The same values give the same interval."""
    data, rng = np.asarray(values, dtype=float), np.random.default_rng(0)
    shape = (_RESAMPLES // _BLOCKS, len(data))
    means = [data[rng.integers(len(data), size=shape)].mean(axis=1) for _ in range(_BLOCKS)]
    low, high = np.quantile(means, [tail, 1 - tail])
    return Estimate(float(data.mean()), float(low), float(high))
