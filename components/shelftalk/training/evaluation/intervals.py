"""Bootstrap intervals of means, and of what is worked out from them. The same values give the same interval."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 1_000
_MOST_RESAMPLES = 100_000
_IN_THE_TAIL = 20  # resamples must fall in each tail, so a smaller tail needs more in all
_AT_ONCE = 50  # all resamples of a large table at once would fill the memory


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(values: Sequence[float], tail: float = 0.025) -> Estimate:
    """The mean and its percentile interval, with `tail` beyond each end."""
    data = _without_nan(values)
    resamples = min(max(_RESAMPLES, round(_IN_THE_TAIL / tail)), _MOST_RESAMPLES)
    return _with_interval(float(data.mean()), _resampled_means(data, resamples), tail)


def estimate_all(
    columns: Mapping[str, Sequence[float]],
    summarize: Callable[[Mapping[str, float]], Mapping[str, float]],
    tail: float = 0.025,
) -> dict[str, Estimate]:
    """An estimate of each metric that `summarize` makes from the columns' means. A NaN does not count."""
    data = {name: _without_nan(values) for name, values in columns.items()}
    data = {name: values for name, values in data.items() if len(values)}
    metrics = summarize({name: float(values.mean()) for name, values in data.items()})
    means = {name: _resampled_means(values, _RESAMPLES).tolist() for name, values in data.items()}
    resampled = [summarize({name: means[name][at] for name in means}) for at in range(_RESAMPLES)]
    return {name: _with_interval(value, [each[name] for each in resampled], tail) for name, value in metrics.items()}


def _without_nan(values: Sequence[float]) -> NDArray[np.float64]:
    data = np.asarray(values, dtype=np.float64)
    return data[~np.isnan(data)]


def _with_interval(value: float, resampled: Sequence[float] | NDArray[np.float64], tail: float) -> Estimate:
    low, high = np.quantile(resampled, [tail, 1 - tail]).tolist()
    return Estimate(value, low, high)


def _resampled_means(values: NDArray[np.float64], resamples: int) -> NDArray[np.float64]:
    # One seed gives columns of one length the same resamples, so that a metric can be made from several.
    rng = np.random.default_rng(0)
    means = []
    for _ in range(resamples // _AT_ONCE):
        places = rng.integers(len(values), size=(_AT_ONCE, len(values)))
        means.append(values[places].mean(axis=1))
    return np.concatenate(means)
