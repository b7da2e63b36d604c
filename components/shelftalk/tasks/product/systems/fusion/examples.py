"""Products and their curated titles, as the pointer network sees them."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import getitem
from typing import Any

from tokenizers import Tokenizer

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import atoms as atoms_of
from shelftalk.data.listings.tokens import has_digit, key, tokens
from shelftalk.data.rows import Row
from shelftalk.nn.pointer.example import END, IGNORE, NO_CHOICE, StyledExample
from shelftalk.tasks.product.systems.fusion.styles import (
    CASES,
    LONGEST_CUT,
    RESTS,
    Style,
    Styled,
    put_together,
    take_apart,
)
from shelftalk.tasks.product.systems.fusion.summary import Atom, Summary
from shelftalk.text.clean import one_line

_PIECES_PER_ATOM = 3


class ExampleMaker:
    def __init__(self, tokenizer: Tokenizer, style: Style, max_pieces: int) -> None:
        self.tokenizer, self.style, self._room = tokenizer, style, max_pieces - 2
        self.closed = ["<start>", "<end>", *style.closed]
        self._closed_ids = {word: choice for choice, word in enumerate(self.closed)}
        # For each field of `Styled` after the atom.
        self.classes: list[Sequence[Any]] = [style.gaps, CASES, range(LONGEST_CUT + 1), RESTS]
        self._first, self._last = tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=100_000)(self._split)

    def _split(self, atom: str) -> list[int]:
        pieces: list[int] = self.tokenizer.encode(atom, add_special_tokens=False).ids
        return pieces[:_PIECES_PER_ATOM] or [self._last]

    def make(self, summary: Summary, title: str = "") -> StyledExample:
        atoms, ids = self._fit_encoder(summary), dict(self._closed_ids)
        as_is = [ids.setdefault(atom.text, len(ids)) for atom in atoms]
        pieces = [(piece, at) for at, atom in enumerate(atoms) for piece in self._pieces(atom.text)]
        source = [atom.text for atom in atoms]
        styled = (
            _servable(take_apart(title, source, self._closed_ids.keys()), source, summary.listings) if title else []
        )
        return StyledExample(
            pieces=[self._first, *(piece for piece, _ in pieces), self._last],
            word_of_piece=[-1, *(at for _, at in pieces), -1],
            features=[atom.features for atom in atoms],
            as_is=as_is,
            as_other=[NO_CHOICE] * len(atoms),
            choices=list(ids),
            target=[ids[each.atom] if each.atom else END for each in styled],
            styles=[self._class_ids(each) for each in styled],
        )

    def styled(self, example: StyledExample, tokens: Sequence[int], classes: Sequence[Sequence[int]]) -> list[Styled]:
        return [
            Styled("" if choice == END else example.choices[choice], *map(getitem, self.classes, ids))
            for choice, ids in zip([*tokens, END], classes, strict=False)
        ]

    def _class_ids(self, styled: Styled) -> tuple[int, ...]:
        gap, case, cut, rest = (
            values.index(value) if value in values else IGNORE
            for values, value in zip(self.classes, styled[1:], strict=True)
        )
        return (gap, case, cut, rest if cut else IGNORE) if styled.atom.isalpha() else (gap, IGNORE, IGNORE, IGNORE)

    def _fit_encoder(self, summary: Summary) -> list[Atom]:
        """Whole words are given up, the least important first, so that no model number is cut short."""
        sizes: Counter[int] = Counter()
        for atom in summary.atoms:
            sizes[atom.word] += len(self._pieces(atom.text))
        room, kept = self._room, set()
        for word in sorted(sizes, key=lambda word: -summary.importance[word]):
            if sizes[word] <= room:
                room -= sizes[word]
                kept.add(word)
        return [atom for atom in summary.atoms if atom.word in kept] or summary.atoms[:1]


def _servable(styled: Sequence[Styled], source: Sequence[str], listings: Listings) -> list[Styled]:
    """A word that would fail the fact check loses the atoms that no listing has, or else is left out."""
    words: list[list[Styled]] = []
    for each in styled[:-1]:
        if not words or " " in each.gap:
            words.append([])
        words[-1].append(each)
    kept: list[Styled] = []
    for word in words:
        forms = (word, [each for each in word if each.atom in source])
        if form := next(
            (form for form in forms if form and not unlisted_numbers(put_together(form, {}), listings)), None
        ):
            kept += [form[0]._replace(gap=word[0].gap if kept else ""), *form[1:]]
    return [*kept, styled[-1]]


def vary(
    listings: Listings, others: Sequence[Row], rng: random.Random, strays: float, thin_out: float
) -> Listings | None:
    """The product with fewer listings, or with some of other products. None if it stays as it is."""
    rows = listings.rows
    if len(rows) > 2 and rng.random() < thin_out:
        rows = rng.sample(rows, rng.randint(2, len(rows) - 1))
    if len(rows) > 1 and rng.random() < strays:
        rows = rows + [rng.choice(rng.choice(others)["listings"].rows) for _ in range(1 + len(rows) // 5)]
    return None if rows is listings.rows else Listings(rows)


def unlisted_numbers(title: str, listings: Listings) -> list[str]:
    unsupported = [word for word in tokens(title) if has_digit(word) and not _is_listed(word, listings)]
    return [f"states '{word}', which no listing has" for word in dict.fromkeys(unsupported)]


def _is_listed(word: str, listings: Listings) -> bool:
    """Letters may be cut off, as in "QE65Q7F" for "qe65q7fam". Digits may not: "2GB" is not in "32gb"."""
    if listings.count(word):
        return True
    pattern = re.compile(r"(?<!\d)" + " ?".join(key(word)) + r"(?!\d)")
    return any(
        pattern.search(" ".join(atoms_of(title)))
        for listed in set(listings.titles)
        for title in {listed, one_line(listed)}
    )
