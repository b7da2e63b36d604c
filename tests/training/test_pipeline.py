"""A training's decisions, with no Prefect."""

from pathlib import Path

import pytest

from shelftalk.common.errors import InputError
from shelftalk.data.dataset import Dataset
from shelftalk.data.rows import CATALOG, LISTINGS
from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split
from shelftalk.tasks.product.systems.baselines import MostFrequent
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.training.context import start_run
from shelftalk.training.outcome import PartlyFailedError
from shelftalk.training.pipeline import raise_failures, train_task
from shelftalk.training.plan import plan_training
from shelftalk.training.pretraining.leakage import descriptions_to_learn
from shelftalk.training.runner import Runner
from shelftalk.training.settings import TrainingSettings
from tests.empty_store import new_workspace
from tests.helpers import write_csv


class Recording(Runner):
    def __init__(self, context):
        super().__init__(context)
        self.stages = []

    def run(self, name, stage, *args):
        self.stages.append(name)
        return super().run(name, stage, *args)


@pytest.fixture
def runner(tmp_path):
    settings = TrainingSettings(train={"product": ["consensus", "most-frequent", "select"], "quality": ["majority"]})
    with start_run("test", settings, new_workspace(tmp_path)) as context:
        yield Recording(context)


def dataset_of(rows, folder, table=LISTINGS):
    return Dataset(str(take_snapshot(rows, Split(), Path(folder), table).path))


def test_a_failure_costs_one_system_and_one_that_needs_a_judge_is_left_out(runner, offers, tmp_path, monkeypatch):
    monkeypatch.setattr(MostFrequent, "save", lambda *_: 1 / 0)
    outcome = train_task(runner, PRODUCT, dataset_of(offers, tmp_path))
    assert runner.stages == [
        "plan product",
        "train consensus",
        "evaluate consensus",
        "train most-frequent",
        "choose the product challenger",
    ]
    assert (outcome.challenger.system, list(outcome.failures)) == ("consensus", ["most-frequent"])
    assert runner.context.registry(PRODUCT).aliases() == {"challenger": 1}
    scores = runner.context.tracker.client.get_run(runner.context.run_id).data.metrics
    assert scores["product_val_sbleu"] == outcome.challenger.metrics["val_sbleu"]
    with pytest.raises(PartlyFailedError, match="most-frequent failed: division by zero"):
        raise_failures(runner.context, [outcome])
    with pytest.raises(InputError, match="cannot train select: there is no quality model"):
        plan_training(runner.context, PRODUCT, dataset_of(offers, tmp_path), ["select"])


def test_pretraining_reads_no_description_of_a_product_that_is_scored(sample, tmp_path):
    rows = [row | {"description": f"All about the product {row['id']}"} for row in sample[:200]]
    train = [row | {"voice_title": ""} for row in rows[:50]] + rows[50:100]
    dataset = Dataset(*(dataset_of(side, tmp_path, CATALOG).data for side in (train, rows[100:150])))

    def products_read(file):
        return {text.split()[-1] for text in descriptions_to_learn(file, dataset, TrainingSettings())}

    def ids(rows):
        return {row["id"] for row in rows}

    assert products_read(None) == ids(train)
    assert products_read(write_csv(tmp_path / "all.csv", rows)) == ids(rows[:50] + rows[150:])


def test_pretraining_on_titles_reads_none_of_a_product_that_is_scored(tmp_path):
    def rows(*titles, **columns):
        return [{"id": title, "title": title, **columns} for title in titles]

    drill, lamp, reel = "Acme Cordless Drill 18V", "Corr Oak Desk Lamp", "Brill Garden Hose Reel"
    sides = rows(drill, f"{reel}, 2 Pack"), rows(reel, voice_title="a brill garden hose reel")
    dataset = Dataset(*(dataset_of(side, tmp_path, CATALOG).data for side in sides))
    settings = TrainingSettings.parse({"pretraining": {"titles": True}})
    others = write_csv(tmp_path / "others.csv", rows(lamp, reel, description=""))

    assert descriptions_to_learn(None, dataset, TrainingSettings()) == []
    assert descriptions_to_learn(None, dataset, settings) == [drill]
    assert set(descriptions_to_learn(others, dataset, settings)) == {drill, lamp}
