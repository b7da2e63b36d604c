"""Negations and diet words: the small words whose loss sells a shopper the opposite product."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from shelftalk.text.clean import token_words
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.normalize import Kind, Token

_NEGATING_AFFIX = re.compile("^non|free$|less$")
_NEGATORS = ("no", "non", "not", "without", "zero")


class Mention(NamedTuple):
    fact: str  # a diet word, or the thing that is negated
    span: range  # its tokens


def _words(tokens: Sequence[Token]) -> tuple[list[str], list[int]]:
    """Hyphenated tokens as separate words, and the token that each came from."""
    pairs = [
        (word, at)
        for at, token in enumerate(tokens)
        for word in ([""] if token.kind == Kind.BREAK else token_words(token.text))
    ]
    return [word for word, _ in pairs], [at for _, at in pairs]


def find_diet_words(tokens: Sequence[Token], lexicon: Lexicon) -> list[Mention]:
    (words, places), facts, openers = _words(tokens), lexicon.diet_forms, lexicon.diet_openers
    return [
        Mention(facts[form], range(places[at], places[end - 1] + 1))
        for at in range(len(words))
        if words[at] in openers
        for end in range(at + 1, min(at + 3, len(words)) + 1)
        if (form := " ".join(words[at:end])) in facts
    ]


def find_negations(tokens: Sequence[Token], lexicon: Lexicon) -> list[Mention]:
    """What the title says that the product lacks: "sugar" for "no added sugar" and "sugar-free"."""
    words, places = _words(tokens)
    words += ["", ""]
    found: list[tuple[str, int, int]] = []
    for at, word in enumerate(words):
        if word in _NEGATORS:
            target = at + 1 + (words[at + 1] == "added")
            found.append((words[target], at, target))
        elif word == "free" and at and words[at + 1] not in ("range", "shipping"):
            found.append((words[at - 1], at - 1, at))
        elif _NEGATING_AFFIX.search(word) and (stem := _NEGATING_AFFIX.sub("", word)) in lexicon.avoided_forms:
            found.append((stem, at, at))  # "nonfat", "sugarless"
    return [
        Mention(lexicon.avoided_forms.get(thing, thing), range(places[first], places[last] + 1))
        for thing, first, last in found
        if thing
    ]
