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


class Phrasing(Settings):
    """How curators use the words of the closed list."""

    closed: frozenset[str]
    units: frozenset[str]  # those that mostly touch the number before them
    neighbors: frozenset[tuple[str, str]]

    @classmethod
    def learn(cls, titles: Sequence[str], closed: Iterable[str]) -> Self:
        known = frozenset(word for word in closed if len(word) > 1)  # a single letter is part of a model number
        found = [(text, atom) for text in map(fold, titles) for atom in ATOM.finditer(text) if atom[0] in known]
        uses = Counter(atom[0] for _, atom in found)
        touching = Counter(atom[0] for text, atom in found if text[: atom.start()][-1:].isdigit())
        pairs = Counter(pair for title in titles for pair in _pairs(atoms(title), known))
        return cls(
            closed=known,
            units=frozenset(word for word in uses if touching[word] > 0.8 * uses[word]),
            neighbors=frozenset(pair for pair, count in pairs.items() if count >= _HABIT),
        )

    @cached_property
    def set_phrases(self) -> frozenset[tuple[str, str]]:
        """The pairs whose second word curators put after no other."""
        before = Counter(second for _, second in self.neighbors)
        return frozenset(pair for pair in self.neighbors if before[pair[1]] == 1 and self.closed.issuperset(pair))

    def mend(self, styled: Sequence[Styled], listings: Listings) -> list[Styled]:
        kept: list[Styled] = []
        for each in styled:
            before = kept[-1].atom if kept else ""
            if each.atom not in self.units:
                kept.append(each)
            elif " " not in each.gap:  # the fact check sees it as part of the word before
                kept.append(each._replace(gap="") if before.isdigit() and each.gap == "." else each)
            elif listings.count(f"{before} {each.atom}"):
                kept.append(each)
        if len(kept) == len(styled):
            return kept
        while stranded := self._stranded(kept, listings):
            shorter = [[*kept[:at], *kept[at + 1 :]] for at in stranded]
            kept = min(shorter, key=lambda rest: len(self._stranded(rest, listings)))
        return kept

    def _stranded(self, styled: Sequence[Styled], listings: Listings) -> list[int]:
        """The places of added words that have a neighbor which curators do not give them."""
        words = [each.atom for each in styled if each.atom]
        seen = [pair in self.neighbors for pair in _pairs(words, self.closed)]
        return [
            at
            for at, word in enumerate(words)
            if word in self.closed and not listings.count(word) and not (seen[at] and seen[at + 1])
        ]


def _pairs(words: Sequence[str], closed: frozenset[str]) -> list[tuple[str, str]]:
    """With both ends of the title. Outside the closed list, all numbers are alike, and so are all words."""
    kinds = (word if word in closed else "<number>" if word.isdigit() else "<word>" for word in words)
    return list(pairwise(["<start>", *kinds, "<end>"]))
