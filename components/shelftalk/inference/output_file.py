"""A model's output for a whole file, for `generate`, `check` and `refresh`."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from shelftalk.common.spool import in_order
from shelftalk.core.model import Model
from shelftalk.core.results import Judgement, Title
from shelftalk.core.task import Task
from shelftalk.data.rows import Row
from shelftalk.data.write import write_draft
from shelftalk.inference.added_columns import AddedColumns, OutputRows
from shelftalk.inference.doubts import Doubts
from shelftalk.inference.executors import CachingExecutor, Executor
from shelftalk.inference.feed import Feed, FeedCounts, FeedWriter
from shelftalk.inference.streaming import Observer, stream
from shelftalk.inference.title_cache import TitleCache
from shelftalk.storage.files import atomic_write
from shelftalk.storage.s3 import Place


class Written:
    """Counts of what an output holds."""

    def __init__(self, task: Task) -> None:
        self._item_kind = task.item_kind
        self.statuses: Counter[str] = Counter()
        self.fallbacks: list[str] = []  # ids
        self.feed: FeedCounts | None = None
        # Only a confidence that is a chance can be held against a fixed limit.
        self._doubts = Doubts() if task.metrics.calibrated_to else None

    def add_served(self, item: Row, result: Title | Judgement) -> None:
        """A fallback may later get the status `too_long`. It still counts in the check for drift."""
        if result.status == "fallback":
            self.fallbacks.append(item[self._item_kind.key])

    def add(self, item: Row, result: Title | Judgement) -> None:
        self.statuses[result.status] += 1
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


class Outputs(NamedTuple):
    """What is written from one run of a model: a table, a feed, or both."""

    table: Place | None
    added: AddedColumns | None = None  # to the table
    feed: Feed | None = None


def write_output(
    model: Model,
    rows: Iterable[Row],
    count: int,
    outputs: Outputs,
    executor: Executor,
    cache: TitleCache | None = None,
    observer: Observer | None = None,
) -> Written:
    """`count` is the number of rows. A `cache` is for a task that writes titles. `observer` sees each final result.

    No file is replaced until all of them are complete.
    """
    if cache:
        executor = CachingExecutor(executor, cache, model.task.item_kind)
    written = Written(model.task)
    with ExitStack() as drafts:
        feed = drafts.enter_context(closing(FeedWriter(outputs.feed, model))) if outputs.feed else None

        def placed_outputs() -> Iterator[tuple[int, dict[str, Any]]]:
            for each, result in stream(model, rows, count, executor, written.add_served):
                written.add(each.item, result)
                if observer:
                    observer(each.item, result)
                if feed and isinstance(result, Title):
                    feed.add(each.place, each.item, result)
                yield each.place, model.output(each.item, result)

        if outputs.table:
            draft = drafts.enter_context(atomic_write(outputs.table))
            _write_table(draft, outputs.table.suffix, in_order(placed_outputs()), model, outputs.added)
        else:
            deque(placed_outputs(), maxlen=0)  # runs the model, and keeps no row
        if feed:
            written.feed = feed.write(drafts.enter_context(atomic_write(feed.path)))
    return written


def _write_table(draft: Path, suffix: str, rows: OutputRows, model: Model, added: AddedColumns | None) -> None:
    names = added.names if added else []
    rows = added.add_to(rows, model) if added else rows
    write_draft(draft, suffix, rows, [*model.task.outputs, *names], always_text=names)
