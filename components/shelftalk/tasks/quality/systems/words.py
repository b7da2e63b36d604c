"""The words of a title, for the systems that learn their own vocabulary."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from shelftalk.data.listings.tokens import tokens
from shelftalk.text.clean import fold

UNKNOWN = "<unknown>"


def _shape(word: str) -> str:
    """Most rare words are model numbers and barcodes, which their shape tells apart: <a0a>, <00000000>."""
    if word.isdigit():
        return f"<{'0' * min(len(word), 8)}>"
    return "<{}>".format(re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", word))[:4])


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: at for at, word in enumerate(words)}

    @classmethod
    def learn(cls, titles: Iterable[str], fewest: int) -> "Vocabulary":
        counts = Counter(word for title in titles for word in set(tokens(fold(title))))
        known = Counter(word if count >= fewest else _shape(word) for word, count in counts.items())
        return cls([UNKNOWN, *sorted(known)])

    def ids(self, title: str) -> list[int]:
        return [self._ids.get(word) or self._ids.get(_shape(word), 0) for word in tokens(fold(title))] or [0]
