"""May a person's title be served? The task's fact check, stricter about new words and kinder to abbreviations."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from shelftalk.core.task import Task, WritingTask
from shelftalk.data.rows import Row
from shelftalk.lifecycle.review.abbreviations import spelled_out
from shelftalk.lifecycle.review.tables import Item
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

_OPEN_TAG = re.compile(r"<(?=[a-zA-Z/!?])")


def clean_title(written: str) -> str:
    """Without markup or control characters. Cleaning can uncover more of them, as in "<<b>b>", so it is repeated."""
    title = _OPEN_TAG.sub("", one_line(written))
    return title if title == written else clean_title(title)


def correction_faults(task: Task, title: str, rows: Sequence[Row], lexicon: Lexicon) -> list[str]:
    """Why the clean `title` may not be pinned for the product of these rows. Empty if it may."""
    assert isinstance(task, WritingTask)
    faults = task.check_correction(title, rows, lexicon, spelled_out(title, rows, lexicon))
    return list(dict.fromkeys([*faults, *_new_symbols(title, rows)]))


def faults_to_tell(task: Task, item: Item, correction: str, lexicon: Lexicon) -> list[str]:
    """The faults that the review page shows to a rater who corrects `item`."""
    rows = item.product.rows
    faults = correction_faults(task, clean_title(correction), rows, lexicon)
    if not item.planted:
        return faults
    # Only a planted title has faults before it is corrected, so naming those would show that it is planted.
    planted = {fault.casefold() for fault in correction_faults(task, clean_title(item.title), rows, lexicon)}
    return [fault for fault in faults if fault.casefold() not in planted]


def as_reason(faults: Sequence[str]) -> str:
    return "; ".join(f"it {fault}" for fault in faults)


def _new_symbols(title: str, rows: Sequence[Row]) -> Iterator[str]:
    """The fact checks ignore symbols such as emoji, but a voice would say their names."""
    source = " ".join(one_line(text) for row in rows for text in row.values())
    for character in title:
        if unicodedata.category(character) == "So" and character not in source:
            yield f"invents the symbol '{character}'"
