"""Which products are worth a label: those that the model is unsure of, and that are unlike the ones picked before.

Variety comes from feature decay (Biçici and Yuret, 2011). A word is worth more if more products have it, and loses
worth each time a product with it is picked.
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from shelftalk.common.batching import batched
from shelftalk.core.model import Model
from shelftalk.core.results import Judgement, Title
from shelftalk.core.task import Task
from shelftalk.data.rows import Row
from shelftalk.storage.files import digest
from shelftalk.text.clean import loose_words, plain

# Only a sample of this many products is run through the model, so that a million take no longer.
_CANDIDATES = 10_000
_DECAY = 0.5  # what is left of a word's worth after a product with it is picked
_LEAST_DOUBT = 0.25  # a model can be sure and wrong, so no product is worth nothing
_NUMBER = re.compile(r"\d+")


def pick_items(
    task: Task, items: Iterable[Row], model: Model, count: int, seed: int, known: Iterable[Row] = ()
) -> list[Row]:
    """Up to `count` usable items, the most useful first. `known` are items that have a label already."""
    candidates = _sample(task, items, max(count, _CANDIDATES), seed)
    doubts = [_doubt(result) for some in batched(candidates) for result in _serve(model, some)]
    words = [_words(task, item) for item in candidates]
    worth = _first_worth(words)
    for item in known:
        _decay(worth, _words(task, item))
    return [candidates[place] for place in islice(_best_first(words, doubts, worth), count)]


def _sample(task: Task, items: Iterable[Row], size: int, seed: int) -> list[Row]:
    """By a hash, so that neither the sample nor its order depends on the order of the file."""
    return heapq.nsmallest(size, items, key=lambda item: digest(seed, task.item_kind.source(item)))


def _serve(model: Model, items: Sequence[Row]) -> Sequence[Title | Judgement]:
    return model.serve([model.task.item_kind.without_labels(item) for item in items])


def _doubt(result: Title | Judgement) -> float:
    """From 0 to 1. A judge is unsure when the chance of "good" is near a half."""
    if isinstance(result, Judgement):
        return 1 - abs(2 * result.confidence - 1)
    return 1 - result.confidence


def _words(task: Task, item: Row) -> list[str]:
    """Distinct ones. All numbers count as the same, as a model that can say "14oz" can say "16oz"."""
    text = " ".join(plain(row["title"]) for row in task.item_kind.own_rows(item))
    return sorted({_NUMBER.sub("0", word) for word in loose_words(text)})


def _first_worth(words: Sequence[Sequence[str]]) -> dict[str, float]:
    products_with = Counter(word for of_one in words for word in of_one)
    return {word: math.log1p(products) for word, products in products_with.items()}


def _decay(worth: dict[str, float], words: Sequence[str]) -> None:
    for word in words:
        if word in worth:
            worth[word] *= _DECAY


def _best_first(words: Sequence[Sequence[str]], doubts: Sequence[float], worth: dict[str, float]) -> Iterator[int]:
    """The candidates' places. A score can only fall, so only the one at the top is ever computed again."""

    def score(place: int) -> float:
        # The mean, or the longest titles would always win.
        mean_worth = sum(worth[word] for word in words[place]) / max(len(words[place]), 1)
        return (_LEAST_DOUBT + doubts[place]) * mean_worth

    queue = [(-score(place), place) for place in range(len(words))]
    heapq.heapify(queue)
    while queue:
        _, place = heapq.heappop(queue)
        entry = (-score(place), place)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            _decay(worth, words[place])
            yield place
