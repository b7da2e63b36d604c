"""Negations and diet words: the small words whose loss sells a shopper the opposite product."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from shelftalk.text.clean import token_words
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.remembered import lazy, remembered
from shelftalk.text.spans import Kind, Token

_NEGATING_AFFIX = re.compile("^non|free$|less$")
_NEGATORS = ("no", "non", "not", "without", "zero")
_LONGEST_DIET_FORM = 3  # words


class Mention(NamedTuple):
    fact: str  # a diet word, or the thing that is negated
    span: range  # its tokens


class SplitWords:
    """Hyphenated tokens as separate words, and a break as an empty one."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self.words = list(chain.from_iterable(map(_split, tokens)))

    @lazy
    def places(self) -> list[int]:
        """For each word, that of the token which it came from."""
        return [at for at, token in enumerate(self._tokens) for _ in _split(token)]

    def span(self, first: int, last: int) -> range:
        """The places of the tokens that the words from `first` to `last` came from."""
        return range(self.places[first], self.places[last] + 1)


@remembered
def _split(token: Token) -> tuple[str, ...]:
    return ("",) if token.kind == Kind.BREAK else token_words(token.text)


def find_diet_words(split: SplitWords, lexicon: Lexicon) -> list[Mention]:
    words = split.words
    openers = lexicon.diet_openers
    if openers.isdisjoint(words):
        return []
    found = []
    for first, word in enumerate(words):
        if word not in openers:
            continue
        for last in range(first, min(first + _LONGEST_DIET_FORM, len(words))):
            form = " ".join(words[first : last + 1])
            if form in lexicon.diet_forms:
                found.append(Mention(lexicon.diet_forms[form], split.span(first, last)))
    return found


@remembered
def _may_negate(word: str) -> bool:
    return word in _NEGATORS or bool(_NEGATING_AFFIX.search(word))


def find_negations(split: SplitWords, lexicon: Lexicon) -> list[Mention]:
    """What the title says that the product lacks: "sugar" for "no added sugar" and "sugar-free"."""
    if not any(map(_may_negate, split.words)):
        return []
    words = [*split.words, "", ""]  # so that looking ahead never runs off the end
    found: list[tuple[str, int, int]] = []  # the thing, and the first and last word of its negation
    for at, word in enumerate(words):
        if word in _NEGATORS:
            target = at + 2 if words[at + 1] == "added" else at + 1
            found.append((words[target], at, target))
        elif word == "free" and at and words[at + 1] not in ("range", "shipping"):
            found.append((words[at - 1], at - 1, at))
        elif _NEGATING_AFFIX.search(word):  # "nonfat", "sugarless"
            stem = _NEGATING_AFFIX.sub("", word)
            if stem in lexicon.avoided_forms:
                found.append((stem, at, at))
    names = lexicon.avoided_forms
    return [Mention(names.get(thing, thing), split.span(first, last)) for thing, first, last in found if thing]
