"""Fits a served title to a number of words, or says that it does not fit."""

import math
import re
from collections.abc import Collection

from shelftalk.core.results import PINNED_REASON, Title
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.tasks.voice.length.cutting import Cut, cut
from shelftalk.tasks.voice.length.outline import outline_of
from shelftalk.tasks.voice.length.ranking import Rank
from shelftalk.text.language import foreign_language
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import reader_of

_TOO_LONG = "has {} words, and the limit is {}"
_SAYS_TOO_LONG = re.compile("^" + _TOO_LONG.format(r"\d+", r"\d+") + "(?:; )?")
# The chance that a product's label lacks such a phrase too. tests/benchmarks/length.py shows how well it predicts.
_CHANCE_OF_NO_LOSS = {
    Rank.REPEAT: 1.0,
    Rank.SALES_TALK: 0.6,
    Rank.DESCRIPTION: 0.4,
    Rank.OTHER: 0.4,
    Rank.TAIL: 0.2,
    Rank.RARE_WORD: 0.2,
}
_CHANCE_FOR_OTHER_RANKS = 0.05


def fit_to_length(row: Row, title: Title, max_words: int, lexicon: Lexicon, keep: Collection[str] = ()) -> Title:
    """`title` is what a model serves for `row`, or an earlier result. `keep` has phrases of it that must stay too."""
    if title.status == "too_long":
        title = _with_earlier_status(title)
    if len(title.text.split()) > max_words and _may_be_cut(row, title):
        shorter = _checked_cut(row, title.text, max_words, lexicon, keep)
        chance = math.prod(_CHANCE_OF_NO_LOSS.get(rank, _CHANCE_FOR_OTHER_RANKS) for rank in shorter.lost)
        title = title._replace(text=shorter.text, confidence=round(title.confidence * chance, 4))
    count = len(title.text.split())
    if count <= max_words:
        return title
    reasons = (_TOO_LONG.format(count, max_words), title.reason)
    return title._replace(status="too_long", reason="; ".join(filter(None, reasons)))


def _with_earlier_status(title: Title) -> Title:
    """The rest of its reason tells what it was before it was found too long."""
    reason = _SAYS_TOO_LONG.sub("", title.reason)
    if reason == PINNED_REASON:
        return title._replace(status="pinned", reason=reason)
    return title._replace(status="fallback" if reason else "ok", reason=reason)


def _may_be_cut(row: Row, title: Title) -> bool:
    """A person's own words are not cut. Nor are those of another language, whose phrases we cannot tell."""
    if title.status == "fallback":
        return not foreign_language(row["title"], row.get("brand", ""))
    return title.status == "ok"


def _checked_cut(row: Row, text: str, max_words: int, lexicon: Lexicon, keep: Collection[str]) -> Cut:
    """The boldest cut in which the fact check finds no fault that the whole title did not have."""
    reader = reader_of(lexicon)
    given = reader.read(row)
    for cautious in (False, True):
        shorter = cut(outline_of(text, given, keep, cautious), max_words)
        found = faults(shorter.text, given, reader)
        if not found or set(found) <= set(faults(text, given, reader)):
            return shorter
    return Cut(text, [])
