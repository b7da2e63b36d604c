"""How well a title's confidence predicts that it keeps its facts."""

import pandas as pd

_BINS = 10


def calibration_table(confidence: "pd.Series[float]", kept: "pd.Series[float]") -> pd.DataFrame:
    """One row for each tenth of the scale that has titles. If confidence is calibrated, the last two columns agree."""
    bins = (confidence * _BINS).astype(int).clip(upper=_BINS - 1)  # a confidence of 1 belongs to the last
    return pd.DataFrame(
        {
            "bin": f"{at / _BINS:.1f} to {(at + 1) / _BINS:.1f}",
            "rows": int((bins == at).sum()),
            "mean_confidence": confidence[bins == at].mean(),
            "facts_kept": kept[bins == at].mean(),
        }
        for at in sorted(set(bins))
    )


def calibration_error(table: pd.DataFrame) -> float:
    """The expected calibration error (Naeini et al. 2015): the bins' gaps, weighted by their rows."""
    gaps = (table["mean_confidence"] - table["facts_kept"]).abs()
    return float((gaps * table["rows"]).sum() / table["rows"].sum())


def kept_in_surest_half(confidence: "pd.Series[float]", kept: "pd.Series[float]") -> float:
    """Titles that tie at the boundary share the places that are left, so the order of the rows does not matter."""
    half = max(len(confidence) // 2, 1)
    boundary = confidence.nlargest(half).min()
    surer = kept[confidence > boundary]
    tied = kept[confidence == boundary]
    return float(surer.sum() + (half - len(surer)) * tied.mean()) / half
