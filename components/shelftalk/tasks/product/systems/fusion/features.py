"""What the network is told about each atom of a summary. Stored models depend on these values and on their order."""

import math
from collections import defaultdict
from enum import IntEnum
from itertools import accumulate, pairwise
from operator import add
from typing import NamedTuple

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import ATOM
from shelftalk.text.clean import fold


class Position(IntEnum):
    """Of an atom in its title."""

    OPENS_THE_TITLE = 0
    AFTER_A_NEW_WORD = 1
    AFTER_A_SKIPPED_WORD = 2  # one that the summary has already
    INSIDE_A_WORD = 3


class AtomFeatures(NamedTuple):
    """Each is a class, counted from 0."""

    atom_agreement: int  # an `agreement_level`
    word_agreement: int  # that of its whole word
    pair_agreement: int  # that of the atom before it and itself together
    shape: int  # see `shape_of`
    position: int  # a `Position`
    gaps: int  # see `gaps_between_atoms`
    title_rank: int  # its title is the first, the second or a later one
    listing_count: int  # the product has one, two, three or more
    belonging: int  # in thirds, how many of the words that most listings share its title has

    def ids(self) -> tuple[int, ...]:
        """All features share one table of embeddings, so each one's ids follow those of the one before."""
        return tuple(map(add, self, _FIRST_IDS))


CLASS_COUNTS = AtomFeatures(
    atom_agreement=5,
    word_agreement=5,
    pair_agreement=5,
    shape=8,
    position=len(Position),
    gaps=8,
    title_rank=3,
    listing_count=4,
    belonging=4,
)
_FIRST_IDS = tuple(accumulate(CLASS_COUNTS[:-1], initial=0))

_NO_AGREEMENT = 0
_FULL_AGREEMENT = 4
_LENGTHS = 4  # one, two, three or more characters
_GAP_BITS = {"": 1, " ": 2}
_SIGN_BIT = 4  # for any other gap


def agreement_level(count: int, listings: Listings) -> int:
    """For something that `count` listings have: no two, up to a third, up to two thirds, more, or all."""
    if count == len(listings):
        return _FULL_AGREEMENT
    if count < 2:
        return _NO_AGREEMENT
    return math.ceil(3 * count / len(listings))


def shape_of(atom: str) -> int:
    """Its length, and whether it is letters or digits."""
    length = min(len(atom), _LENGTHS) - 1
    return _LENGTHS + length if atom.isdigit() else length


def gaps_between_atoms(titles: list[str]) -> defaultdict[tuple[str, str], int]:
    """What sellers put between two atoms, as bits: one for nothing, one for a space, and one for a sign."""
    gaps: defaultdict[tuple[str, str], int] = defaultdict(int)
    for title in map(fold, titles):
        for first, second in pairwise(ATOM.finditer(title)):
            gap = title[first.end() : second.start()]
            gaps[first[0], second[0]] |= _GAP_BITS.get(gap, _SIGN_BIT)
    return gaps
