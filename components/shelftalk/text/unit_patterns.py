"""Regular expressions for the units of a lexicon, in every way that they are written."""

import re

from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon

LETTER = r"[^\W\d_]"
WORD_END = r"(?![^\W_])"
_UNIT_END = rf"(?:{WORD_END}|(?=x[ ]?\d))"  # "4inx6in"


class UnitPatterns:
    """The patterns hold no bare space, so they also work under re.VERBOSE. They expect re.IGNORECASE."""

    def __init__(self, lexicon: Lexicon) -> None:
        units = lexicon.units
        written = {form: name for name, unit in units.items() for form in (name, plural(name), *unit.written) if form}
        self._written = {_key(form): name for form, name in written.items()}
        self._attached = {form: name for name, unit in units.items() for form in unit.attached if form}

        def pattern(*kinds: str) -> str:
            forms = [(form, _written_pattern(form)) for form, name in written.items() if units[name].kind in kinds]
            forms += [(f, _attached_pattern(f)) for f, name in self._attached.items() if units[name].kind in kinds]
            return f"(?:{'|'.join(found for _, found in sorted(forms, key=lambda pair: -len(pair[0])))})"

        self.any = pattern("size", "count", "pack", "measure")
        self.size = pattern("size")
        self.count = pattern("count")

    def name(self, written: str) -> str:
        return self._attached.get(written) or self._written.get(_key(written), written.lower())


def _written_pattern(form: str) -> str:
    pattern = "[ .-]{0,2}".join(map(re.escape, form.split()))
    if form == "in":
        pattern += r"(?![ ](?:\d|one\b))(?<!of[ ]\d[ ]in)"  # "2 in 1", "set of 2 in black"
    if len(form) == 1 or form == "in":
        pattern += rf"(?!['&-]{LETTER})" if form.isalpha() else ""  # "2 V-Neck", "10 L'Or"
    return pattern + (_UNIT_END if form[-1].isalnum() else "")


def _attached_pattern(form: str) -> str:
    end = "(?!s)" if form == "'" else _UNIT_END if form.isalpha() else ""
    return rf"(?<=\d)(?-i:{re.escape(form)}){end}"


def _key(written: str) -> str:
    return written.lower().replace(" ", "").replace(".", "").replace("-", "")
