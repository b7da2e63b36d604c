"""How two snapshots differ in what a title is written from."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import itemgetter

from shelftalk.core.task import Task
from shelftalk.lifecycle.refresh.products import by_product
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
    changes = Changes()
    earlier = _sources(task, before) if before else {}
    for product, source in _sources(task, now).items():
        earlier_source = earlier.pop(product, None)
        if earlier_source is None:
            changes.note("new", product)
        elif earlier_source == source:
            changes.note("unchanged", product)
        else:
            changes.note("changed", product)
    for product in earlier:
        changes.note("removed", product)
    return changes


def _sources(task: Task, snapshot: Place) -> dict[str, int]:
    """For each product, a hash of its inputs. It is a sum over its rows, so that their order makes no difference."""
    inputs_of = itemgetter(*task.inputs)
    sources: dict[str, int] = defaultdict(int)
    for product, row in by_product(snapshot, task, task.inputs):
        # Of the text, as sums of tuples' hashes are often equal if two rows only swap a cell.
        sources[product] += hash(repr(inputs_of(row)))
    return sources
