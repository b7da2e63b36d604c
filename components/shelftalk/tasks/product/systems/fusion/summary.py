"""Any number of listings as one short text: each word once, with how far the listings agree on it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from shelftalk.data.listings.product import Listings, runs
from shelftalk.data.listings.tokens import atoms, key
from shelftalk.tasks.product.systems.fusion.features import (
    CLASS_COUNTS,
    AtomFeatures,
    Position,
    agreement_level,
    gaps_between_atoms,
    shape_of,
)
from shelftalk.tasks.product.systems.fusion.styles import commonest_spellings
from shelftalk.text.clean import one_line

_TITLES_READ = 30
# A word's importance is the share of listings that have it, corrected by these.
_BELONGING_WEIGHT = 0.5
_COST_PER_PLACE = 0.02
_COST_PER_RANK = 0.01


class Atom(NamedTuple):
    """A run of letters, or of digits."""

    text: str
    word: int  # the place of its word
    features: tuple[int, ...]


class Summary(NamedTuple):
    listings: Listings
    atoms: list[Atom]
    importance: list[float]  # for each word; the least important are dropped first
    spellings: dict[str, str]  # for each atom, as the listings mostly write it


class _NewWord(NamedTuple):
    """A word where the titles have it for the first time."""

    text: str
    atoms: list[str]
    atom_before: str  # in its title; empty for the first word
    position: Position
    place: int  # in its title
    title_rank: int
    belonging: float  # how much its title has of the words that most listings share, from 0 to 1


def summary_of(listings: Listings) -> Summary:
    """The title that agrees most comes first and whole. Each later one adds only its new words."""
    titles = [one_line(title) for title in listings.by_agreement[:_TITLES_READ]]
    gaps = gaps_between_atoms(titles)
    words = list(_new_words(titles, listings))
    found = []
    for number, word in enumerate(words):
        before = word.atom_before
        for at, atom in enumerate(word.atoms):
            pair_count = listings.count(f"{before} {atom}") if before else 0
            features = AtomFeatures(
                atom_agreement=agreement_level(listings.count(atom), listings),
                word_agreement=agreement_level(listings.count(word.text), listings),
                pair_agreement=agreement_level(pair_count, listings),
                shape=shape_of(atom),
                position=Position.INSIDE_A_WORD if at else word.position,
                gaps=gaps[before, atom],
                title_rank=min(word.title_rank, CLASS_COUNTS.title_rank - 1),
                listing_count=min(len(listings), CLASS_COUNTS.listing_count) - 1,
                belonging=math.ceil(3 * word.belonging),
            )
            found.append(Atom(atom, number, features.ids()))
            before = atom
    importance = [_importance(word, listings) for word in words]
    return Summary(listings, found, importance, commonest_spellings(titles))


def _new_words(titles: list[str], listings: Listings) -> Iterator[_NewWord]:
    shared = {key(word) for word in listings.shared_words}
    seen: set[tuple[str, ...]] = set()
    for rank, title in enumerate(titles):
        belonging = len(shared & runs(title)) / len(shared) if shared else 1
        atom_before = ""
        position = Position.OPENS_THE_TITLE
        for place, word in enumerate(filter(key, title.split())):
            parts = atoms(word)
            if tuple(parts) in seen:
                position = Position.AFTER_A_SKIPPED_WORD
            else:
                seen.add(tuple(parts))
                yield _NewWord(word, parts, atom_before, position, place, rank, belonging)
                position = Position.AFTER_A_NEW_WORD
            atom_before = parts[-1]


def _importance(word: _NewWord, listings: Listings) -> float:
    share = listings.count(word.text) / len(listings)
    return share + _BELONGING_WEIGHT * word.belonging - _COST_PER_PLACE * word.place - _COST_PER_RANK * word.title_rank
