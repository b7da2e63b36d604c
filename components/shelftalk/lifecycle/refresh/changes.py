"""How two snapshots differ in what a title is written from."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from shelftalk.core.task import Task
from shelftalk.lifecycle.refresh.products import items_in
from shelftalk.storage.s3 import Place

KINDS = ("new", "changed", "removed", "unchanged")
_EXAMPLES = 5


@dataclass
class Changes:
    counts: Counter[str] = field(default_factory=Counter)
    examples: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # ids

    def note(self, kind: str, product: str) -> None:
        self.counts[kind] += 1
        if kind != "unchanged" and self.counts[kind] <= _EXAMPLES:
            self.examples[kind].append(product)


def compare(task: Task, before: Place | None, now: Place) -> Changes:
    key = task.item_kind.key
    changes = Changes()
    earlier = {item[key]: task.item_kind.source(item) for item in items_in(before, task)} if before else {}
    for item in items_in(now, task):
        earlier_source = earlier.pop(item[key], None)
        if earlier_source is None:
            changes.note("new", item[key])
        elif earlier_source == task.item_kind.source(item):
            changes.note("unchanged", item[key])
        else:
            changes.note("changed", item[key])
    for product in earlier:
        changes.note("removed", product)
    return changes
