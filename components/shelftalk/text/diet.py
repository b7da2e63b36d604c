"""Negations and diet words: the small words whose loss sells a shopper the opposite product."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from shelftalk.text.clean import token_words
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.spans import Kind, Token

_NEGATING_AFFIX = re.compile("^non|free$|less$")
_NEGATORS = ("no", "non", "not", "without", "zero")
_ANY_NEGATION = re.compile("|".join([*_NEGATORS, "free", "less"]))


class Mention(NamedTuple):
    fact: str  # a diet word, or the thing that is negated
    span: range  # its tokens


class Words(NamedTuple):
    """Hyphenated tokens as separate words, and a break as an empty one."""

    words: list[str]
    places: list[int]  # of the token that each came from

    @classmethod
    def of(cls, tokens: Sequence[Token]) -> "Words":
        split = [token_words(text) if kind != Kind.BREAK else ("",) for text, kind in tokens]
        return cls([word for each in split for word in each], [at for at, each in enumerate(split) for _ in each])


def find_diet_words(split: Words, lexicon: Lexicon) -> list[Mention]:
    (words, places), facts, openers = split, lexicon.diet_forms, lexicon.diet_openers
    return [
        Mention(facts[form], range(places[at], places[end - 1] + 1))
        for at in range(len(words))
        if words[at] in openers
        for end in range(at + 1, min(at + 3, len(words)) + 1)
        if (form := " ".join(words[at:end])) in facts
    ]


def find_negations(split: Words, lexicon: Lexicon) -> list[Mention]:
    """What the title says that the product lacks: "sugar" for "no added sugar" and "sugar-free"."""
    if not _ANY_NEGATION.search(" ".join(split.words)):
        return []
    words, places = [*split.words, "", ""], split.places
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
