"""From a judge's score to the probability that a title is good, and to a threshold for a wanted precision."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

_FILE = "calibration.json"
_FEWEST_OF_EACH = 5  # good and bad titles
_LEAST_SPREAD = 1e-6  # of the scores
_WEAK_PENALTY = 100  # scikit-learn's C
_DECIMALS = 4
_EVEN_ODDS = 0.5

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Calibration:
    slope: float
    offset: float
    curve: list[tuple[float, float]]  # threshold and precision on validation, both rising

    @classmethod
    def fit(cls, log_odds: Floats, good: NDArray[np.bool_]) -> Self:
        """From a judge's scores on validation, and which of those titles are good."""
        slope, offset = _platt_scaling(log_odds, good)
        probabilities = cls(slope, offset, curve=[]).probabilities(log_odds)
        return cls(slope, offset, _precision_curve(probabilities, good))

    def probabilities(self, log_odds: Floats) -> Floats:
        """Rounded as they are written, so that a title's confidence and its verdict never disagree."""
        scaled = self.slope * log_odds + self.offset
        return np.round(0.5 + 0.5 * np.tanh(scaled / 2), _DECIMALS)  # the logistic function, without overflow

    def threshold(self, precision: float | None) -> float | None:
        """The lowest that had `precision` on validation, if any had."""
        if precision is None:
            return _EVEN_ODDS
        return next((threshold for threshold, reached in self.curve if reached >= precision), None)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _FILE).read_text()))


def _platt_scaling(log_odds: Floats, good: NDArray[np.bool_]) -> tuple[float, float]:
    """A slope and an offset. A judge with no signal, or too few rows to show any, is left as it is."""
    from sklearn.linear_model import LogisticRegression  # a saved judge does not need it

    unchanged = (1.0, 0.0)
    has_both_labels = min(good.sum(), (~good).sum()) >= _FEWEST_OF_EACH
    scores_differ = np.ptp(log_odds) > _LEAST_SPREAD
    if not (has_both_labels and scores_differ):
        return unchanged
    fitted = LogisticRegression(C=_WEAK_PENALTY).fit(log_odds[:, None], good)
    slope = fitted.coef_.item()
    return (slope, fitted.intercept_.item()) if slope > 0 else unchanged


def _precision_curve(probabilities: Floats, good: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """Each threshold that is more precise than all lower ones, with its precision."""
    curve = []
    best = -1.0
    for threshold in np.unique(probabilities).tolist():
        precision = float(good[probabilities >= threshold].mean())
        if precision > best:
            curve.append((threshold, precision))
            best = precision
    return curve
