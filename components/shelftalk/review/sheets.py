"""A round as one blind spreadsheet, and a rater's filled copy of it."""

import unicodedata
from pathlib import Path

from shelftalk.catalog.settings import FileSettings
from shelftalk.catalog.tables import find_column, list_columns, pick, read_table
from shelftalk.catalog.write import write_rows
from shelftalk.errors import InputError
from shelftalk.review.questions import QUESTIONS, Answer, Question
from shelftalk.review.ratings import rate, take_back
from shelftalk.review.tables import Item, Round
from shelftalk.storage.s3 import Place

_COLUMNS = ("item", "source", "title", "score", "correction", "issues")
_LARGEST_FILE = 50 * 2**20
_FAULTS_SHOWN = 10

Sheet = list[tuple[int, dict[str, str]]]


def export_sheet(round_: Round, path: Place) -> None:
    """An extension's titles come first: the others have their ratings already."""
    items = sorted(round_.items, key=lambda item: not item.product.reserve)
    rows = [
        dict.fromkeys(_COLUMNS, "")
        | {"item": item.code, "source": " | ".join(item.product.source), "title": item.title}
        for item in items
    ]
    columns = _COLUMNS if QUESTIONS[round_.task].issues else _COLUMNS[:-1]
    write_rows(path, rows, columns, encoding="utf-8-sig")  # without the mark, Excel garbles accents
    round_.exported = True


def read_sheet(path: Place, settings: FileSettings) -> Sheet:
    if isinstance(path, Path) and path.is_file() and path.stat().st_size > _LARGEST_FILE:
        raise InputError(f"{path} is larger than {_LARGEST_FILE // 2**20} MB, so it is no review sheet")
    cells = read_table(path, _COLUMNS, settings)
    columns = {ours: theirs for ours in _COLUMNS if (theirs := find_column(cells, ours, path))}
    for column in ("item", "score"):
        if column not in columns:
            raise InputError(f"{path} has no column '{column}'. Columns found: {list_columns(cells)}")
    return [(number, pick(record, columns)) for number, record in cells.rows()]


def import_sheet(round_: Round, sheet: Sheet, rater: str) -> tuple[int, int]:
    """Replaces the rater's scores. Returns how many were stored, and how many earlier ones they replace."""
    answers = _answers(round_, sheet)
    if not answers:
        raise InputError("the sheet has no scores, so nothing was stored")
    # A sheet that scores only the extension leaves the first part's scores alone, and the reverse.
    parts = {item.product.reserve for item in answers}
    replaced = [item for item in round_.items if item.product.reserve in parts and item.rating_by(rater)]
    for item in replaced:
        if item not in answers:
            take_back(item, rater)
    for item, answer in answers.items():
        rate(item, rater, answer)
    return len(answers), len(replaced)


def _answers(round_: Round, sheet: Sheet) -> dict[Item, Answer]:
    question, items = QUESTIONS[round_.task], {item.code: item for item in round_.items}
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
            if answers.setdefault(item, answer) != answer:
                raise InputError(f"an earlier row has another answer for item {item.code}")
        except InputError as error:
            faults.append(f"row {number}: {error}")
    if faults:
        more = [f"and {len(faults) - _FAULTS_SHOWN:,} more"] if len(faults) > _FAULTS_SHOWN else []
        raise InputError("\n  ".join(["nothing was stored, because of", *faults[:_FAULTS_SHOWN], *more]))
    return answers


def _answer(question: Question, item: Item, row: dict[str, str]) -> Answer:
    if _words(row.get("title", item.title)) != _words(item.title):
        raise InputError(
            f"item {item.code} is the title {item.title!r}. Sort whole rows, and put changes under 'correction'"
        )
    if not row["score"]:
        raise InputError("it has a correction or issues, but no score")
    return question.answer(item.title, row["score"], row.get("issues", ""), row.get("correction", ""))


def _words(title: str) -> list[str]:
    """Export puts an apostrophe before a formula, and a spreadsheet may or may not save it."""
    return unicodedata.normalize("NFC", title).lstrip("'").split()
