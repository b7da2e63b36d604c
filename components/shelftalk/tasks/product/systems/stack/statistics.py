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

_NUMBER = re.compile(r"^[\d.,]+")
_AMOUNT = re.compile(r"[\d.,]+[^\W\d]{0,3}")  # a number, and at most a short unit
_SPACE_AT_A_SIGN = re.compile(r' (?=[,.;:)\]!?"%])|(?<=[(\[]) ')


def words_of(title: str) -> list[str]:
    return tokens(fold(one_line(title)))


@lru_cache(maxsize=100_000)
def word_class(word: str) -> str:
    """For the language model, which has never seen this product's model number: "kd55x" is <model>, "64gb" is 0gb."""
    if not has_digit(word):
        return word
    return _NUMBER.sub("0", word) if _AMOUNT.fullmatch(word) else "<model>"


class Statistics:
    def __init__(self, listings: Listings) -> None:
        self.count = len(listings)
        self.slots = [(key(slot.value), slot.importance) for slot in listings.slots]
        written = [tokens(one_line(title)) for title in listings.titles]
        titles = [list(map(fold, words)) for words in written]
        uses = Counter(chain([START] * self.count, *titles))
        # For each word, those that follow it, each with the bigram's probability.
        self.followers: dict[str, dict[str, float]] = defaultdict(dict)
        bigrams = Counter(pair for words in titles for pair in pairwise([START, *words]))
        for (before, word), count in bigrams.items():
            self.followers[before][word] = count / uses[before]
        self._at_position = Counter(chain(*map(enumerate, titles)))
        self._holding = Counter(chain(*map(set, titles)))
        self._spellings: dict[str, str] = {}  # the commonest of each word
        for word, _ in Counter(chain(*written)).most_common():
            self._spellings.setdefault(fold(word), word)
        self.mean_length = sum(map(len, titles)) / self.count
        self.longest = max(map(len, titles))

    def position(self, position: int, word: str) -> float:
        """The share of the listings that have `word` at this position."""
        return self._at_position.get((position, word), 0) / self.count

    def idf(self, word: str) -> float:
        return math.log(self.count / self._holding[word])

    def spell(self, words: tuple[str, ...]) -> str:
        """As most listings do, with signs against their words."""
        text = " ".join(map(self._spellings.__getitem__, words))
        return _SPACE_AT_A_SIGN.sub("", text)
