import math
import random

import pytest
from sklearn.linear_model import LogisticRegression

from shelftalk.tasks.voice.systems.confidence import Confidence

PRIOR = Confidence(bias=1.0, weights={"dropped": -2.0})


def test_it_is_the_logistic_of_the_weighted_risks():
    assert PRIOR.of({"dropped": 1.5}) == pytest.approx(1 / (1 + math.exp(2)))
    assert PRIOR.of({"dropped": 1e6}) == 0


def test_with_many_titles_it_fits_as_scikit_learn_does():
    rng = random.Random(0)
    values = [rng.uniform(0, 4) for _ in range(4_000)]
    right = [rng.random() < 1 / (1 + math.exp(value - 2)) for value in values]
    fitted = PRIOR.fitted([{"dropped": value} for value in values], right)
    oracle = LogisticRegression().fit([[value] for value in values], right)
    assert (fitted.bias, fitted.weights["dropped"]) == pytest.approx(
        (oracle.intercept_[0], oracle.coef_[0, 0]), abs=0.03
    )


def test_with_none_or_one_it_stays_near_its_prior():
    assert PRIOR.fitted([], []) == PRIOR
    assert PRIOR.fitted([{"dropped": 0.0}], [False]).bias == pytest.approx(1.0, abs=0.4)
