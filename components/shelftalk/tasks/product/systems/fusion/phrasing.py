"""What is left of a phrase whose number no listing has is taken out: "Socket MHz bus" says nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

from shelftalk.common.settings import Settings
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import ATOM, atoms
from shelftalk.tasks.product.systems.fusion.styles import Styled
from shelftalk.text.clean import fold

_HABIT = 5  # uses of a pair of words. Curators make slips too.
_MOSTLY = 0.8  # of a word's uses


class Phrasing(Settings):
    """How curators use the words of the closed list."""

    closed: frozenset[str]
    units: frozenset[str]  # those that mostly touch the number before them
    neighbors: frozenset[tuple[str, str]]  # the pairs of words that curators write often

    @classmethod
    def learn(cls, titles: Sequence[str], closed: Iterable[str]) -> Self:
        known = frozenset(word for word in closed if len(word) > 1)  # a single letter is part of a model number
        uses: Counter[str] = Counter()
        touching: Counter[str] = Counter()
        for title in map(fold, titles):
            for atom in ATOM.finditer(title):
                uses[atom[0]] += 1
                if title[: atom.start()][-1:].isdigit():
                    touching[atom[0]] += 1
        pairs = Counter(pair for title in titles for pair in _pairs(atoms(title), known))
        return cls(
            closed=known,
            units=frozenset(word for word in known if touching[word] > _MOSTLY * uses[word]),
            neighbors=frozenset(pair for pair, count in pairs.items() if count >= _HABIT),
        )

    @cached_property
    def set_phrases(self) -> frozenset[tuple[str, str]]:
        """The pairs whose second word curators put after no other."""
        words_before = Counter(second for _, second in self.neighbors)
        of_closed_words = [pair for pair in self.neighbors if self.closed.issuperset(pair)]
        return frozenset((first, second) for first, second in of_closed_words if words_before[second] == 1)

    def mend(self, styled: Sequence[Styled], listings: Listings) -> list[Styled]:
        """Takes out the units that have no number, and then the added words that are left stranded."""
        kept = self._without_lone_units(styled, listings)
        if len(kept) == len(styled):
            return kept
        while stranded := self._stranded(kept, listings):
            shorter = [[*kept[:at], *kept[at + 1 :]] for at in stranded]
            kept = min(shorter, key=lambda rest: len(self._stranded(rest, listings)))
        return kept

    def _without_lone_units(self, styled: Sequence[Styled], listings: Listings) -> list[Styled]:
        kept: list[Styled] = []
        for each in styled:
            before = kept[-1].atom if kept else ""
            if each.atom not in self.units:
                kept.append(each)
            elif each.gap == "." and before.isdigit():  # "2.GHz" has lost its decimals
                kept.append(each._replace(gap=""))
            # With no space before it, the fact check sees it as part of the word before.
            elif " " not in each.gap or listings.count(f"{before} {each.atom}"):
                kept.append(each)
        return kept

    def _stranded(self, styled: Sequence[Styled], listings: Listings) -> list[int]:
        """The places of added words that have a neighbor which curators do not give them."""
        words = [each.atom for each in styled if each.atom]
        is_usual = [pair in self.neighbors for pair in _pairs(words, self.closed)]
        added = [at for at, word in enumerate(words) if word in self.closed and not listings.count(word)]
        return [at for at in added if not (is_usual[at] and is_usual[at + 1])]


def _pairs(words: Sequence[str], closed: frozenset[str]) -> list[tuple[str, str]]:
    """The neighbors in a title, with both its ends."""
    return list(pairwise(["<start>", *(_kind(word, closed) for word in words), "<end>"]))


def _kind(word: str, closed: frozenset[str]) -> str:
    """Outside the closed list, all numbers are alike, and so are all words."""
    if word in closed:
        return word
    return "<number>" if word.isdigit() else "<word>"
