"""The words of a correction that spell out what the source cuts short: "ointment" for "Oint"."""

import re
from collections.abc import Sequence

from shelftalk.data.rows import Row
from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.word_frequencies import frequencies

_FEWEST_LETTERS = 3
_KNOWN_WORD = 2.0  # the least Zipf value of a word that may be spelled out
_WHOLE_WORD = 3.0  # from here on a word means itself: "pea" is not short for "peanut"
_VOWEL = re.compile("[aeiouy]")


def is_english(word: str) -> bool:
    return word.isalpha() and word in frequencies("en", _KNOWN_WORD)


def spelled_out(title: str, rows: Sequence[Row], lexicon: Lexicon) -> set[str]:
    """The new words of `title` that spell out a word which it dropped from `rows`. Each abbreviation allows one."""
    said = loose_words(title)
    written = {word for row in rows for word in loose_words(one_line(row["title"]))}
    dropped = written - set(said) - _brand_words(rows)
    # A wrong guess at a diet word can harm somebody: "veg" is not always "vegan".
    never_guessed = lexicon.diet_forms | lexicon.avoided_forms
    new = [word for word in said if word not in written and word not in never_guessed]
    if not new:  # as in most corrections, which then need no list of English words
        return set()
    found = set()
    for short in filter(_may_be_cut_short, dropped):
        if full := next((word for word in new if _spells_out(word, short)), None):
            found.add(full)
    return found


def _brand_words(rows: Sequence[Row]) -> set[str]:
    """A brand is seldom an English word, and is not short for one. With no brand column, it usually comes first."""
    found = set()
    for row in rows:
        found.update(loose_words(row.get("brand", "")) or loose_words(one_line(row["title"]))[:1])
    return found


def _may_be_cut_short(word: str) -> bool:
    is_whole = frequencies("en", _KNOWN_WORD).get(word, 0) >= _WHOLE_WORD
    return word.isalpha() and len(word) >= _FEWEST_LETTERS and not is_whole


def _spells_out(word: str, short: str) -> bool:
    if not is_english(word) or word in (f"{short}less", f"{short}free"):  # those would say the opposite
        return False
    if _VOWEL.search(short):
        return word.startswith(short)
    # "chkn" has some of the letters of "chicken", in their order.
    letters = iter(word)
    return word[0] == short[0] and all(letter in letters for letter in short)
