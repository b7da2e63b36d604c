"""The columns that a user may ask for beside a task's own: SSML, and columns of the input."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.kept import KeptColumns
from shelftalk.data.read import Source
from shelftalk.tasks.voice.ssml.markup import SSML, as_ssml
from shelftalk.tasks.voice.ssml.pronunciations import Pronunciations

OutputRows = Iterable[dict[str, Any]]


class AddedColumns:
    """It checks the names in `keep` at once, so create it before long work."""

    def __init__(self, task: Task, source: Source, keep: Sequence[str], ssml: Pronunciations | None = None) -> None:
        """With `ssml`, the output gets that column."""
        self._pronunciations = ssml
        self._own_names = [SSML] if ssml else []
        self._kept = KeptColumns(source, keep, [*task.outputs, *self._own_names])

    @property
    def names(self) -> list[str]:
        return [*self._own_names, *self._kept.names]

    def add_to(self, rows: OutputRows, model: Model) -> OutputRows:
        """`rows` are all the model's output rows, in order."""
        if self._pronunciations:
            rows = _with_ssml(rows, model, self._pronunciations)
        if self._kept.names:
            is_by_product = model.task.item_kind.key == "product_id"
            kept = self._kept.of_each_product() if is_by_product else self._kept.of_each_row()
            rows = (row | cells for row, cells in zip(rows, kept, strict=True))
        return rows


def _with_ssml(rows: OutputRows, model: Model, pronunciations: Pronunciations) -> Iterator[dict[str, Any]]:
    for row in rows:
        yield row | {SSML: as_ssml(row[model.task.label], pronunciations, model.lexicon)}
