"""Two models on the same items: how far apart their scores are, and where their outputs differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.model_labels import ModelLabels, count_model_labels
from shelftalk.data.rows import Row
from shelftalk.training.evaluation.intervals import estimate_all
from shelftalk.training.evaluation.report import score_model, shown_input

FEWEST_TO_MEASURE = 20  # rows; among fewer, a single one is over 5%


class Difference(NamedTuple):
    """One metric of the models A and B."""

    a: float
    b: float
    difference: float  # A minus B
    low: float  # of the difference's 95% interval
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def interval(self) -> str:
        return f"{self.low:+.3f} to {self.high:+.3f}"


class DifferingTitle(NamedTuple):
    input: str
    a: str | int  # a title, or a judge's 1 or 0
    b: str | int
    reference: str | None
    difference: float | None  # of the item's score. An item without a label has neither this nor a reference.
    id: str


@dataclass(frozen=True)
class Comparison:
    task: Task
    a: str  # the models' names
    b: str
    rows: int
    labelled_rows: int
    metrics: dict[str, Difference]  # the main one first. Without labels there are none.
    differing: list[DifferingTitle]  # where A loses most first, and those without a label last
    references: ModelLabels

    @property
    def name(self) -> str:
        return f"compare {self.a} with {self.b}"

    @property
    def model_labelled(self) -> str:
        return self.references.in_words("references")

    def conclusion(self) -> str:
        return f"{self._who_is_ahead()} {self.model_labelled}." if self.model_labelled else self._who_is_ahead()

    def _who_is_ahead(self) -> str:
        main = self.task.metrics.main
        if main not in self.metrics:
            return f"No row has a label in the column {self.task.label}, so there are no scores."
        found = self.metrics[main]
        figures = f"{main} {found.difference:+.3f} on {self.labelled_rows:,} rows, 95% interval {found.interval}"
        if self.labelled_rows < FEWEST_TO_MEASURE:
            return f"There are too few labelled rows to tell {self.a} from {self.b} ({figures})."
        if not found.is_clear:
            return f"{self.a} is not clearly better or worse than {self.b} ({figures})."
        return f"{self.a} scores {'higher' if found.difference > 0 else 'lower'} than {self.b} ({figures})."


def compare_models(a: Model, b: Model, items: Sequence[Row]) -> Comparison:
    """Only the items with a label are scored. Pins are not used, because they would hide a difference."""
    task = a.task
    labelled = [item for item in items if item[task.label]]
    unlabelled = [item for item in items if not item[task.label]]
    metrics: dict[str, Difference] = {}
    titles: list[DifferingTitle] = []
    if labelled:
        metrics, titles = _compare_labelled(a, b, labelled)
    for item, from_a, from_b in zip(unlabelled, _outputs(a, unlabelled), _outputs(b, unlabelled), strict=True):
        titles.append(DifferingTitle(shown_input(task, item), from_a, from_b, None, None, item[task.item_kind.key]))
    differing = [title for title in titles if title.a != title.b]
    references = count_model_labels(labelled, task.label)
    return Comparison(task, _name(a), _name(b), len(items), len(labelled), metrics, differing, references)


def _name(model: Model) -> str:
    return replace(model, marks=()).name


def _compare_labelled(a: Model, b: Model, items: Sequence[Row]) -> tuple[dict[str, Difference], list[DifferingTitle]]:
    task = a.task
    of_a = score_model(a, items)
    of_b = score_model(b, items)
    outputs_of_a = of_a.outputs[task.label].tolist()
    outputs_of_b = of_b.outputs[task.label].tolist()
    leads = (of_a.scores[task.metrics.per_item] - of_b.scores[task.metrics.per_item]).tolist()
    titles = []
    for at in sorted(range(len(items)), key=leads.__getitem__):
        item = items[at]
        title = DifferingTitle(
            input=shown_input(task, item),
            a=outputs_of_a[at],
            b=outputs_of_b[at],
            reference=item[task.label],
            difference=leads[at],
            id=item[task.item_kind.key],
        )
        titles.append(title)
    return paired_differences(task, of_a.scores, of_b.scores), titles


def _outputs(model: Model, items: Sequence[Row]) -> list[Any]:
    task = model.task
    results = model.serve([task.item_kind.without_labels(item) for item in items])
    return [task.cells(result)[task.label] for result in results]


def paired_differences(task: Task, scores_of_a: pd.DataFrame, scores_of_b: pd.DataFrame) -> dict[str, Difference]:
    """Each resample takes the same items for both models, so what makes an item hard for both cancels out."""
    names = dict.fromkeys([task.metrics.main, task.metrics.per_item, *task.metrics.headline])

    def summarize(means: Mapping[str, float]) -> dict[str, float]:
        of_a = task.metrics.summarize(_without_prefix("a_", means))
        of_b = task.metrics.summarize(_without_prefix("b_", means))
        found: dict[str, float] = {}
        for name in names.keys() & of_a.keys() & of_b.keys():
            found |= {f"a_{name}": of_a[name], f"b_{name}": of_b[name], name: of_a[name] - of_b[name]}
        return found

    both = scores_of_a.add_prefix("a_").join(scores_of_b.add_prefix("b_"))
    estimates = estimate_all({str(name): list(column) for name, column in both.items()}, summarize)
    return {
        name: Difference(estimates[f"a_{name}"].mean, estimates[f"b_{name}"].mean, *estimates[name])
        for name in names
        if name in estimates
    }


def _without_prefix(prefix: str, means: Mapping[str, float]) -> dict[str, float]:
    return {name.removeprefix(prefix): mean for name, mean in means.items() if name.startswith(prefix)}
