"""A curated title as atoms of the listings, each with the way it is written, and back."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from shelftalk.data.listings.tokens import ATOM, atoms
from shelftalk.nn.pointer.example import SPECIAL_WORDS
from shelftalk.text.clean import fold, one_line

_IN_CASE: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "title": str.capitalize,
    "upper": str.upper,
    "mixed": str,  # as it is spelled
}
_RESTS = (None, " ", "-", "/")  # after a cut, the rest is dropped or follows one of these
_LONGEST_CUT = 8
_USUAL_GAPS = ("", " ")
_MOST_OTHER_GAPS = 24


class Styled(NamedTuple):
    atom: str  # empty at the title's end
    gap: str  # before it
    case: str = "lower"
    cut: int = 0  # "ixuk" is cut at 2 for "IX UK", and "fam" at 1 for "F"
    rest: str | None = None


class StyleClasses(NamedTuple):
    """The values that the network picks from, for each field of `Styled` after the atom."""

    gaps: Sequence[str]
    cases: Sequence[str] = tuple(_IN_CASE)
    cuts: Sequence[int] = range(_LONGEST_CUT + 1)
    rests: Sequence[str | None] = _RESTS


class _Written(NamedTuple):
    """An atom as a curated title has it."""

    gap: str  # before it
    text: str


class _Match(NamedTuple):
    """The atoms of the listings that give an atom of the title."""

    styled: list[Styled]
    takes_next: bool = False  # they give the title's next atom too


def take_apart(title: str, source: Sequence[str], closed: Set[str] | None) -> list[Styled]:
    """An atom that neither `source` nor `closed` gives is left out. With no `closed`, all are kept."""
    *gaps_and_atoms, ending = re.split(f"({ATOM.pattern})", one_line(title))
    waiting = deque(map(_Written, gaps_and_atoms[::2], gaps_and_atoms[1::2]))
    styled: list[Styled] = []
    while waiting:
        this = waiting.popleft()
        after = waiting[0] if waiting else _Written("", "")
        # What the listings have right after the atom that was taken last.
        expected = [second for first, second in pairwise(source) if styled and first == styled[-1].atom]
        find = _match_digits if this.text.isdigit() else _match_letters
        if match := find(this, after, source, expected):
            styled += match.styled
            if match.takes_next:
                waiting.popleft()
        elif closed is None or fold(this.text) in closed:
            styled.append(Styled(fold(this.text), this.gap, _case(this.text)))
        elif waiting and " " not in after.gap:
            waiting[0] = after._replace(gap=this.gap)  # the word begins with its next atom instead
    return [*styled, Styled("", ending)]


def _match_letters(this: _Written, after: _Written, source: Sequence[str], expected: Sequence[str]) -> _Match | None:
    atom = fold(this.text)
    case = _case(this.text)
    if atom not in expected and len(atom) <= _LONGEST_CUT:
        next_atom = fold(after.text)
        if next_atom.isalpha() and after.gap in _RESTS and atom + next_atom in source:  # "IX UK" from "ixuk"
            return _Match([Styled(atom + next_atom, this.gap, case, len(atom), after.gap)], takes_next=True)
        for longer in expected:
            if not this.gap and longer.startswith(atom):  # "Q7F" from "q7fam"
                return _Match([Styled(longer, this.gap, case, len(atom))])
    if atom in source:
        return _Match([Styled(atom, this.gap, case)])
    for first, second in pairwise(source):
        if first + second == atom:  # "PowerShot" from "power shot"
            head = Styled(first, this.gap, _case(this.text[: len(first)]))
            tail = Styled(second, "", _case(this.text[len(first) :]))
            return _Match([head, tail])
    return None


def _match_digits(this: _Written, after: _Written, source: Sequence[str], expected: Sequence[str]) -> _Match | None:
    """Digits are never cut or added. Where the listings have others, as "2.1" for "2.10", theirs are taught."""
    digits = this.text
    next_atom = fold(after.text)
    if digits not in expected:
        for listed in expected:
            same_decimals = this.gap == "." and listed.rstrip("0") == digits.rstrip("0")
            is_longer = not this.gap and listed.isdigit() and listed.startswith(digits)
            is_joined = next_atom.isdigit() and listed == digits + next_atom
            if same_decimals or is_longer or is_joined:
                return _Match([Styled(listed, this.gap)], takes_next=is_joined)
    return _Match([Styled(digits, this.gap)]) if digits in source else None


def put_together(styled: Iterable[Styled], spellings: Mapping[str, str]) -> str:
    """`spellings` give accents, and the forms that no rule of case gives, such as "iPhone"."""
    text = ""
    for each in styled:
        would_join_numbers = not each.gap and text[-1:].isdigit() and each.atom[:1].isdigit()
        text += " " if would_join_numbers else each.gap
        text += _spelled(each, spellings.get(each.atom, each.atom))
    return " ".join(text.split())


def _spelled(styled: Styled, spelling: str) -> str:
    has_no_mixed_form = styled.case == "mixed" and spelling.islower()
    in_case = _IN_CASE["upper" if has_no_mixed_form else styled.case]
    if not (styled.atom.isalpha() and 0 < styled.cut < len(spelling)):
        return in_case(spelling)
    head = in_case(spelling[: styled.cut])
    if styled.rest is None:
        return head
    return head + styled.rest + in_case(spelling[styled.cut :])


def _case(written: str) -> str:
    for case in ("lower", "upper", "title"):  # so a single capital counts as upper
        if written == _IN_CASE[case](written):
            return case
    return "mixed"


def commonest_spellings(titles: Iterable[str]) -> dict[str, str]:
    """For each folded atom, how the titles mostly write it."""
    counts = Counter(atom for title in titles for atom in ATOM.findall(title))
    return {fold(atom): atom for atom, _ in reversed(counts.most_common())}  # the commonest comes last, and stays


@dataclass(frozen=True)
class Style:
    """What a shop's curated titles teach, beside a network's weights."""

    closed: list[str]  # the words that curators add. None is a number or a brand.
    gaps: list[str]
    spellings: dict[str, str]

    @property
    def closed_list(self) -> list[str]:
        """As the network has it."""
        return [*SPECIAL_WORDS, *self.closed]

    @property
    def classes(self) -> StyleClasses:
        return StyleClasses(self.gaps)

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, Sequence[str]]], fewest_uses: int) -> Self:
        """From curated titles, each with the atoms of its listings."""
        styled = [(each, source) for title, source in pairs for each in take_apart(title, source, None)]
        added = Counter(each.atom for each, source in styled if each.atom.isalpha() and each.atom not in source)
        # A title opens with its brand, and a brand is never guessed.
        brands = {opening for title, _ in pairs for opening in atoms(title)[:1]}
        other_gaps = Counter(each.gap for each, _ in styled if each.gap not in _USUAL_GAPS)
        spellings = commonest_spellings(one_line(title) for title, _ in pairs)
        return cls(
            closed=sorted(atom for atom, count in added.items() if count >= fewest_uses and atom not in brands),
            gaps=[*_USUAL_GAPS, *(gap for gap, _ in other_gaps.most_common(_MOST_OTHER_GAPS))],
            spellings={atom: written for atom, written in spellings.items() if _is_irregular(atom, written)},
        )


def _is_irregular(atom: str, written: str) -> bool:
    """Whether no rule of case gives this spelling, as for "iPhone" and "Nestlé"."""
    return _case(written) == "mixed" or atom != written.lower()
