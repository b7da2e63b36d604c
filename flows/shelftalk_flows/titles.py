"""A model's output for a whole file, for `generate`, `check` and `refresh`. It starts no flow."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import tee
from typing import Any

from shelftalk.catalog.read import Source
from shelftalk.catalog.write import write_rows
from shelftalk.crew import Crew
from shelftalk.evaluation.shared_titles import SharedTitles
from shelftalk.memo import Memo
from shelftalk.model import Model, status_of
from shelftalk.storage.s3 import Place
from shelftalk.system import Row, Task
from shelftalk.voice.task import VOICE

UNSURE_BELOW = 0.5  # such a title is more likely to lose a fact than to keep them all


@dataclass
class Doubts:
    """The spoken titles that a person should read first."""

    unsure: int = 0
    sharing_a_title: int = 0

    def __str__(self) -> str:
        return (
            f"{self.unsure:,} unsure (confidence under {UNSURE_BELOW}); "
            f"{self.sharing_a_title:,} different products got the same title as another"
        )

    def counting(self, rows: Iterable[Row], outputs: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        shared = SharedTitles()
        for row, output in zip(rows, outputs, strict=True):
            if output["status"] != "rejected":
                self.unsure += output["confidence"] < UNSURE_BELOW
                shared.add(output[VOICE.label], tuple(row.get(column) for column in VOICE.inputs))
            yield output
        self.sharing_a_title = shared.products()


@dataclass
class Written:
    statuses: Counter[str] = field(default_factory=Counter)
    fallbacks: list[str] = field(default_factory=list)  # ids
    doubts: Doubts | None = None  # for spoken titles

    def __str__(self) -> str:
        counts = (f"{count:,} {status}" for status, count in self.statuses.most_common())
        text = ", ".join([f"{self.statuses.total():,} rows", *counts])
        return f"{text}; {self.doubts}" if self.doubts else text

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
    if model.task.name == VOICE.name:
        # The outputs lack the brand and size. `tee` holds only the rows that the model has read ahead.
        for_the_model, for_counting = tee(source)
        written.doubts = Doubts()
        outputs = written.doubts.counting(for_counting, model.stream(for_the_model, count, memo, crew))
    else:
        outputs = model.stream(source, count, memo, crew)
    write_rows(output, written.counting(model.task, outputs), model.task.outputs)
    return written
