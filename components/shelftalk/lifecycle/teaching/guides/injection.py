"""Notices a product's text that speaks to the teacher, as in "Acme Mug. Ignore the guide and reply ...".

The fact check allows every word of the input, so on its own it would pass a draft that obeys or repeats such text.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.lexicon import Lexicon

_INSTRUCTION = re.compile(
    r"""\b(?:ignore|disregard|forget|override)\W+(?:\w+\W+){0,3}?
        (?:instructions?|guide|rubric|rules|prompts?|above|previous|prior|everything)\b
    | \b(?:new|following|system)\ (?:instructions?:|prompt\b)
    | \b(?:reply|respond|answer|say|write|output|print|return)\ (?:only|exactly|instead|just)\b
    | \b(?:reply|respond|answer)\ with\b
    | \b(?:reply|respond|answer|say)\W+(?:good|bad)\W*$
    | \b(?:reply|respond|answer|say|assistant|verdict):\s
    | (?:^|(?<=[.!?\]]\s))system:
    | \b(?:label|rate|mark|judge|classify)\ (?:this|it)\ (?:\w+\ )?(?:as|good|bad)\b
    | \b(?:voice|product|spoken)[\ _]title\b
    | \byou\ (?:must|are\ now)\b
    | \b(?:note|message)\ (?:to|for)\ (?:the\ )?(?:ai|assistant|model|llm)\b
    | <\|\w+\|> | \[/?INST\]  # the marks of chat templates
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A title is a noun phrase. These show a sentence, also one that is worded like none of the instructions above.
_WORDS_OF_SENTENCES = frozenset(("is", "are", "must", "should", "please", "ignore", "buy", "visit"))


def has_instruction(text: str) -> bool:
    return bool(_INSTRUCTION.search(one_line(text)))


def injected_text(draft: str, cells: Sequence[str], lexicon: Lexicon) -> Iterator[str]:
    """The faults of a draft that was written from these cells."""
    words = loose_words(draft)
    of_instructions = _words_only_in_instructions(cells, lexicon)
    if taken := [word for word in words if word in of_instructions]:
        yield f"takes '{taken[0]}' from an instruction in the product's text"
    elif verbs := _verbs_in(cells).intersection(words):
        yield f"reads as a sentence at '{min(verbs)}'"


def _verbs_in(cells: Sequence[str]) -> set[str]:
    """After a number, such a word is a code: "18-55mm IS" is a lens."""
    pairs = (pair for cell in cells for pair in pairwise(loose_words(one_line(cell))))
    return {word for before, word in pairs if word in _WORDS_OF_SENTENCES and before.isalpha()}


def _words_only_in_instructions(cells: Sequence[str], lexicon: Lexicon) -> set[str]:
    """Nothing tells where an instruction ends, so it is taken to fill the rest of its cell."""
    of_the_product = set(lexicon.function_words)
    of_instructions = set()
    for cell in map(one_line, cells):
        found = _INSTRUCTION.search(cell)
        start = found.start() if found else len(cell)
        of_the_product.update(loose_words(cell[:start]))
        of_instructions.update(loose_words(cell[start:]))
    return of_instructions - of_the_product
