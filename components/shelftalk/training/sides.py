"""The rows that one system learns from and is scored on."""

from typing import NamedTuple

from shelftalk.core.system import Job
from shelftalk.core.task import Task
from shelftalk.data.bundled import Bundled
from shelftalk.data.dataset import Dataset
from shelftalk.data.rows import Rows
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.text.lexicon import Lexicon

BUNDLED = "bundled"  # the name of a side, and where such rows are from in MLflow


class Sides(NamedTuple):
    rows: dict[str, Rows]  # of train, val, test and bundled
    sources: dict[str, str]  # where each side is from


def load_sides(task: Task, dataset: Dataset, bundled: Bundled) -> Sides:
    """Only the labelled rows, with the other listings of their products."""
    rows = dataset.labelled(task.label)
    sources = {"train": dataset.data, "val": dataset.val or dataset.data, "test": dataset.test or dataset.data}
    rows[BUNDLED] = bundled.train
    sources[BUNDLED] = BUNDLED
    if bundled.val:
        rows["val"] = bundled.val
        sources["val"] = BUNDLED
    return Sides(rows, sources)


def make_job(task: Task, sides: Sides, setup: TrainingSetup, lexicon: Lexicon, encoder: str) -> Job:
    return Job(
        setup.hardware,
        setup.seed,
        setup.logger,
        checkpoint=setup.checkpoint,
        train=task.examples(sides.rows["train"]),
        val=task.examples(sides.rows["val"]),
        bundled=sides.rows[BUNDLED],
        lexicon=lexicon,
        encoder=encoder,
    )
