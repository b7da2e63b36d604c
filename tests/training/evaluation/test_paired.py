"""The paired intervals, against SciPy's and scikit-learn's own work. The scores are synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import matthews_corrcoef

from shelftalk.core.results import Judgement
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.evaluation.paired import paired_differences


def test_the_interval_of_a_mean_is_that_of_the_paired_t_test():
    rng = np.random.default_rng(1)
    hardness = rng.uniform(0.2, 0.8, 500)  # which would make an unpaired interval six times as wide
    a = hardness + rng.normal(0.01, 0.03, 500)
    b = hardness + rng.normal(0, 0.03, 500)
    found = paired_differences(VOICE, pd.DataFrame({"rougeL": a}), pd.DataFrame({"rougeL": b}))["rougeL"]
    expected = stats.ttest_rel(a, b).confidence_interval()
    assert (found.a, found.b, found.difference) == pytest.approx((a.mean(), b.mean(), a.mean() - b.mean()))
    assert (found.low, found.high) == pytest.approx(expected, abs=(expected.high - expected.low) / 15)


def test_the_interval_of_mcc_which_is_no_mean_is_that_of_scipys_paired_bootstrap(lexicon):
    rng = np.random.default_rng(2)
    labels = rng.random(400) < 0.4
    a = labels ^ (rng.random(400) < 0.2)
    b = a ^ (rng.random(400) < 0.1)
    rows = [{"good": str(int(label)), "issues": ""} for label in labels]

    def scores(verdicts):
        return pd.DataFrame(QUALITY.score(rows, [Judgement(good, 0.5) for good in verdicts], lexicon), dtype=float)

    def lead(labels, a, b):
        return 100 * (np.corrcoef(labels, a)[0, 1] - np.corrcoef(labels, b)[0, 1])

    found = paired_differences(QUALITY, scores(a), scores(b))["mcc"]
    options = {"paired": True, "method": "percentile", "n_resamples": 2_000, "rng": rng}
    expected = stats.bootstrap((labels, a, b), lead, **options).confidence_interval
    assert found.difference == pytest.approx(100 * (matthews_corrcoef(labels, a) - matthews_corrcoef(labels, b)))
    assert (found.low, found.high) == pytest.approx(expected, abs=(expected.high - expected.low) / 15)
