"""A curated title as atoms of the listings, each with the way it is written, and back."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from shelftalk.data.listings.tokens import ATOM, atoms
from shelftalk.text.clean import fold, one_line

_IN_CASE: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "title": str.capitalize,
    "upper": str.upper,
    "mixed": str,
}
CASES = tuple(_IN_CASE)
RESTS = (None, " ", "-", "/")  # after a cut, the rest is dropped or follows one of these
LONGEST_CUT = 8
_MOST_GAPS = 24


class Styled(NamedTuple):
    atom: str  # empty at the title's end
    gap: str  # before it
    case: str = "lower"
    cut: int = 0  # "ixuk" is cut at 2 for "IX UK", and "fam" at 1 for "F"
    rest: str | None = None


def take_apart(title: str, source: Sequence[str], closed: Set[str] | None) -> list[Styled]:
    """An atom that neither `source` nor `closed` gives is left out. With no `closed`, all are kept."""
    *parts, ending = re.split(f"({ATOM.pattern})", one_line(title))
    wanted = deque(zip(parts[::2], parts[1::2], strict=True))
    styled: list[Styled] = []
    while wanted:
        (gap, written), (between, after) = wanted.popleft(), wanted[0] if wanted else ("", "")
        following = [second for first, second in pairwise(source) if styled and first == styled[-1].atom]
        find = _number if written.isdigit() else _letters
        found, takes_next = find(gap, written, between, fold(after), source, following)
        if not found and (closed is None or fold(written) in closed):
            found = [Styled(fold(written), gap, _case(written))]
        styled += found
        if takes_next:
            wanted.popleft()
        elif not found and wanted and " " not in between:
            wanted[0] = (gap, after)  # the word now begins with its next atom
    return [*styled, Styled("", ending)]


def _letters(
    gap: str, written: str, between: str, after: str, source: Sequence[str], following: Sequence[str]
) -> tuple[list[Styled], bool]:
    """How the listings give these letters, and whether that gives the next atom too."""
    atom, case = fold(written), _case(written)
    if atom not in following and len(atom) <= LONGEST_CUT:
        if after.isalpha() and between in RESTS and atom + after in source:
            return [Styled(atom + after, gap, case, len(atom), between)], True
        for longer in following if not gap else ():
            if longer.startswith(atom):
                return [Styled(longer, gap, case, len(atom))], False
    if atom in source:
        return [Styled(atom, gap, case)], False
    for first, second in pairwise(source):
        if first + second == atom:
            head, tail = written[: len(first)], written[len(first) :]
            return [Styled(first, gap, _case(head)), Styled(second, "", _case(tail))], False
    return [], False


def _number(
    gap: str, written: str, between: str, after: str, source: Sequence[str], following: Sequence[str]
) -> tuple[list[Styled], bool]:
    """Digits are never cut or added. Where the listings have others, as "2.1" for "2.10", theirs are taught."""
    for listed in following if written not in following else ():
        same_decimals = gap == "." and listed.rstrip("0") == written.rstrip("0")
        longer = listed.isdigit() and not gap and listed.startswith(written)
        if same_decimals or longer or (after.isdigit() and listed == written + after):
            return [Styled(listed, gap)], after.isdigit() and listed == written + after
    return [Styled(written, gap)] if written in source else [], False


def put_together(styled: Iterable[Styled], spellings: Mapping[str, str]) -> str:
    """`spellings` give accents, and the forms that no rule of case gives, such as "iPhone"."""
    text = ""
    for atom, gap, case, cut, rest in styled:
        written = spellings.get(atom, atom)
        case = "upper" if case == "mixed" and written.islower() else case
        parts = [written]
        if atom.isalpha() and 0 < cut < len(written):
            parts = [written[:cut]] if rest is None else [written[:cut], rest, written[cut:]]
        # Two numbers that touch would be another number.
        text += (" " if not gap and text[-1:].isdigit() and atom[:1].isdigit() else gap) + "".join(
            map(_IN_CASE[case], parts)
        )
    return " ".join(text.split())


def _case(written: str) -> str:
    forms = (written.lower(), written.upper(), written.capitalize())
    return ("lower", "upper", "title")[forms.index(written)] if written in forms else "mixed"


@dataclass(frozen=True)
class Style:
    """What a shop's curated titles teach, beside a network's weights."""

    closed: list[str]  # the words that curators add. None is a number or a brand.
    gaps: list[str]
    spellings: dict[str, str]

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, Sequence[str]]], fewest_uses: int) -> Self:
        """From curated titles, each with the atoms of its listings."""
        styled = [(each, source) for title, source in pairs for each in take_apart(title, source, None)]
        added = Counter(each.atom for each, source in styled if each.atom.isalpha() and each.atom not in source)
        # A title opens with its brand, and a brand is never guessed.
        brands = {opening for title, _ in pairs for opening in atoms(title)[:1]}
        gaps = Counter(each.gap for each, _ in styled if each.gap not in ("", " "))
        written = Counter(atom for title, _ in pairs for atom in ATOM.findall(one_line(title)))
        commonest = {fold(atom): atom for atom, _ in reversed(written.most_common())}
        return cls(
            closed=sorted(atom for atom, count in added.items() if count >= fewest_uses and atom not in brands),
            gaps=["", " ", *(gap for gap, _ in gaps.most_common(_MOST_GAPS))],
            spellings={
                name: atom for name, atom in commonest.items() if _case(atom) == "mixed" or name != atom.lower()
            },
        )
