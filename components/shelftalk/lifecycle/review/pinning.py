"""A title that an engineer pins by hand: finding its product in a file, and checking it."""

from collections.abc import Iterable, Mapping
from typing import Any

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.data.rows import MAX_CHARACTERS, Rows, screened, source_digest
from shelftalk.lifecycle.review.correction_check import clean_title
from shelftalk.text.clean import loose_words


def title_to_pin(task: Task, written: str) -> str:
    limit = MAX_CHARACTERS[task.label]
    # Cleaning can lengthen a title, and is not worth its time on one that is too long already.
    title = written if len(written) > limit else clean_title(written)
    if len(title) > limit:
        raise InputError(f"the title has {len(title):,} characters, and the limit is {limit:,}")
    if not loose_words(title):
        raise InputError("the title is empty, or has only markup and signs")
    return title


def find_product(task: Task, items: Iterable[Mapping[str, Any]], key: str, file: str) -> Rows:
    """The rows that a model would write the product's title from."""
    column = task.item_kind.key
    found = []
    reasons = []
    for row, reason in screened(items, task.table, task.inputs):
        if key and (row[column] or row["id"]) == key:
            found.append(row)
            reasons.append(reason)
    if not found:
        raise InputError(f"{file} has no product with the {column} {key!r}")
    sources = {source_digest([row], task.inputs) for row in found}
    if len(sources) > 1 and not task.item_kind.has_listings:
        raise InputError(f"{len(sources):,} different products of {file} have the id {key!r}: give each its own")
    usable = [row for row, reason in zip(found, reasons, strict=True) if not reason]
    if not usable:
        raise InputError(f"the product {key!r} of {file} is rejected, so it can have no title: {reasons[0]}")
    return usable
