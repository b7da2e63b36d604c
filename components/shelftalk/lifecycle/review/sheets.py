"""A round as one blind spreadsheet, and a rater's filled copy of it."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.core.question import Answer, Question
from shelftalk.data.columns import find_column, list_columns, pick
from shelftalk.data.formats.any_format import read_cells
from shelftalk.data.formats.cells import Cells
from shelftalk.data.label_source import LABEL_SOURCE, MODEL_LABELLED, marked_model
from shelftalk.data.settings import FileSettings
from shelftalk.data.write import write_rows
from shelftalk.lifecycle.review.copies import refuse_copy
from shelftalk.lifecycle.review.ratings import answers_by, rate, title_groups
from shelftalk.lifecycle.review.tables import Item, Round
from shelftalk.storage.s3 import Place

_COLUMNS = ("item", "source", "title", "score", "correction", "issues")
_LARGEST_FILE = 50 * 2**20
_FAULTS_SHOWN = 10

Sheet = list[tuple[int, dict[str, str]]]  # each row with its number


class Imported(NamedTuple):
    """What an import did, in numbers of scores."""

    added: int
    changed: int
    unchanged: int
    removed: int
    kept: int  # earlier ones that the sheet lacks


def export_sheet(round_: Round, path: Place) -> None:
    """An extension's titles come first: the others have their ratings already."""
    extension = [product for product in round_.products if product.reserve]
    first_part = [product for product in round_.products if not product.reserve]
    items = [item for group in title_groups(extension) + title_groups(first_part) for item in group]
    rows = [
        dict.fromkeys(_COLUMNS, "")
        | {"item": item.code, "source": " | ".join(item.product.source), "title": item.title}
        for item in items
    ]
    columns = [column for column in _COLUMNS if column != "issues" or round_.question.issues]
    write_rows(path, rows, columns, encoding="utf-8-sig")  # without a byte-order mark, Excel garbles accents
    round_.exported = True


def read_sheet(path: Place, settings: FileSettings) -> Sheet:
    if isinstance(path, Path) and path.is_file() and path.stat().st_size > _LARGEST_FILE:
        raise InputError(f"{path} is larger than {_LARGEST_FILE // 2**20} MB, so it is no review sheet")
    cells = read_cells(path, _COLUMNS, settings)
    _refuse_model_labels(cells, path)
    columns = {ours: theirs for ours in _COLUMNS if (theirs := find_column(cells, ours, path))}
    for column in ("item", "score"):
        if column not in columns:
            raise InputError(f"{path} has no column '{column}'. Columns found: {list_columns(cells)}")
    return [(number, pick(record, columns)) for number, record in cells.rows()]


def _refuse_model_labels(cells: Cells, path: Place) -> None:
    column = find_column(cells, LABEL_SOURCE, path)
    if column is None:
        return
    for number, record in cells.rows():
        if marked_model(pick(record, {LABEL_SOURCE: column})[LABEL_SOURCE]) is not None:
            raise InputError(
                f"row {number} of {path} is {MODEL_LABELLED}, and only people rate titles. "
                "To train on a model's labels, use `shelftalk train`"
            )


def import_sheet(
    round_: Round, sheet: Sheet, rater: str, *, replace: bool = False, not_a_copy: bool = False
) -> Imported:
    """Adds to the rater's answers. With `replace`, they become those of the sheet and no others."""
    before = answers_by(round_, rater)
    kept = {} if replace else before
    answers = _answers(round_, sheet, kept)
    if not answers:
        raise InputError("the sheet has no scores, so nothing was stored")
    after = kept | answers
    if after != before:
        refuse_copy(round_, rater, answers, after, not_a_copy=not_a_copy)
    removed = before.keys() - after.keys()
    for item in removed:
        item.ratings = [rating for rating in item.ratings if rating.rater != rater]
    new = {item: answer for item, answer in answers.items() if answer != before.get(item)}
    for item, answer in new.items():
        rate(item, rater, answer)
    return Imported(
        added=len(new.keys() - before.keys()),
        changed=len(new.keys() & before.keys()),
        unchanged=len(answers) - len(new),
        removed=len(removed),
        kept=len(after) - len(answers),
    )


def _answers(round_: Round, sheet: Sheet, earlier: dict[Item, Answer]) -> dict[Item, Answer]:
    question = round_.question
    items = {item.code: item for item in round_.items}
    answers: dict[Item, Answer] = {}
    faults = []
    for number, row in sheet:
        if not any(row.get(column) for column in ("score", "correction", "issues")):
            continue
        try:
            item = items.get(row["item"].lower())
            if item is None:
                raise InputError(f"item {row['item'][:40]!r} is not in round {round_.id}: is the sheet an older one?")
            answer = _answer(question, item, row)
            if item in earlier:
                answer = _fill_blanks(question, answer, row, earlier[item])
            if answers.setdefault(item, answer) != answer:
                raise InputError(f"an earlier row has another answer for item {item.code}")
        except InputError as error:
            faults.append(f"row {number}: {error}")
    if faults:
        lines = ["nothing was stored, because of", *faults[:_FAULTS_SHOWN]]
        if len(faults) > _FAULTS_SHOWN:
            lines.append(f"and {len(faults) - _FAULTS_SHOWN:,} more")
        raise InputError("\n  ".join(lines))
    return answers


def _answer(question: Question, item: Item, row: dict[str, str]) -> Answer:
    if _words(row.get("title", item.title)) != _words(item.title):
        raise InputError(
            f"item {item.code} is the title {item.title!r}. Sort whole rows, and put changes under 'correction'"
        )
    if not row["score"]:
        raise InputError("it has a correction or issues, but no score")
    return question.answer(item.title, row["score"], row.get("issues", ""), row.get("correction", ""))


def _fill_blanks(question: Question, answer: Answer, row: dict[str, str], earlier: Answer) -> Answer:
    """An exported sheet is blank, so a blank cell does not mean that an earlier entry should go."""
    if not row.get("correction"):
        answer = answer._replace(correction=earlier.correction)
    if not row.get("issues") and answer.score != question.choices[0].score:  # a good title has no issues
        answer = answer._replace(issues=earlier.issues)
    return answer


def _words(title: str) -> list[str]:
    """Export puts an apostrophe before a formula, and a spreadsheet may or may not save it."""
    return unicodedata.normalize("NFC", title).lstrip("'").split()
