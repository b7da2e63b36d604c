"""The units of a lexicon, in every way that they are written."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, Protocol

from shelftalk.common.settings import Settings
from shelftalk.text.grammar import plural
from shelftalk.text.patterns import LETTER, WORD_END

# A unit may touch the next amount: "4inx6in", "8oz4ct".
_UNIT_END = rf"(?:{WORD_END}|(?=x ?[\d.])|(?=\d+ ?(?:ct|pk)\b))"


class Unit(Settings):
    """An entry under `units` in words.yaml."""

    kind: Literal["size", "count", "pack", "measure"] = "measure"
    written: list[str] = []  # in any letter case: "oz"
    attached: list[str] = []  # in this very case, and a capital must touch its number: "12Z"
    possible: list[str] = []  # letters that are only now and then this unit


class UnitLists(Protocol):
    """The part of a lexicon that is about units."""

    units: dict[str, Unit]
    unit_lookalikes: list[str]


class WrittenUnit(NamedTuple):
    text: str
    end: int
    names: tuple[str, ...]  # the units that it may stand for, the likeliest first
    likely: bool  # False if it is more often no unit at all, as the "K" of "4K"
    may_be_a_word: bool  # or a letter of a code


class Units:
    """Reads the unit that follows a number."""

    def __init__(self, lexicon: UnitLists) -> None:
        self._written: dict[str, str] = {}
        self._attached: dict[str, str] = {}
        self._possible: dict[str, list[str]] = {}
        self._also_words = frozenset(lexicon.unit_lookalikes)
        forms: set[str] = set()
        for name, unit in lexicon.units.items():
            for form in filter(None, (name, plural(name), *unit.written)):
                self._written[_bare_form(form)] = name
                forms.add(form.lower())
            for form in filter(None, unit.attached):
                self._attached[form] = name
                forms.add(form.lower())
            for form in filter(None, unit.possible):
                self._possible.setdefault(_bare_form(form), []).append(name)
                forms.add(form.lower())
        # The gap after the number, the unit, and the dot of an abbreviation: " oz."
        self._pattern = re.compile(rf"([ -]?)({_any_of(forms)})(?:\.(?!\.))?", re.IGNORECASE)

    def after_number(self, text: str, at: int) -> WrittenUnit | None:
        """The unit that follows the number which ends at `at`."""
        match = self._pattern.match(text, at)
        if not match:
            return None
        gap, form = match.groups()
        bare = _bare_form(form)
        attached = self._attached.get(form) if not gap or form.islower() else None
        likeliest = attached or self._written.get(bare)
        names = [likeliest] if likeliest else []
        names += [name for name in self._possible.get(bare, []) if name != likeliest]
        if not names:
            return None
        is_one_letter = len(bare) == 1 and bare.isalpha()
        may_be_a_word = not likeliest or bare in self._also_words or is_one_letter
        ends_a_code = gap == "-" and is_one_letter  # "71-G"
        likely = bool(likeliest) and not ends_a_code
        return WrittenUnit(form, match.end(), tuple(names), likely, may_be_a_word)


def _any_of(forms: Iterable[str]) -> str:
    """A pattern in which the longest form wins. Forms are grouped by their first letter, so that few are tried."""
    groups = defaultdict(list)
    for form in sorted(forms, key=lambda form: (-len(form), form)):
        groups[form.strip()[:1]].append(_pattern(form))
    return "|".join(f"(?={re.escape(first)})(?:{'|'.join(patterns)})" for first, patterns in groups.items())


def _pattern(form: str) -> str:
    pattern = "[ .-]{0,2}".join(map(re.escape, form.split()))
    if form == "in":
        pattern += r"(?<!of \d in)"  # "set of 2 in black"
    if form.isalpha() and (len(form) == 1 or form == "in"):
        pattern += rf"(?!['&-]{LETTER})"  # "2 V-Neck", "10 L'Or"
    if form == "w":
        pattern += r"(?<! w(?=/))"  # "PS 4 w/ Controller"
    if form == "'":
        pattern += r"(?!s\b)"  # "80's"
    return pattern + (_UNIT_END if form[-1].isalnum() else "")


def _bare_form(written: str) -> str:
    """The same for "Fl. Oz" and "floz"."""
    return written.lower().replace(" ", "").replace(".", "").replace("-", "")
