"""Two versions on the labelled rows that neither was trained on."""

from collections.abc import Iterable, Mapping
from itertools import chain

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.data.bundled import bundled_products
from shelftalk.data.rows import CATALOG, Row
from shelftalk.data.split import group
from shelftalk.registry.client import Registry
from shelftalk.registry.version import Version
from shelftalk.text.clean import one_line
from shelftalk.training.evaluation.intervals import estimate
from shelftalk.training.evaluation.report import evaluate_model

FEWEST_TO_MEASURE = 20  # rows; among fewer, a single one is over 5%


def trained_on(task: Task, registry: Registry, version: Version) -> set[str]:
    """The groups of the split."""
    return set() if version.system in task.untrained else registry.dataset(version).groups_trained_on(task.label)


def validation_of(task: Task, registry: Registry, version: Version) -> list[Row]:
    return task.examples(registry.dataset(version).labelled(task.label)["val"])


def leads_by_category(task: Task, registry: Registry, version: Version, rival: Version) -> dict[str, list[float]]:
    """For each row, the version's score less its rival's."""
    rows = _common_ground(task, registry, version, rival)
    if not rows:
        return {}
    ours, theirs = (
        evaluate_model(registry.load(each), rows).titles[task.metrics.per_item] for each in (version, rival)
    )
    leads: dict[str, list[float]] = {}
    for row, lead in zip(rows, (ours - theirs).sort_index(), strict=True):
        leads.setdefault(one_line(row["category"])[:60] or "(none)", []).append(lead)
    return leads


def _common_ground(task: Task, registry: Registry, version: Version, rival: Version) -> list[Row]:
    """A model would be right by memory on the rows that it was trained on."""
    seen = trained_on(task, registry, version) | trained_on(task, registry, rival)
    rows = _without(validation_of(task, registry, version), seen)
    if len(rows) < FEWEST_TO_MEASURE:
        rows += _without(validation_of(task, registry, rival), seen | set(map(group, rows)))
    if len(rows) < FEWEST_TO_MEASURE and task.table == CATALOG:
        rows += task.examples(bundled_products(seen | set(map(group, rows))).val)
    return rows


def _without(rows: Iterable[Row], groups: set[str]) -> list[Row]:
    return [row for row in rows if group(row) not in groups]


def losses(task: Task, registry: Registry, version: Version, earlier: Mapping[str, int]) -> list[str]:
    """A sentence for each of the `earlier` aliases' versions that scores higher than this one."""
    sentences = []
    aliases_by_number = {earlier[alias]: alias for alias in ("challenger", "champion") if alias in earlier}
    for number, alias in aliases_by_number.items():
        rival = registry.get(number)
        if rival is None or number == version.number:
            continue
        who = f"the {'champion' if alias == 'champion' else 'challenger before it'}, {rival.name}"
        try:
            leads = list(chain.from_iterable(leads_by_category(task, registry, version, rival).values()))
        except InputError as error:
            sentences.append(f"{version.name} could not be compared with {who}: {error}.")
            continue
        if leads and (lead := estimate(leads)).mean < 0:
            sentences.append(
                f"{version.name} is worse than {who}: {task.metrics.per_item} is {-lead.mean:.3f} lower on "
                f"{len(leads):,} validation rows (95% interval {-lead.high:.3f} to {-lead.low:.3f})."
            )
    return sentences
