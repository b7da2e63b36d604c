"""Fits a served title to a number of words, or says that it does not fit."""

from collections.abc import Collection

from shelftalk.core.results import Title
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import reader_of


def fit_to_length(row: Row, title: Title, max_words: int, lexicon: Lexicon, keep: Collection[str] = ()) -> Title:
    """`title` is what a model serves for `row`. `keep` has words or phrases of it that must stay too."""
    if len(title.text.split()) <= max_words:
        return title
    reader = reader_of(lexicon)
    shorter = title.text.partition(" with ")[0]
    may_cut = title.status == "ok" and shorter != title.text and all(phrase in shorter for phrase in keep)
    if may_cut and not faults(shorter, reader.read(row), reader):
        title = title._replace(text=shorter, confidence=round(title.confidence / 2, 4))
    count = len(title.text.split())
    if count <= max_words:
        return title
    reasons = (f"has {count} words, and the limit is {max_words}", title.reason)
    return title._replace(status="too_long", reason="; ".join(filter(None, reasons)))
