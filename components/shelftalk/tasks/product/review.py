"""How people review product titles: the question, the check of a correction, and planted titles."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace

from shelftalk.data.rows import Row
from shelftalk.tasks.product.fact_check import check, unlisted
from shelftalk.tasks.quality.review import QUESTION as GOOD_OR_BAD
from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon

QUESTION = replace(GOOD_OR_BAD, source_heading="Sellers' listings", takes_corrections=True)


def check_correction(title: str, rows: Sequence[Row], lexicon: Lexicon, allowed: Collection[str]) -> list[str]:
    excused = set(map(unlisted, {*allowed, *_words_of_listings(rows)}))
    return [fault for fault in check(title, rows, lexicon) if fault.lower() not in excused]


def _words_of_listings(rows: Sequence[Row]) -> set[str]:
    """A person may also use a slot value, or the other number of a noun."""
    values = [str(value) for row in rows for value in json.loads(row.get("attributes") or "{}").values()]
    titled = {word for row in rows for word in loose_words(one_line(row["title"]))}
    words = titled | {word for value in values for word in loose_words(value)}
    return words | set(map(plural, words)) | {word.removesuffix("s") for word in words}


def as_pack(title: str, count: str) -> str:
    return f"{title} {count} Pack"
