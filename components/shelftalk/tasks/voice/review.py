"""How people review spoken titles: the question, the check of a correction, and planted titles."""

from collections.abc import Collection, Sequence

from shelftalk.core.question import Choice, Question
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.serve import check
from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.grammar import article
from shelftalk.text.lexicon import Lexicon

QUESTION = Question(
    prompt="How well does this name the product, as in “I added … to your cart”?",
    choices=(
        Choice(5, "5", "Right", "The same product, with its brand, amount and unit, said as a person would say it."),
        Choice(4, "4", "Nearly", "Every fact is right, but the wording or word order is a little awkward."),
        Choice(3, "3", "Flawed", "The grammar is poor, or a detail that tells the product apart is missing."),
        Choice(2, "2", "Misleading", "The brand, the amount or the unit is wrong or missing."),
        Choice(1, "1", "Wrong", "It names another product, or cannot be understood."),
    ),
    source_heading="In the catalog",
    lowest_pass=4,
)


def check_correction(title: str, rows: Sequence[Row], lexicon: Lexicon, allowed: Collection[str]) -> list[str]:
    faults = check(title, rows, lexicon)
    if _adds_plus(title, rows):
        faults.append(_invents("plus"))
    excused = set(map(_invents, allowed))
    return [fault for fault in faults if fault.lower() not in excused]


def _invents(word: str) -> str:
    """In the words of the fact check."""
    return f"invents the word '{word}'"


def _adds_plus(title: str, rows: Sequence[Row]) -> bool:
    """The fact check takes it for a mere link, but it can name another product: "iPhone 8 Plus"."""
    source = " ".join(one_line(text) for row in rows for text in row.values()).lower()
    return "plus" in loose_words(title) and "plus" not in source and "+" not in source


def as_pack(title: str, count: str) -> str:
    return f"{article(count)} {count} pack of {title.removeprefix('a ').removeprefix('an ')}"
