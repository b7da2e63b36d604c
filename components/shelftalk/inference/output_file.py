"""A model's output for a whole file, for `generate`, `check` and `refresh`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from shelftalk.common.spool import in_order
from shelftalk.core.model import Model
from shelftalk.core.results import Judgement, Title
from shelftalk.core.task import Task
from shelftalk.data.rows import Row
from shelftalk.data.write import write_rows
from shelftalk.inference.doubts import Doubts
from shelftalk.inference.executors import CachingExecutor, Executor
from shelftalk.inference.streaming import stream
from shelftalk.inference.title_cache import TitleCache
from shelftalk.storage.s3 import Place


class Written:
    """Counts of what an output holds."""

    def __init__(self, task: Task) -> None:
        self._item_kind = task.item_kind
        self.statuses: Counter[str] = Counter()
        self.fallbacks: list[str] = []  # ids
        # Only a confidence that is a chance can be held against a fixed limit.
        self._doubts = Doubts() if task.metrics.calibrated_to else None

    def add(self, item: Row, result: Title | Judgement) -> None:
        self.statuses[result.status] += 1
        if result.status == "fallback":
            self.fallbacks.append(item[self._item_kind.key])
        if self._doubts and isinstance(result, Title):
            self._doubts.add(result, tuple(item.get(column) for column in self._item_kind.inputs))

    @property
    def usable(self) -> int:
        return self.statuses.total() - self.statuses["rejected"]

    @property
    def fallback_share(self) -> float:
        return len(self.fallbacks) / max(self.usable, 1)

    def __str__(self) -> str:
        counts = (f"{count:,} {status}" for status, count in self.statuses.most_common())
        text = ", ".join([f"{self.statuses.total():,} rows", *counts])
        return f"{text}; {self._doubts}" if self._doubts else text


def write_output(
    model: Model, rows: Iterable[Row], count: int, output: Place, executor: Executor, cache: TitleCache | None = None
) -> Written:
    """`count` is the number of rows. A `cache` is for a task that writes titles."""
    if cache:
        executor = CachingExecutor(executor, cache, model.task.item_kind)
    written = Written(model.task)

    def placed_outputs() -> Iterator[tuple[int, dict[str, Any]]]:
        for each, result in stream(model, rows, count, executor):
            written.add(each.item, result)
            yield each.place, model.output(each.item, result)

    write_rows(output, in_order(placed_outputs()), model.task.outputs)
    return written
