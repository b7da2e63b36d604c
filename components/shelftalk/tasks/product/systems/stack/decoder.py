"""The eBay paper's stack decoder, and the thirteen features by which its hypotheses are scored."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from shelftalk.data.listings.tokens import key
from shelftalk.tasks.product.systems.stack.kneser_ney import END, ORDER, START, KneserNey
from shelftalk.tasks.product.systems.stack.statistics import Statistics, word_class

FEATURES = (
    "listings",
    "mean_length",
    "bigram",
    "position",
    "idf",
    "relative_position",
    "length",
    "terms",
    "coverage_penalty",
    "language_model",
    "slot_values",
    "length_gap",
    "gain",
)
LONGEST = 25  # words
_GAP_WEIGHT = 0.1  # of the length's gap in "gain"
_SCORE_DIGITS = 9  # scores that agree this far tie, and then go by their words


class StackHypothesis(NamedTuple):
    """Its sums grow with each word, so that scoring it does not read its words again."""

    words: tuple[str, ...] = ()
    context: tuple[str, ...] = (START,) * (ORDER - 1)
    bigram: float = 0  # the sum of its bigrams' probabilities in the listings
    position: float = 0  # the sum of the shares of listings that have each word at its position
    terms: int = 0  # how many sellers' terms it has
    language_model: float = 0  # its log probability
    endings: tuple[str, ...] = ()  # its last words, its last two, and so on, as keys
    slots: frozenset[int] = frozenset()  # the indexes of the slot values that it has


class TermWords(frozenset[tuple[str, ...]]):
    """The sellers' terms."""

    @cached_property
    def last_words(self) -> frozenset[str]:
        return frozenset(term[-1] for term in self)

    def count_ending(self, words: tuple[str, ...]) -> int:
        """How many of them `words` ends in."""
        return sum(words[start:] in self for start in range(len(words)))


Scored = tuple[float, StackHypothesis]


@dataclass(frozen=True)
class Decoder:
    statistics: Statistics
    language_model: KneserNey
    terms: TermWords

    def search(self, score: Callable[[StackHypothesis], float], beam: int) -> list[Scored]:
        """Every hypothesis that a stack kept is a title. They compete by score, whatever their length."""
        kept: list[Scored] = []
        stack = [StackHypothesis()]
        for _ in range(min(self.statistics.longest, LONGEST)):
            grown = [longer for hypothesis in stack for longer in self._grow(hypothesis)]
            best = _ranked([(score(hypothesis), hypothesis) for hypothesis in grown])[:beam]
            stack = [hypothesis for _, hypothesis in best]
            kept += best
        return _ranked(kept)

    def _grow(self, hypothesis: StackHypothesis) -> Iterator[StackHypothesis]:
        """By each word that follows its last one in some listing."""
        statistics = self.statistics
        words, context, bigram, position, terms, language_model, endings, slots = hypothesis
        last = words[-1] if words else START
        # No bigram is used twice, or it could walk in a circle.
        walked = {word for before, word in pairwise(words) if before == last} if words.count(last) > 1 else set()
        for word, probability in statistics.followers[last].items():
            if word in walked:
                continue
            longer = (*words, word)
            its_class = word_class(word)
            new_terms = self.terms.count_ending(longer) if word in self.terms.last_words else 0
            new_endings: tuple[str, ...] = ()
            covered = slots
            if statistics.slots:
                new_endings = tuple(ending + key(word) for ending in ("", *endings))
                covered = slots | {at for at, (value, _) in enumerate(statistics.slots) if value in new_endings}
            yield StackHypothesis(
                longer,
                (*context[1:], its_class),
                bigram + probability,
                position + statistics.position(len(words), word),
                terms + new_terms,
                language_model + self.language_model.log_probability(its_class, context),
                new_endings,
                covered,
            )

    def features(self, hypothesis: StackHypothesis) -> list[float]:
        """In the order of `FEATURES`."""
        statistics = self.statistics
        length = len(hypothesis.words)
        uncovered = [importance for at, (_, importance) in enumerate(statistics.slots) if at not in hypothesis.slots]
        coverage_penalty = sum(uncovered) / len(uncovered) if uncovered else 0
        # As a whole title, and for each word, so that titles of different lengths can be compared.
        as_a_title = hypothesis.language_model + self.language_model.log_probability(END, hypothesis.context)
        fluency = as_a_title / (length + 1)
        gap = abs(statistics.mean_length - length) / statistics.mean_length
        log_agreement = (math.log(hypothesis.bigram / length) + math.log(hypothesis.position / length)) / 2
        gain = math.exp(log_agreement - hypothesis.terms + fluency - _GAP_WEIGHT * gap)
        return [
            statistics.count,
            statistics.mean_length,
            hypothesis.bigram,
            hypothesis.position,
            statistics.idf(hypothesis.words[-1]),
            length / statistics.mean_length,
            length,
            hypothesis.terms,
            coverage_penalty,
            fluency,
            len(hypothesis.slots),
            gap,
            gain,
        ]


def _ranked(scored: Sequence[Scored]) -> list[Scored]:
    def rank(pair: Scored) -> tuple[float, tuple[str, ...]]:
        score, hypothesis = pair
        return -round(score, _SCORE_DIGITS), hypothesis.words

    return sorted(scored, key=rank)
