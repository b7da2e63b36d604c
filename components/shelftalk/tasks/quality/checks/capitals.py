"""Tells capitals for emphasis from those of acronyms, model numbers and trademarks."""

import re
from collections.abc import Iterator
from itertools import takewhile

from shelftalk.data.listings.tokens import has_digit, tokens
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.policy import Policy
from shelftalk.text.word_frequencies import frequencies

# Zipf values: 4 is ten times in a million words. Acronyms and coined names are rarer.
_KNOWN = 3.0
_PLAIN = 4.2
_EVERYDAY = 5.0
_SHORTEST_WORD = 3  # letters. Most that are this short are acronyms, unless they are everyday words.
_LONGEST_ACRONYM = 4
_LONGEST_BRAND = 2  # words
_MOST_OF_A_TITLE = 0.75


def shouts(title: str, policy: Policy, lexicon: Lexicon) -> bool:
    words = [word for word in _words(title) if not _is_acronym(word.lower(), policy, lexicon)]
    capitals = [word.lower() for word in words if word.isupper()]
    if len(capitals) >= max(2, _MOST_OF_A_TITLE * len(words)):
        return any(_is_plain(word) or _is_known(word) for word in capitals)
    return any(_is_plain(word.lower()) for word in _after_the_brand(words, lexicon) if word.isupper())


def _words(title: str) -> Iterator[str]:
    """The words that have a case. A model number is left out with all its parts, as in "CORE-500"."""
    for token in tokens(title):
        if has_digit(token):
            continue
        for word in re.split("[-/]", token):
            if len(word) >= _SHORTEST_WORD and word.lower() != word.upper():
                yield word


def _after_the_brand(words: list[str], lexicon: Lexicon) -> list[str]:
    """Capitals that open a title are taken for a trademark, unless they are a seller's "NEW" or "WOW"."""

    def may_be_the_brand(word: str) -> bool:
        return word.isupper() and word.lower() not in (*lexicon.openers, *lexicon.terms.doubtful)

    brand = list(takewhile(may_be_the_brand, words[:_LONGEST_BRAND]))
    return words[len(brand) :]


def _is_acronym(word: str, policy: Policy, lexicon: Lexicon) -> bool:
    return word in policy.acronym_forms or word in lexicon.terms.spelled


def _is_plain(word: str) -> bool:
    return word in frequencies("en", _PLAIN if len(word) > _SHORTEST_WORD else _EVERYDAY)


def _is_known(word: str) -> bool:
    return len(word) > _LONGEST_ACRONYM and word in frequencies("en", _KNOWN)
