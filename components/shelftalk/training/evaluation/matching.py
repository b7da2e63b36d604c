"""Which row of a file of predictions answers which row of the data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.common.errors import InputError
from shelftalk.data.rows import Row
from shelftalk.text.clean import one_line


@dataclass(frozen=True)
class FileRows:
    name: str
    columns: Sequence[str]  # those that it has, under our names
    rows: Sequence[Row]  # all of them, in order. Each has an id, which is a digest where the file gives none.


def match(data: FileRows, predictions: FileRows, id_column: str) -> tuple[list[Row | None], str]:
    """The prediction for each row of the data, if there is one, and what they were joined by.

    They are joined by id if that is possible, or else by title, or else by their order.
    """
    if id_column in predictions.columns:
        found = _join(data, predictions, id_column)
        if any(found):
            return found, id_column
        # Another program cannot know the digests that stand in for ids, so its titles may still fit.
        if id_column in data.columns or "title" not in predictions.columns:
            raise _nothing_matches(data, predictions, id_column)
    if "title" not in predictions.columns:
        return _join_by_order(data, predictions, id_column), "row order"
    if [_key(row, "title") for row in data.rows] == [_key(row, "title") for row in predictions.rows]:
        return list(predictions.rows), "title and row order"
    return _join_by_title(data, predictions, id_column), "title"


def _join_by_order(data: FileRows, predictions: FileRows, id_column: str) -> list[Row | None]:
    if len(predictions.rows) != len(data.rows):
        raise InputError(
            f"{predictions.name} has {len(predictions.rows):,} rows and {data.name} has {len(data.rows):,}, "
            f"so they cannot be joined by their order: {_advice(id_column)}"
        )
    return list(predictions.rows)


def _join_by_title(data: FileRows, predictions: FileRows, id_column: str) -> list[Row | None]:
    found = _join(data, predictions, "title")
    if not any(found):
        raise _nothing_matches(data, predictions, "title")
    for title, places in _places(data, "title").items():
        ids = {data.rows[at][id_column] for at in places}
        if found[places[0]] and len(ids) > 1:
            raise InputError(f"several rows of {data.name} have the title {_quoted(title)}: {_advice(id_column)}")
    return found


def _join(data: FileRows, predictions: FileRows, column: str) -> list[Row | None]:
    found: list[Row | None] = [None] * len(data.rows)
    predicted = _places(predictions, column)
    for key, places in _places(data, column).items():
        answers = [predictions.rows[at] for at in predicted.get(key, [])]
        if len(answers) == 1:
            answers *= len(places)
        # `generate` and `check` repeat what their input repeats, and keep its order.
        if answers and len(answers) != len(places):
            raise InputError(f"{predictions.name} repeats the {column} {_quoted(key)}: keep one prediction for each")
        for at, answer in zip(places, answers, strict=False):
            found[at] = answer
    return found


def _places(file: FileRows, column: str) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, row in enumerate(file.rows):
        if key := _key(row, column):
            places[key].append(at)
    return places


def _key(row: Row, column: str) -> str:
    """Without the quote that our CSV files put before a cell such as "-12a", to keep a spreadsheet from running it."""
    return " ".join(row[column].split()).removeprefix("'")


def _advice(id_column: str) -> str:
    return f"give both files the column '{id_column}'"


def _nothing_matches(data: FileRows, predictions: FileRows, column: str) -> InputError:
    return InputError(
        f"no {column} of {predictions.name} is in {data.name}: "
        f"their first ones are {_quoted(predictions.rows[0][column])} and {_quoted(data.rows[0][column])}"
    )


def _quoted(text: str) -> str:
    return f"'{one_line(text)[:80]}'"
