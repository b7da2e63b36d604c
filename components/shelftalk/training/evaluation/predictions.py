"""Outputs that were written elsewhere, read from a file to be scored."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.results import Judgement, Title
from shelftalk.core.task import JudgingTask, Task
from shelftalk.data.read import Source
from shelftalk.data.rows import Row, screened
from shelftalk.data.settings import FileSettings
from shelftalk.training.evaluation.matching import FileRows, match


class FilePrediction(NamedTuple):
    result: Title | Judgement
    missing: bool = False  # the file has none for the item, so the result is a wrong one


class Predictions:
    """A file of them, joined to the rows of `data`."""

    def __init__(self, task: Task, path: str, data: Source, settings: FileSettings) -> None:
        self._task = task
        self._file = _read(task, path, settings)
        self._has_confidence = any(row["confidence"] for row in self._file.rows)
        data_rows = list(screened(data, task.table))
        data_file = FileRows(str(data.path), list(data.columns), [row for row, _ in data_rows])
        answers, joined_by = match(data_file, self._file, task.item_kind.key)
        tell(f"Joining the predictions to the data by {joined_by}")
        used = {answer["number"] for answer in answers if answer}
        if unused := len(self._file.rows) - len(used):
            tell(f"Ignoring {unused:,} predictions that match no row of the data")

        # A product has as many rows as listings, and so it may have several answers.
        self._answers: dict[str, list[Row]] = defaultdict(list)
        for key, answer in zip(_item_keys(task, data_rows), answers, strict=True):
            if key and answer and answer[task.label]:
                self._answers[key].append(answer)

    def for_items(self, items: Sequence[Row]) -> list[FilePrediction]:
        """`items` are gathered from a snapshot of the data."""
        predictions = [self._prediction(item) for item in items]
        missing = sum(prediction.missing for prediction in predictions)
        if missing == len(items):
            raise InputError(f"{self._file.name} has no {self._task.label} for any labelled row of the data")
        if missing:
            tell(f"{missing:,} of {len(items):,} rows have no prediction: they are scored as wrong")
        return predictions

    def _prediction(self, item: Row) -> FilePrediction:
        answer = self._answer(item)
        if answer is None:
            return FilePrediction(self._wrong_result(item), missing=True)
        if isinstance(self._task, JudgingTask):
            issues = tuple(answer["issues"].split())
            return FilePrediction(Judgement(self._called_good(answer), self._confidence(answer), issues))
        return FilePrediction(Title(answer[self._task.label], self._confidence(answer)))

    def _wrong_result(self, item: Row) -> Title | Judgement:
        if isinstance(self._task, JudgingTask):
            good = item[self._task.label] == "0"  # the opposite of its label
            # A judge's confidence is that the title is good.
            return Judgement(good, float(good) if self._has_confidence else math.nan)
        return Title("", 0.0 if self._has_confidence else math.nan)

    def _answer(self, item: Row) -> Row | None:
        label = self._task.label
        answers = self._answers[item[self._task.item_kind.key]]
        if len({answer[label] for answer in answers}) > 1:
            raise self._fault(answers[-1], f"its product_id is repeated, with another {label}: keep one")
        return answers[0] if answers else None

    def _called_good(self, answer: Row) -> bool:
        label = self._task.label
        if answer[label] not in ("0", "1"):
            raise self._fault(answer, f"{label} must be 1 or 0, not {answer[label][:40]!r}")
        return bool(int(answer[label]))

    def _confidence(self, answer: Row) -> float:
        """NaN if there is none, which no metric counts."""
        written = answer["confidence"]
        if not written:
            return math.nan
        try:
            confidence = float(written.replace(",", "."))
        except ValueError:
            confidence = math.nan
        if not 0 <= confidence <= 1:
            raise self._fault(answer, f"confidence must be a number from 0 to 1, not {written[:40]!r}")
        return confidence

    def _fault(self, answer: Row, what: str) -> InputError:
        return InputError(f"{self._file.name}, prediction {answer['number']}: {what}")


def _read(task: Task, path: str, settings: FileSettings) -> FileRows:
    # Not strict: the settings name the data's columns, and this file may have ours.
    source = Source(path, settings, required=(), table=task.table, strict=False)
    if task.label not in source.columns:
        raise InputError(f"{path} has no column '{task.label}': give that name to the column of predictions")
    tell(f"Predictions, {source.mapping()}")
    columns = list(source.columns)
    source.columns["confidence"] = "confidence"  # empty in a file that has no such column
    screened_rows = screened(source, task.table, (*task.table.columns, "confidence"))
    rows = [{**row, "number": number} for number, (row, _) in enumerate(screened_rows, start=1)]
    return FileRows(path, columns, rows)


def _item_keys(task: Task, data_rows: Sequence[tuple[Row, str]]) -> Iterator[str]:
    """For each row, the id of the item that it is scored as. It is empty for an unusable row."""
    column = task.item_kind.key
    uses: Counter[str] = Counter()
    for row, unusable in data_rows:
        key = "" if unusable else row[column]
        uses[key] += 1
        # Rows that are alike and have no id get the same digest, and a snapshot numbers them from the second on.
        is_numbered = key and column == "id" and uses[key] > 1
        yield f"{key}-{uses[key]}" if is_numbered else key
