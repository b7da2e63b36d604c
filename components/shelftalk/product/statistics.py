"""What the stack decoder knows of one product's listings."""

import math
import re
from collections import Counter, defaultdict
from itertools import pairwise

from shelftalk.listings.product import Listings
from shelftalk.listings.tokens import has_digit, key, tokens
from shelftalk.product.kneser_ney import START
from shelftalk.text.clean import fold, one_line


def words_of(title: str) -> list[str]:
    return tokens(fold(one_line(title)))


def word_class(word: str) -> str:
    """For the language model, which has never seen this product's model number: "kd55x" is <model>, "64gb" is 0gb."""
    if not has_digit(word):
        return word
    return re.sub(r"^[\d.,]+", "0", word) if re.fullmatch(r"[\d.,]+[^\W\d]{0,3}", word) else "<model>"


class Statistics:
    def __init__(self, listings: Listings) -> None:
        self.count = len(listings)
        self.slots = [(key(slot.value), slot.importance) for slot in listings.slots]
        self.followers: dict[str, Counter[str]] = defaultdict(Counter)
        self.at_position: dict[int, Counter[str]] = defaultdict(Counter)
        self.uses: Counter[str] = Counter()
        self._holding: Counter[str] = Counter()
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        lengths = []
        for title in listings.titles:
            written = tokens(one_line(title))
            words = [fold(word) for word in written]
            for position, (before, word) in enumerate(pairwise([START, *words])):
                self.followers[before][word] += 1
                self.at_position[position][word] += 1
                self._spellings[word][written[position]] += 1
            self.uses.update([START, *words])
            self._holding.update(set(words))
            lengths.append(len(words))
        self.mean_length, self.longest = sum(lengths) / self.count, max(lengths)

    def bigram(self, before: str, word: str) -> float:
        return self.followers[before][word] / self.uses[before]

    def position(self, position: int, word: str) -> float:
        return self.at_position[position][word] / self.count

    def idf(self, word: str) -> float:
        return math.log(self.count / self._holding[word])

    def spell(self, words: tuple[str, ...]) -> str:
        """As most listings do, with signs against their words."""
        text = " ".join(self._spellings[word].most_common(1)[0][0] for word in words)
        return re.sub(r' (?=[,.;:)\]!?"%])|(?<=[(\[]) ', "", text)
