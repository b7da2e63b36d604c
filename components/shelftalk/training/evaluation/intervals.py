"""Bootstrap intervals of means, and of what is worked out from them. The same values give the same interval."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_RESAMPLES, _MOST_RESAMPLES = 1_000, 100_000
_IN_THE_TAIL = 20  # resamples, at the least: a smaller tail needs more of them
_AT_ONCE = 50  # all resamples of a large table at once would fill the memory


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(values: Sequence[float], tail: float = 0.025) -> Estimate:
    """The mean and its percentile interval, with `tail` beyond each end."""
    data = np.asarray(values, dtype=float)
    data = data[~np.isnan(data)]
    resamples = min(max(_RESAMPLES, round(_IN_THE_TAIL / tail)), _MOST_RESAMPLES)
    return Estimate(float(data.mean()), *np.quantile(_resampled_means(data, resamples), [tail, 1 - tail]).tolist())


def estimate_all(
    columns: Mapping[str, Sequence[float]],
    summarize: Callable[[Mapping[str, float]], Mapping[str, float]],
    tail: float = 0.025,
) -> dict[str, Estimate]:
    """Of the metrics that `summarize` makes from the columns' means. A NaN does not count."""
    data = {name: np.asarray(values, dtype=float) for name, values in columns.items()}
    data = {name: values[~np.isnan(values)] for name, values in data.items() if not np.isnan(values).all()}
    means = {name: _resampled_means(values, _RESAMPLES).tolist() for name, values in data.items()}
    resampled = [summarize(dict(zip(means, each, strict=True))) for each in zip(*means.values(), strict=True)]
    return {
        name: Estimate(value, *np.quantile([each[name] for each in resampled], [tail, 1 - tail]).tolist())
        for name, value in summarize({name: float(values.mean()) for name, values in data.items()}).items()
    }


def _resampled_means(values: NDArray[np.float64], resamples: int) -> NDArray[np.float64]:
    # Columns of one length get the same resamples, so that a metric can be made from several.
    rng, shape = np.random.default_rng(0), (_AT_ONCE, len(values))
    return np.concatenate(
        [values[rng.integers(len(values), size=shape)].mean(axis=1) for _ in range(resamples // _AT_ONCE)]
    )
