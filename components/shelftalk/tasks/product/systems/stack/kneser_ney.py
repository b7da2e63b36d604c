"""An interpolated Kneser-Ney language model. The libraries either cannot estimate one, or take 38 ms a token."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

START = "<s>"
END = "</s>"
UNKNOWN = "<unknown>"
ORDER = 4
_DISCOUNT = 0.75

Gram = tuple[str, ...]


def count_grams(titles: Iterable[Sequence[str]]) -> Counter[Gram]:
    padded = ((START,) * (ORDER - 1) + (*title, END) for title in titles)
    return Counter(words[at : at + ORDER] for words in padded for at in range(len(words) - ORDER + 1))


class KneserNey:
    def __init__(self, grams: Counter[Gram]) -> None:
        self.grams = grams
        self.vocabulary = {gram[-1] for gram in grams} | {END, UNKNOWN}
        self._followers: dict[Gram, dict[str, int]] = defaultdict(dict)
        for _ in range(ORDER):
            for gram, count in grams.items():
                self._followers[gram[:-1]][gram[-1]] = count
            # A shorter gram counts the different words that it follows, not how often it is seen.
            grams = Counter(gram[1:] for gram in grams)
        self._totals = {context: sum(counts.values()) for context, counts in self._followers.items()}
        self._remembered = lru_cache(maxsize=200_000)(self.probability)

    def probability(self, word: str, context: Gram) -> float:
        """`context` has at most ORDER - 1 words. All words outside the vocabulary share UNKNOWN's probability."""
        lower = self.probability(word, context[1:]) if context else 1 / len(self.vocabulary)
        if context not in self._totals:
            return lower
        counts = self._followers[context]
        discounted = max(counts.get(word, 0) - _DISCOUNT, 0)
        freed = _DISCOUNT * len(counts)  # by the discounts, for the shorter context to share out
        return (discounted + freed * lower) / self._totals[context]

    def log_probability(self, word: str, context: Gram) -> float:
        # An unseen context or word has the probability of a known one. Asking for that makes the cache hit.
        while context and context not in self._totals:
            context = context[1:]
        return math.log(self._remembered(word if word in self.vocabulary else UNKNOWN, context))
