"""Labels that are kept in a file of their own, such as a teacher's drafts, and laid over a catalog for training."""

from collections.abc import Iterable, Iterator

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.label_source import LABEL_SOURCE
from shelftalk.data.read import Source
from shelftalk.data.rows import Row, as_text, screened


class LabelFile:
    """A label belongs to its row's input, and not to its id. So a product that has changed since does not get it."""

    def __init__(self, task: Task, source: Source) -> None:
        self._task = task
        self.path = source.path
        self._cells_by_input: dict[tuple[str, ...], dict[str, str]] = {}
        for row, reason in screened(source, task.table):
            if row[task.label] and not reason:
                cells = {column: row[column] for column in (*task.labels, LABEL_SOURCE)}
                self._cells_by_input[self._input_of(row)] = cells
        if not self._cells_by_input:
            raise InputError(f"{source.path} has no usable row with a {task.label}")

    def lay_over(self, rows: Iterable[dict[str, str]]) -> Iterator[dict[str, str]]:
        """A row that has a label keeps it."""
        found = set()
        for row in rows:
            own_input = self._input_of(row)
            cells = self._cells_by_input.get(own_input)
            if cells:
                found.add(own_input)
            yield row | cells if cells and not as_text(row.get(self._task.label)) else row
        if not found:
            inputs = ", ".join(self._task.inputs)
            raise InputError(f"no label of {self.path} is for a row of the data. These cells must match: {inputs}")
        if left_out := len(self._cells_by_input) - len(found):
            tell(f"Left out {left_out:,} of the labels in {self.path.name}, as the data has no row with their input")

    def _input_of(self, row: Row) -> tuple[str, ...]:
        # In a CSV file, `label` puts an apostrophe before a cell that looks like a formula.
        return tuple(as_text(row.get(column)).removeprefix("'") for column in self._task.inputs)
