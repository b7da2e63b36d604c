"""The rows on which versions can be compared fairly: the labelled ones that none of them was trained on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shelftalk.core.task import Task
from shelftalk.data.bundled import bundled_products
from shelftalk.data.label_source import is_model_labelled, is_pinned
from shelftalk.data.rows import CATALOG, Row
from shelftalk.data.split import group
from shelftalk.registry.client import Registry
from shelftalk.registry.records import read_run
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.version import Version
from shelftalk.text.clean import one_line
from shelftalk.training.evaluation.paired import FEWEST_TO_MEASURE
from shelftalk.training.evaluation.report import score_model
from shelftalk.training.sides import BUNDLED

_LONGEST_CATEGORY = 60  # characters


class HeldOut(NamedTuple):
    rows: list[Row]
    bundled: int  # how many of them are bundled products


def trained_on(task: Task, tracker: Tracker, version: Version) -> set[str]:
    """The groups of the split, with those of the bundled products that it learned from."""
    if version.system in task.untrained:
        return set()
    dataset = Registry(tracker, task).dataset(version)
    groups = dataset.groups_trained_on(task.label)
    run = read_run(tracker, version.run_id)
    if run and f"{BUNDLED}_digest" in run.params:
        shops_groups = {group(row) for rows in dataset.sides().values() for row in rows}
        count = run.metrics.get(f"{BUNDLED}_rows")  # the runs of earlier releases have none, and then all count
        bundled = bundled_products(shops_groups, most=int(count) if count else None)
        groups |= set(map(group, bundled.train))
    return groups


def validation_of(task: Task, registry: Registry, version: Version) -> list[Row]:
    return task.examples(registry.dataset(version).labelled(task.label)["val"])


def labelled_by_people(task: Task, examples: Iterable[Row]) -> list[Row]:
    """Without the pinned ones."""
    return [row for row in examples if not is_model_labelled(row, task.label) and not is_pinned(row, task.label)]


def held_out_rows(task: Task, tracker: Tracker, versions: Sequence[Version]) -> HeldOut:
    """The first version's validation rows. While those are too few, the next one's are added, and then bundled ones.

    People's labels come before a model's, so that those cannot hide a loss on these.
    A model would be right by memory on the rows that it was trained on, so those are left out. So are pins, because
    an accepted title is one model's own.
    """
    seen = {each for version in versions for each in trained_on(task, tracker, version)}
    rows: list[Row] = []
    validations = [validation_of(task, Registry(tracker, task), version) for version in versions]
    by_people = [labelled_by_people(task, validation) for validation in validations]
    by_models = [[row for row in validation if is_model_labelled(row, task.label)] for validation in validations]
    for more in by_people + by_models:
        if len(rows) < FEWEST_TO_MEASURE:
            rows += _without(more, seen | set(map(group, rows)))
    bundled = []
    if len(rows) < FEWEST_TO_MEASURE and task.table == CATALOG:
        bundled = task.examples(bundled_products(seen | set(map(group, rows))).val)
    return HeldOut(rows + bundled, len(bundled))


def _without(rows: Iterable[Row], groups: set[str]) -> list[Row]:
    return [row for row in rows if group(row) not in groups]


def leads_by_category(
    task: Task, tracker: Tracker, version: Version, rival: Version, rows: Sequence[Row]
) -> dict[str, list[float]]:
    """For each row, the version's score less its rival's."""
    if not rows:
        return {}
    registry = Registry(tracker, task)
    ours = score_model(registry.load(version), rows).scores[task.metrics.per_item]
    theirs = score_model(registry.load(rival), rows).scores[task.metrics.per_item]
    leads: dict[str, list[float]] = {}
    for row, lead in zip(rows, ours - theirs, strict=True):
        leads.setdefault(one_line(row["category"])[:_LONGEST_CATEGORY] or "(none)", []).append(lead)
    return leads
