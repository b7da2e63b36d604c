"""A search's trials and folds."""

import pytest

from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.tasks.quality.systems.forests import Forest
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.training.search import stage
from shelftalk.training.search.study import draw_trials
from shelftalk.training.search.trials import cross_validate
from tests.helpers import groups, job
from tests.training.shop import LibraryShop


def test_an_interrupted_search_neither_repeats_nor_loses_a_trial(tmp_path, offers, monkeypatch, quick_reports):
    shop = LibraryShop(tmp_path, offers[:200], "none", "systems.rf-features.trials=5", "seed=7")
    tried = []

    def stopping_at_the_third(task, kind, settings, *rest):
        tried.append(settings.split_columns)
        if len(tried) == 3:
            raise RuntimeError("stopped")
        return cross_validate(task, kind, settings, *rest)

    def search():
        with shop.running("search") as runner:
            dataset = ingest_dataset(runner.context, QUALITY.table, shop.catalog)
            return stage.search_systems(runner, QUALITY, dataset, ["rf-features"])

    monkeypatch.setattr(stage, "cross_validate", stopping_at_the_third)
    with pytest.raises(RuntimeError, match="stopped"):
        search()
    resumed = search()
    assert search() == resumed
    assert shop.runs()[-2].data.metrics == {"rf-features_best_cv_mcc": resumed[0].score}  # before its ingest

    space = {name: values for name, values in QUALITY.system("rf-features").space.items() if name != "trees"}
    drawn = [trial["split_columns"] for trial in draw_trials(space, 5, seed=7)]
    assert drawn != [trial["split_columns"] for trial in draw_trials(space, 5, seed=8)]
    assert tried == [*drawn[:3], *drawn[2:]]
    [parent] = [run for run in shop.runs() if run.info.run_name == "search rf-features"]
    trials = [run for run in shop.runs() if run.data.tags.get("mlflow.parentRunId") == parent.info.run_id]
    assert [float(run.data.params["split_columns"]) for run in trials] == drawn
    assert {run.info.status for run in trials} == {"FINISHED"}


def test_folds_keep_a_products_listings_together(offers):
    held_out = []

    class Watched(Forest):
        @classmethod
        def fit(cls, job, settings):
            judge = super().fit(job, settings)
            judge.seen = groups(job.train)
            return judge

        def predict(self, rows):
            assert not self.seen & groups(rows)
            held_out.extend(row["id"] for row in rows)
            return super().predict(rows)

    work = job(QUALITY.examples(offers), "")
    assert len(cross_validate(QUALITY, Watched, Forest.settings_type(trees=3), work, 3).folds) == 3
    assert sorted(held_out) == sorted(row["id"] for row in offers)
