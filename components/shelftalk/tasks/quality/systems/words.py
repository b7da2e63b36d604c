"""The words of a title, for the systems that learn their own vocabulary."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from shelftalk.data.listings.tokens import tokens
from shelftalk.text.clean import fold

UNKNOWN = "<unknown>"
_UNKNOWN_ID = 0
_MOST_DIGITS = 8  # in the shape of a number
_LONGEST_SHAPE = 4  # of any other word


def _shape(word: str) -> str:
    """Most rare words are model numbers and barcodes, which their shape tells apart: <a0a>, <00000000>."""
    if word.isdigit():
        return f"<{'0' * min(len(word), _MOST_DIGITS)}>"
    shape = re.sub(r"[^\W\d]+", "a", word)
    shape = re.sub(r"\d+", "0", shape)
    return f"<{shape[:_LONGEST_SHAPE]}>"


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: at for at, word in enumerate(words)}

    @classmethod
    def learn(cls, titles: Iterable[str], fewest: int) -> "Vocabulary":
        """The words that `fewest` titles have, and the shapes of the others."""
        counts = Counter(word for title in titles for word in set(tokens(fold(title))))
        known = {word if count >= fewest else _shape(word) for word, count in counts.items()}
        return cls([UNKNOWN, *sorted(known)])

    def ids(self, title: str) -> list[int]:
        """Never empty."""
        return [self._id(word) for word in tokens(fold(title))] or [_UNKNOWN_ID]

    def _id(self, word: str) -> int:
        return self._ids.get(word) or self._ids.get(_shape(word), _UNKNOWN_ID)
