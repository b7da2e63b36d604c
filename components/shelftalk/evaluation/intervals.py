"""Bootstrap intervals of means, and of what is worked out from them. The same values give the same interval."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 1_000
_BLOCKS = 20  # all resamples of a large table at once would fill the memory


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(values: Sequence[float], tail: float = 0.025) -> Estimate:
    """The mean and its percentile interval, with `tail` beyond each end."""
    return estimate_all({"": values}, dict, tail)[""]


def estimate_all(
    columns: Mapping[str, Sequence[float]],
    summarize: Callable[[Mapping[str, float]], Mapping[str, float]],
    tail: float = 0.025,
) -> dict[str, Estimate]:
    """Of the metrics that `summarize` makes from the columns' means. A NaN does not count."""
    data = {name: np.asarray(values, dtype=float) for name, values in columns.items()}
    data = {name: values[~np.isnan(values)] for name, values in data.items() if not np.isnan(values).all()}
    means = {name: _resampled_means(values).tolist() for name, values in data.items()}
    resampled = [summarize(dict(zip(means, each, strict=True))) for each in zip(*means.values(), strict=True)]
    return {
        name: Estimate(value, *np.quantile([each[name] for each in resampled], [tail, 1 - tail]).tolist())
        for name, value in summarize({name: float(values.mean()) for name, values in data.items()}).items()
    }


def _resampled_means(values: NDArray[np.float64]) -> NDArray[np.float64]:
    # Columns of one length get the same resamples, so that a metric can be made from several.
    rng, shape = np.random.default_rng(0), (_RESAMPLES // _BLOCKS, len(values))
    return np.concatenate([values[rng.integers(len(values), size=shape)].mean(axis=1) for _ in range(_BLOCKS)])
