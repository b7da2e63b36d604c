"""From a judge's score to the probability that a title is good, and to a threshold for a wanted precision."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

_FILE = "calibration.json"
_FEWEST_OF_EACH = 5

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Calibration:
    slope: float
    offset: float
    curve: list[tuple[float, float]]  # threshold and precision on validation, both rising

    @classmethod
    def fit(cls, log_odds: Floats, good: NDArray[np.bool_]) -> Self:
        """Platt's method. A judge with no signal, or too few rows to show any, is left as it is."""
        from sklearn.linear_model import LogisticRegression

        slope, offset = 1.0, 0.0
        if min(good.sum(), (~good).sum()) >= _FEWEST_OF_EACH and np.ptp(log_odds) > 1e-6:
            fitted = LogisticRegression(C=100).fit(log_odds[:, None], good)
            if fitted.coef_.item() > 0:
                slope, offset = fitted.coef_.item(), fitted.intercept_.item()
        probabilities = cls(slope, offset, []).probabilities(log_odds)
        curve: list[tuple[float, float]] = []
        for threshold in np.unique(probabilities).tolist():
            precision = float(good[probabilities >= threshold].mean())
            if not curve or precision > curve[-1][1]:
                curve.append((threshold, precision))
        return cls(slope, offset, curve)

    def probabilities(self, log_odds: Floats) -> Floats:
        """Rounded as they are written, so that a title's confidence and its verdict never disagree."""
        return np.round(0.5 + 0.5 * np.tanh((self.slope * log_odds + self.offset) / 2), 4)

    def threshold(self, precision: float | None) -> float | None:
        """The lowest that had `precision` on validation, if any had."""
        return 0.5 if precision is None else next((at for at, reached in self.curve if reached >= precision), None)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _FILE).read_text()))
