"""Which systems a shop's labels are enough for, and what the bundled products add to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.data.bundled import Bundled, bundled_products
from shelftalk.data.dataset import with_label
from shelftalk.data.model_labels import count_model_labels
from shelftalk.data.rows import Row, Rows
from shelftalk.data.split import group
from shelftalk.training.evaluation.paired import FEWEST_TO_MEASURE


@dataclass(frozen=True)
class Trainable:
    systems: list[str]
    bundled: Bundled  # its val side is empty, unless it stands in for the shop's own
    notes: list[str]  # for the user


def find_trainable(
    task: Task,
    sides: Mapping[str, Rows],
    names: Sequence[str],
    most_bundled: int | None,
    *,
    insist: bool = False,
    has_val_file: bool = False,
) -> Trainable:
    """`sides` are all of the shop's rows, labelled or not. With `insist`, a system that cannot train is an error."""
    examples = {side: task.examples(with_label(rows, task.label)) for side, rows in sides.items()}
    counts = {side: len(found) for side, found in examples.items()}
    listed = ", ".join(f"{count:,} {side}" for side, count in counts.items())
    notes = [f"Labelled for {task.name}: {listed}"]
    if model_labelled := count_model_labels(chain(*examples.values()), task.label).in_words("labels"):
        notes.append(f"  {model_labelled}")

    bundled = Bundled()
    if most_bundled != 0 and any(task.system(name).uses_bundled for name in names):
        shops_groups = {group(row) for rows in sides.values() for row in rows}
        found = bundled_products(shops_groups, most_bundled)
        can_validate = _can_validate(task, examples["val"], has_val_file)
        bundled = Bundled(found.train, val=[] if can_validate else found.val)

    systems = [name for name in names if _has_labels(task, name, counts, bundled)]
    left_out = [name for name in names if name not in systems]
    learners = [name for name in systems if name not in task.untrained]
    why = f"needs rows with a {task.label} on both the train and val sides"
    baseline = task.baseline
    if left_out and (insist or not baseline):
        raise InputError(f"training {left_out[0]} {why}; there are {counts['train']} and {counts['val']}")
    if baseline and left_out and not learners:
        notes.append(f"Only {baseline} can be registered: training {why}")
        return Trainable([baseline], Bundled(), notes)
    if left_out:
        notes.append(f"Skipping {', '.join(left_out)}: each {why}")
    return Trainable(systems, bundled, notes + _bundled_notes(task, learners, counts, bundled))


def _can_validate(task: Task, examples: Sequence[Row], has_val_file: bool) -> bool:
    """A few drafts of a teacher would choose the challenger by chance. A user's own labels or file are respected."""
    are_drafts = not has_val_file and count_model_labels(examples, task.label).count > 0
    return len(examples) >= (FEWEST_TO_MEASURE if are_drafts else 1)


def _bundled_notes(task: Task, learners: Sequence[str], counts: Mapping[str, int], bundled: Bundled) -> list[str]:
    notes = []
    own_labels = counts["train"]
    for name in learners:
        if task.system(name).uses_bundled and bundled.train:
            noun = "label" if own_labels == 1 else "labels"
            own = f"the catalog's {own_labels:,} {noun} and " if own_labels else ""
            notes.append(f"{name} learns from {own}{len(bundled.train):,} bundled, model-labelled products")
    if bundled.val:
        lack = "too few labels" if counts["val"] else f"no {task.label}"
        notes.append(
            f"Validating on {len(bundled.val):,} held-out bundled products, as the val side has {lack}: "
            "the validation scores are not those of your own products"
        )
    return notes


def _has_labels(task: Task, name: str, counts: Mapping[str, int], bundled: Bundled) -> bool:
    if name in task.untrained:
        return True
    if task.system(name).uses_bundled:
        return bool(counts["train"] or bundled.train) and bool(counts["val"] or bundled.val)
    return bool(counts["train"] and counts["val"])
