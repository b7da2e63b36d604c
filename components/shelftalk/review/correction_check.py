"""May a person's title be served? The task's fact check, stricter about new words and kinder to abbreviations."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence

from shelftalk.product.fact_check import unlisted
from shelftalk.review.abbreviations import spelled_out
from shelftalk.review.questions import QUESTIONS
from shelftalk.review.tables import Item
from shelftalk.system import Row, Task
from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon

_OPEN_TAG = re.compile(r"<(?=[a-zA-Z/!?])")


def clean_title(written: str) -> str:
    """Without markup or control characters. Cleaning can uncover more of them, as in "<<b>b>", so it is repeated."""
    title = _OPEN_TAG.sub("", one_line(written))
    return title if title == written else clean_title(title)


def correction_faults(task: Task, title: str, rows: Sequence[Row], lexicon: Lexicon) -> list[str]:
    """Why the clean `title` may not be pinned for the product of these rows. Empty if it may."""
    assert task.fact_check
    invented = [] if QUESTIONS[task.name].of_listings else _unsupported_plus(title, rows)
    faults = [*task.fact_check(title, rows, lexicon), *map(_invents, invented), *_new_symbols(title, rows)]
    spelled = spelled_out(title, rows, lexicon)
    excused = {*map(_invents, spelled), *map(unlisted, spelled)}
    if QUESTIONS[task.name].of_listings:
        excused |= set(map(unlisted, _words_of_listings(rows)))
    return [fault for fault in dict.fromkeys(faults) if fault.lower() not in excused]


def faults_to_tell(task: Task, item: Item, correction: str, lexicon: Lexicon) -> list[str]:
    """What a rater hears about their correction of `item`."""
    rows = item.product.rows
    faults = correction_faults(task, clean_title(correction), rows, lexicon)
    if not item.planted:
        return faults
    # A model's title has passed the check, so naming a fault that was there already would give the planted one away.
    planted = {fault.casefold() for fault in correction_faults(task, clean_title(item.title), rows, lexicon)}
    return [fault for fault in faults if fault.casefold() not in planted]


def as_reason(faults: Sequence[str]) -> str:
    return "; ".join(f"it {fault}" for fault in faults)


def _invents(word: str) -> str:
    """In the words of the voice fact check."""
    return f"invents the word '{word}'"


def _words_of_listings(rows: Sequence[Row]) -> set[str]:
    """A person may also use a slot value, or the other number of a noun."""
    values = [str(value) for row in rows for value in json.loads(row.get("attributes") or "{}").values()]
    titled = {word for row in rows for word in loose_words(one_line(row["title"]))}
    words = titled | {word for value in values for word in loose_words(value)}
    return words | set(map(plural, words)) | {word.removesuffix("s") for word in words}


def _unsupported_plus(title: str, rows: Sequence[Row]) -> Iterator[str]:
    """The voice fact check takes it for a mere link, but it can name another product: "iPhone 8 Plus"."""
    source = _all_text(rows).lower()
    if "plus" in loose_words(title) and "plus" not in source and "+" not in source:
        yield "plus"


def _new_symbols(title: str, rows: Sequence[Row]) -> Iterator[str]:
    """The fact checks read past pictures, and a voice would name them."""
    source = _all_text(rows)
    for character in title:
        if unicodedata.category(character) == "So" and character not in source:
            yield f"invents the symbol '{character}'"


def _all_text(rows: Sequence[Row]) -> str:
    return " ".join(one_line(text) for row in rows for text in row.values())
