"""The units of a lexicon, in every way that they are written."""

import re
from typing import NamedTuple

from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon

LETTER = r"[^\W\d_]"
WORD_END = r"(?![^\W_])"
# A unit may touch the next amount: "4inx6in", "8oz4ct".
_UNIT_END = rf"(?:{WORD_END}|(?=x ?[\d.])|(?=\d+ ?(?:ct|pk)\b))"


class WrittenUnit(NamedTuple):
    text: str
    end: int
    names: tuple[str, ...]  # the units that it may stand for, the likeliest first
    likely: bool  # False if it is more often no unit at all, as the "K" of "4K"
    may_be_a_word: bool  # or a letter of a code


class Units:
    def __init__(self, lexicon: Lexicon) -> None:
        self._written: dict[str, str] = {}
        self._attached: dict[str, str] = {}
        self._possible: dict[str, list[str]] = {}
        self._also_words = frozenset(lexicon.unit_lookalikes)
        forms: set[str] = set()
        for name, unit in lexicon.units.items():
            for form in filter(None, (name, plural(name), *unit.written)):
                self._written[_key(form)] = name
                forms.add(form.lower())
            for form in filter(None, unit.attached):
                self._attached[form] = name
                forms.add(form.lower())
            for form in filter(None, unit.possible):
                self._possible.setdefault(_key(form), []).append(name)
                forms.add(form.lower())
        longest_first = sorted(forms, key=lambda form: (-len(form), form))
        self._pattern = re.compile(rf"([ -]?)({'|'.join(map(_pattern, longest_first))})(?:\.(?!\.))?", re.IGNORECASE)

    def after_number(self, text: str, at: int) -> WrittenUnit | None:
        """The unit that follows the number which ends at `at`."""
        match = self._pattern.match(text, at)
        if not match:
            return None
        gap, form = match.groups()
        key = _key(form)
        attached = self._attached.get(form) if not gap or form.islower() else None
        likeliest = attached or self._written.get(key)
        names = [likeliest] if likeliest else []
        names += [name for name in self._possible.get(key, []) if name != likeliest]
        if not names:
            return None
        may_be_a_word = not likeliest or key in self._also_words or (len(key) == 1 and key.isalpha())
        ends_a_code = gap == "-" and len(key) == 1 and key.isalpha()  # "71-G"
        return WrittenUnit(form, match.end(), tuple(names), bool(likeliest) and not ends_a_code, may_be_a_word)


def _pattern(form: str) -> str:
    pattern = "[ .-]{0,2}".join(map(re.escape, form.split()))
    if form == "in":
        pattern += r"(?<!of \d in)"  # "set of 2 in black"
    if form.isalpha() and (len(form) == 1 or form == "in"):
        pattern += rf"(?!['&-]{LETTER})"  # "2 V-Neck", "10 L'Or"
    if form == "w":
        pattern += r"(?<! w(?=/))"  # "PS 4 w/ Controller"
    if form == "'":
        pattern += r"(?!s\b)"
    return pattern + (_UNIT_END if form[-1].isalnum() else "")


def _key(written: str) -> str:
    return written.lower().replace(" ", "").replace(".", "").replace("-", "")
