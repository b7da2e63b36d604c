"""A summarizer's pieces as a title. What the tokenizer has lost comes back from the input."""

import json
import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from shelftalk.nn.encoder.vocabulary import Vocabulary
from shelftalk.tasks.voice.systems.paper.word_pieces import as_in_source, join_pieces

_SPELLING_FILE = "spelling.json"  # older versions have none
_BROKEN_CHARACTER = "\N{REPLACEMENT CHARACTER}"  # what only some of a character's bytes give
_SIGN_INSIDE_A_NUMBER = re.compile(r"\d/\d|\d,\d{3}\b")  # 1/2 and 1,000


class _Unknown(NamedTuple):
    """A part of the input that the vocabulary lacks."""

    text: str
    neighbors: set[str]


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._parts_signs = " " in vocabulary.round_trip("1.5")  # as WordPiece does

    def words(self, pieces: Sequence[int]) -> list[str]:
        """Quickly, and without the input."""
        return self._words([self._vocabulary.text_of(piece) for piece in pieces], source="")

    def title(self, pieces: Sequence[int], source: str) -> str | None:
        """None if a character of it is not known. To leave that out could change a model's name."""
        pieces = [piece for piece in pieces if piece not in self._vocabulary.special]
        texts = [self._vocabulary.text_of(piece) for piece in pieces]
        places = [at for at, piece in enumerate(pieces) if piece == self._vocabulary.unknown]
        in_source = self._unknowns(source) if places else []
        for count, at in enumerate(places):
            meant = _likeliest(in_source, self._neighbors(pieces, at))
            if len(meant) == 1:
                texts[at] = meant.pop()
            elif len(places) == len(in_source):  # it says them all, so their order tells them apart
                texts[at] = in_source[count].text
            else:
                return None
        words = self._words(texts, source)
        title = _with_signs_in_place(words, source) if self._parts_signs else " ".join(words)
        return None if _BROKEN_CHARACTER in title else title

    def _words(self, texts: Sequence[str], source: str) -> list[str]:
        words = self._vocabulary.join(texts).split()
        return join_pieces(words, source) if self._parts_signs else as_in_source(words, source)

    def _unknowns(self, source: str) -> list[_Unknown]:
        source = source.lower()  # as voice titles are
        encoding = self._vocabulary.tokenizer.encode(source, add_special_tokens=False)
        pieces = encoding.ids
        return [
            _Unknown(source[start:end].strip(), self._neighbors(pieces, at))
            for at, (start, end) in enumerate(encoding.offsets)
            if pieces[at] == self._vocabulary.unknown
        ]

    def _neighbors(self, pieces: Sequence[int], at: int) -> set[str]:
        """The pieces on both sides. One that is only a space says nothing about a place."""
        around = {"before": pieces[at - 1 : at], "after": pieces[at + 1 : at + 2]}
        texts = {side: self._vocabulary.text_of(found[0]) for side, found in around.items() if found}
        return {f"{side} {text}" for side, text in texts.items() if self._vocabulary.join([text])}

    def save(self, folder: Path) -> None:
        (folder / _SPELLING_FILE).write_text(json.dumps({"format": 1}))


class WordPieceSpeller:
    """For a version with no spelling file. It takes any pieces for BERT's, and so writes the titles that were rated."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def words(self, pieces: Sequence[int], source: str = "") -> list[str]:
        return join_pieces([self._vocabulary.text_of(piece) for piece in pieces], source)

    def title(self, pieces: Sequence[int], source: str) -> str:
        return " ".join(self.words(pieces, source))

    def save(self, folder: Path) -> None:
        pass


def load_speller(folder: Path, vocabulary: Vocabulary) -> Speller | WordPieceSpeller:
    return Speller(vocabulary) if (folder / _SPELLING_FILE).exists() else WordPieceSpeller(vocabulary)


def _likeliest(unknowns: Sequence[_Unknown], neighbors: set[str]) -> set[str]:
    """The texts of those that have the most of these neighbors."""
    scores = [len(unknown.neighbors & neighbors) for unknown in unknowns]
    return {unknown.text for unknown, score in zip(unknowns, scores, strict=True) if score == max(scores)}


def _with_signs_in_place(words: Sequence[str], source: str) -> str:
    """A sign that stands alone gets the spaces that it has in `source`: "a&w", but "ben & jo"."""
    source = f" {source.lower()} "
    words = [part for word in words for part in _parted_at_apostrophe(word, source)]
    padded = ["", *(word.lower() for word in words), ""]
    gaps = [" "] * (len(words) + 1)  # before each word, and after the last
    for at, word in enumerate(words):
        if len(word) == 1 and not word.isalnum():
            before, after = _gaps_around(padded[at], word, padded[at + 2], source)
            gaps[at] = gaps[at] and before  # the sign before it may have closed this gap
            gaps[at + 1] = after
    return "".join(gap + word for gap, word in zip(gaps, words, strict=False)).strip()


def _parted_at_apostrophe(word: str, source: str) -> list[str]:
    """`join_pieces` takes an apostrophe for the inside of a word. It is not in "Kids' Tea" or "pure 'n simple"."""
    first, apostrophe, rest = word.partition("'")
    if not first or not rest or word.lower() in source:
        return [word]
    if f"{first}' ".lower() in source:
        return [first + apostrophe, rest]
    if f"{first} '{rest}".lower() in source:
        return [first, apostrophe + rest]
    return [word]


def _gaps_around(left: str, sign: str, right: str, source: str) -> tuple[str, str]:
    for before, after in product((" ", ""), repeat=2):
        if left and right and left + before + sign + after + right in source:
            return before, after
    if _SIGN_INSIDE_A_NUMBER.match(left[-1:] + sign + right):
        return "", ""
    if sign in "%," or (left and re.search(rf"{re.escape(left + sign)}\W", source)):  # dr.
        return "", " "
    if right and re.search(rf"\W{re.escape(sign + right)}", source):  # .5
        return " ", ""
    return " ", " "
