"""What the stack decoder knows of one product's listings."""

import math
import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import chain, pairwise

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import has_digit, key, tokens
from shelftalk.tasks.product.systems.stack.kneser_ney import START
from shelftalk.text.clean import fold, one_line


def words_of(title: str) -> list[str]:
    return tokens(fold(one_line(title)))


@lru_cache(maxsize=100_000)
def word_class(word: str) -> str:
    """For the language model, which has never seen this product's model number: "kd55x" is <model>, "64gb" is 0gb."""
    if not has_digit(word):
        return word
    return re.sub(r"^[\d.,]+", "0", word) if re.fullmatch(r"[\d.,]+[^\W\d]{0,3}", word) else "<model>"


class Statistics:
    def __init__(self, listings: Listings) -> None:
        self.count = len(listings)
        self.slots = [(key(slot.value), slot.importance) for slot in listings.slots]
        written = [tokens(one_line(title)) for title in listings.titles]
        titles = [list(map(fold, words)) for words in written]
        uses = Counter(chain([START] * self.count, *titles))
        # For each word, those that follow it, each with the bigram's probability.
        self.followers: dict[str, dict[str, float]] = defaultdict(dict)
        for (before, word), count in Counter(chain(*(pairwise([START, *words]) for words in titles))).items():
            self.followers[before][word] = count / uses[before]
        self._at_position = Counter(chain(*map(enumerate, titles)))
        self._holding = Counter(chain(*map(set, titles)))
        self._spellings = {fold(word): word for word, _ in reversed(Counter(chain(*written)).most_common())}
        self.mean_length, self.longest = sum(map(len, titles)) / self.count, max(map(len, titles))

    def position(self, position: int, word: str) -> float:
        return self._at_position.get((position, word), 0) / self.count

    def idf(self, word: str) -> float:
        return math.log(self.count / self._holding[word])

    def spell(self, words: tuple[str, ...]) -> str:
        """As most listings do, with signs against their words."""
        text = " ".join(map(self._spellings.__getitem__, words))
        return re.sub(r' (?=[,.;:)\]!?"%])|(?<=[(\[]) ', "", text)
