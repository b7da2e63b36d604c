"""Any number of listings as one short text: each word once, with how far the listings agree on it."""

import math
from collections import Counter, defaultdict
from itertools import accumulate, pairwise
from typing import NamedTuple

from shelftalk.data.listings.product import Listings, runs
from shelftalk.data.listings.tokens import ATOM, atoms, key
from shelftalk.text.clean import fold, one_line

_TITLES_READ = 30
_FIRST_IDS = (0, *accumulate((5, 5, 5, 8, 4, 8, 3, 4)))  # of each feature, after the values of those before it


class Atom(NamedTuple):
    text: str
    word: int  # the place of its word
    features: tuple[int, ...]


class Summary(NamedTuple):
    listings: Listings
    atoms: list[Atom]
    importance: list[float]  # for each word; the least important are dropped first
    spellings: dict[str, str]  # for each atom, as the listings mostly write it


def summary_of(listings: Listings) -> Summary:
    """The title that agrees most comes first and whole. Each later one adds only its new words."""
    titles = [one_line(title) for title in listings.by_agreement[:_TITLES_READ]]
    gaps = _gaps(titles)
    shared = {key(word) for word in listings.shared_words}
    size = min(len(listings), 4) - 1
    found: list[Atom] = []
    importance: list[float] = []
    seen: set[str] = set()
    for rank, title in enumerate(titles):
        belonging = len(shared & runs(title)) / len(shared) if shared else 1
        before, skipped = "", False
        for place, word in enumerate(word for word in title.split() if key(word)):
            parts = atoms(word)
            if (name := " ".join(parts)) in seen:
                before, skipped = parts[-1], True
                continue
            seen.add(name)
            share = listings.count(word) / len(listings)
            for inner, atom in enumerate(parts):
                features = (
                    _level(listings.count(atom), listings),
                    _level(listings.count(word), listings),
                    _level(listings.count(f"{before} {atom}") if before else 0, listings),
                    min(len(atom), 4) - 1 + 4 * atom.isdigit(),
                    3 if inner else 0 if not place else 2 if skipped else 1,
                    sum(gaps[before, atom]),
                    min(rank, 2),
                    size,
                    math.ceil(3 * belonging),
                )
                found.append(Atom(atom, len(importance), tuple(map(sum, zip(features, _FIRST_IDS, strict=True)))))
                before = atom
            importance.append(share + 0.5 * belonging - 0.02 * place - 0.01 * rank)
            skipped = False
    return Summary(listings, found, importance, _spellings(titles))


def _level(count: int, listings: Listings) -> int:
    """Of agreement, from 0 to 4."""
    return 4 if count == len(listings) else 0 if count < 2 else math.ceil(3 * count / len(listings))


def _gaps(titles: list[str]) -> dict[tuple[str, str], set[int]]:
    """What sellers put between two atoms: nothing (1), a space (2) or a sign (4)."""
    gaps = defaultdict(set)
    for title in map(fold, titles):
        for first, second in pairwise(ATOM.finditer(title)):
            gaps[first[0], second[0]].add({"": 1, " ": 2}.get(title[first.end() : second.start()], 4))
    return gaps


def _spellings(titles: list[str]) -> dict[str, str]:
    counts = Counter(atom for title in titles for atom in ATOM.findall(title))
    return {fold(atom): atom for atom, _ in reversed(counts.most_common())}
