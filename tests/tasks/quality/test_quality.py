import math
import random
import shutil
from copy import copy
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.core.results import Judgement
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.synthetic import synthetic_listings
from shelftalk.data.split import group
from shelftalk.nn.export.classifier_runtime import CLASSIFY_FILE
from shelftalk.tasks.quality.features import NAMES, features
from shelftalk.tasks.quality.metrics import score, summarize
from shelftalk.tasks.quality.systems.calibration import Calibration
from shelftalk.tasks.quality.systems.ebert_judge.marks import MARKS, marked_words
from shelftalk.tasks.quality.systems.judge import labels as good_labels
from shelftalk.tasks.quality.systems.trees import Trees
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.table import TASKS
from shelftalk.training.evaluation.report import evaluate_model
from shelftalk.training.settings import default_systems
from tests.helpers import assert_loads_without_torch, groups, job, listings, messy_title

SHORT = {"training": {"epochs": 8, "examples_per_batch": 32}}
SETTINGS = {
    "majority": {},
    **dict.fromkeys(("rf-bow", "rf-features", "rf-bow-features"), {"trees": 30}),  # noqa: RUF024
    **dict.fromkeys(("bilstm", "bilstm-features"), SHORT),
    "ebert-judge": SHORT | {"encoder_rate": 3e-3, "head_rate": 5e-3},
}


def test_features_worked_by_hand():
    title = "Acme X-100 kettle KETTLE 2 2 &amp; cafÃ©"
    rows = listings(
        title, "acme x100 kettle steel", "Acme Steel Kettle", attributes='{"brand": "Acme", "metal": "Steel"}'
    )
    found = features(title, Listings(rows))
    expected = {
        "length.tokens": 11,
        "length.tokens_to_mean": 11 / 6,
        "length.tokens_to_shortest": 11 / 3,
        "length.characters_to_longest": 1,
        "repeat.tokens": 1,
        "encoding.entities": 1,
        "encoding.misread": 1,
        "encoding.replaced": 0,
        "slots.values_covered": 1,
        "slots.values_share": 0.5,
        "slots.values_importance_missing": 2 / 3,
        "slots.shared_words_missing": 1,
        "slots.shared_identifiers_covered": 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_any_title_has_finite_features_and_valid_marks():
    rng = random.Random(0)
    for _ in range(150):
        product = Listings(listings(*(messy_title(rng) for _ in range(rng.randint(1, 3)))))
        found = features(product.titles[0], product)
        assert list(found) == NAMES
        assert np.isfinite(list(found.values())).all()
        assert all(0 < mark < MARKS for _, mark in marked_words(product.titles[0], product))


def test_metrics_agree_with_scikit_learn():
    labels, verdicts = np.random.default_rng(0).integers(2, size=(2, 60)).tolist()
    served = [Judgement(bool(good), 0.2 + 0.7 * good) for good in verdicts]
    columns = score([{"good": str(good), "issues": ""} for good in labels], served)
    found = summarize({name: np.mean(values) for name, values in columns.items()})
    assert [found[name] for name in ("mcc", "f1", "f1_good", "precision_good", "brier")] == pytest.approx(
        [
            100 * metrics.matthews_corrcoef(labels, verdicts),
            100 * metrics.f1_score(labels, verdicts, average="macro"),
            100 * metrics.f1_score(labels, verdicts),
            100 * metrics.precision_score(labels, verdicts),
            metrics.brier_score_loss(labels, [output.confidence for output in served]),
        ]
    )


@pytest.mark.parametrize("good_share", [0, 0.4, 1])
def test_stored_trees_give_scikit_learns_probabilities(tmp_path, good_share):
    rng = np.random.default_rng(0)
    table, unseen = rng.normal(size=(2, 200, 6)).astype(np.float32)
    forest = RandomForestClassifier(9, min_samples_leaf=3, class_weight="balanced", random_state=0)
    forest.fit(table, rng.random(200) < good_share)
    Trees.of(forest).save(tmp_path)
    assert Trees.load(tmp_path).predict(unseen) == pytest.approx(forest.predict_proba(unseen) @ forest.classes_)


def test_calibration_mends_overconfidence_and_finds_a_threshold():
    rng = np.random.default_rng(0)
    true = rng.normal(0, 2, (2, 4000))
    good = rng.random(true.shape) < 1 / (1 + np.exp(-true))
    calibration = Calibration.fit(3 * true[0] + 3, good[0])
    assert (calibration.slope, calibration.offset) == pytest.approx((1 / 3, -1), rel=0.1)
    called_good = calibration.probabilities(3 * true[1] + 3) >= calibration.threshold(0.9)
    assert good[1][called_good].mean() == pytest.approx(0.9, abs=0.03)


class Sides(NamedTuple):
    train: list
    val: list  # which sets the calibration and the threshold
    test: list  # which sets nothing


@pytest.fixture(scope="module")
def sides(sample, offers):
    """Of different products. Those of val and test are listed four times over, to measure a precision closely."""
    draws = [synthetic_listings(sample, 300, seed) for seed in range(4)]
    others = sorted(groups(draws[0]) - groups(offers))

    def examples_of(products):
        return [item for rows in draws for item in QUALITY.examples([row for row in rows if group(row) in products])]

    return Sides(QUALITY.examples(offers), examples_of(others[::2]), examples_of(others[1::2]))


@pytest.fixture(scope="module")
def train(sides, tiny_bert, lexicon):
    """Gives a system's model, and what its training logged."""

    @cache
    def train_once(name):
        kind = QUALITY.system(name)
        settings = kind.settings_type.parse(SETTINGS[name])
        work = job(sides.train, tiny_bert, val=sides.val)
        return Model(QUALITY, name, kind.fit(work, settings), settings, lexicon), work.logger

    return train_once


@pytest.fixture(params=default_systems(QUALITY))
def trained(request, train):
    return train(request.param)


def test_a_system_learns_and_is_the_same_after_saving(trained, sides, tmp_path):
    model, logged = trained
    name = model.system_name
    held_out = sides.test[:200]
    found = evaluate_model(model, held_out).metrics
    assert found["mcc"] == found["f1_good"] == 0 if name == "majority" else found["mcc"] > 20
    assert ("importances" in logged) == name.startswith("rf")
    model.save(tmp_path)
    outputs = Model.load(tmp_path, TASKS).predict(held_out)
    assert outputs == model.predict(held_out)
    for row, other in zip(outputs, model.predict(held_out[::-1])[::-1], strict=True):
        assert row["confidence"] == pytest.approx(other["confidence"], abs=2e-4)
        reasons = set(row["issues"].split()) - {"capitals", "shared_title"}
        assert bool(reasons) == (name == "ebert-judge" and not row["good"])
        assert "offensive" not in row["issues"]  # no label names it
    if name == "ebert-judge":
        assert found["first_issue_right"] > 0.7
        assert Model.load(tmp_path, TASKS).predict([{"title": "Acme Shit Mug"}])[0]["issues"].endswith("offensive")

    alone, empty = model.predict([{"title": "Acme " * 199}, {"title": " "}])
    assert 0 <= alone["confidence"] <= 1
    assert (empty["good"], empty["issues"]) == (0, "rejected: empty title")


def test_a_judge_keeps_its_precision_on_products_that_did_not_set_it(trained, sides):
    model, _ = trained
    judge = copy(model.system)
    if model.system_name == "majority":
        with pytest.raises(InputError, match=r"at most 0\.4"):
            judge.aim_for(0.6)
        return
    # Under half of the titles are good. By their words alone, these two can raise that share only a little.
    wanted = 0.6 if model.system_name in ("rf-bow", "bilstm") else 0.85
    judge.aim_for(wanted)
    verdicts = judge.predict(sides.test)
    truly_good = [item["good"] == "1" for item, verdict in zip(sides.test, verdicts, strict=True) if verdict.good]
    # Two samples of about this size err: the one that set the threshold, and this one. So the variance is doubled.
    standard_error = math.sqrt(2 * wanted * (1 - wanted) / len(truly_good))
    assert len(truly_good) > 300  # a judge cannot widen its tolerance by calling few titles good
    assert np.mean(truly_good) == pytest.approx(wanted, abs=3 * standard_error)


@pytest.fixture(scope="module")
def judge_folder(train, tmp_path_factory):
    """A stored `ebert-judge`."""
    model, _ = train("ebert-judge")
    folder = tmp_path_factory.mktemp("judge")
    model.save(folder)
    return folder


def load_judge(folder):
    return Model.load(folder, TASKS, probe=False).system


@pytest.fixture
def plain_judge(judge_folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("SHELFTALK_PLAIN", "1")
        return load_judge(judge_folder)


def test_the_fast_path_scores_nearly_as_torch_does(judge_folder, plain_judge, sides):
    fast = load_judge(judge_folder).score(sides.test[:100])
    plain = plain_judge.score(sides.test[:100])
    assert np.ptp(plain.good) > 5
    assert 1e-3 < np.abs(fast.good - plain.good).max() < 0.2  # more than floats round by, as one is in int8
    np.testing.assert_allclose(fast.issues, plain.issues, atol=0.2)


def test_a_score_does_not_depend_on_its_batch_to_the_last_bit(judge_folder, sides):
    judge = load_judge(judge_folder)
    rng = random.Random(0)
    titles = ["Tea", "Tea and " * 90, *(f"Tea {messy_title(rng)}" for _ in range(10))]
    items = [*sides.test[:100], *QUALITY.items(listings(*titles))]
    together = judge.score(items)
    alone = [judge.score([item]) for item in items]
    assert [each.good[0] for each in alone] == together.good.tolist()
    assert [each.issues[0].tolist() for each in alone] == together.issues.tolist()


def test_the_confidence_is_calibrated_for_the_fast_path(judge_folder, sides):
    judge = load_judge(judge_folder)
    expected = Calibration.fit(judge.score(sides.val).good, good_labels(sides.val))
    assert (judge.calibration.slope, judge.calibration.offset) == (expected.slope, expected.offset)


def test_a_version_with_no_graph_stays_in_torch_even_if_it_is_saved_again(judge_folder, plain_judge, sides, tmp_path):
    older = shutil.copytree(judge_folder, tmp_path / "older", ignore=shutil.ignore_patterns(CLASSIFY_FILE))
    Model.load(older, TASKS, probe=False).save(tmp_path / "again")
    for folder in (older, tmp_path / "again"):
        assert load_judge(folder).predict(sides.test[:50]) == plain_judge.predict(sides.test[:50])


def test_a_stored_judge_runs_without_torch(judge_folder):
    assert_loads_without_torch(judge_folder)
