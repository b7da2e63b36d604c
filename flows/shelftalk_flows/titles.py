"""A model's output for a whole file, for `generate`, `check` and `refresh`. It starts no flow."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from shelftalk.catalog.read import Source
from shelftalk.catalog.write import write_rows
from shelftalk.crew import Crew
from shelftalk.memo import Memo
from shelftalk.model import Model, status_of
from shelftalk.storage.s3 import Place
from shelftalk.system import Row, Task


@dataclass
class Written:
    statuses: Counter[str] = field(default_factory=Counter)
    fallbacks: list[str] = field(default_factory=list)  # ids

    def __str__(self) -> str:
        counts = (f"{count:,} {status}" for status, count in self.statuses.most_common())
        return ", ".join([f"{self.statuses.total():,} rows", *counts])

    @property
    def usable(self) -> int:
        return self.statuses.total() - self.statuses["rejected"]

    @property
    def fallback_share(self) -> float:
        return len(self.fallbacks) / max(self.usable, 1)

    def counting(self, task: Task, outputs: Iterable[Row]) -> Iterator[Row]:
        for output in outputs:
            self.statuses[status := status_of(output)] += 1
            if status == "fallback":
                self.fallbacks.append(output[task.outputs[0]])
            yield output


def write_titles(
    model: Model, source: Source, count: int, output: Place, memo: Memo | None = None, crew: Crew | None = None
) -> Written:
    written = Written()
    write_rows(output, written.counting(model.task, model.stream(source, count, memo, crew)), model.task.outputs)
    return written
