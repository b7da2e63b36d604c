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


class Hypothesis(NamedTuple):
    """Its sums grow with each word, so that scoring it does not read its words again."""

    words: tuple[str, ...] = ()
    context: tuple[str, ...] = (START,) * (ORDER - 1)
    bigram: float = 0
    position: float = 0
    terms: int = 0
    language_model: float = 0
    endings: tuple[str, ...] = ()  # its last words, its last two, and so on, as keys
    slots: frozenset[int] = frozenset()


class TermWords(frozenset[tuple[str, ...]]):
    """The sellers' terms."""

    @cached_property
    def last_words(self) -> frozenset[str]:
        return frozenset(term[-1] for term in self)


Scored = tuple[float, Hypothesis]


@dataclass(frozen=True)
class Decoder:
    statistics: Statistics
    language_model: KneserNey
    terms: TermWords

    def search(self, score: Callable[[Hypothesis], float], beam: int) -> list[Scored]:
        """Every hypothesis that a stack kept is a title. They compete by score, whatever their length."""
        kept: list[Scored] = []
        stack = [Hypothesis()]
        for _ in range(min(self.statistics.longest, LONGEST)):
            best = _ranked([(score(grown), grown) for hypothesis in stack for grown in self._grow(hypothesis)])[:beam]
            stack = [hypothesis for _, hypothesis in best]
            kept += best
        return _ranked(kept)

    def _grow(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        found, fluency = self.statistics, self.language_model.log_probability
        words, context, bigram, position, terms, language_model, endings, slots = hypothesis
        last = words[-1] if words else START
        # Or it could walk in a circle.
        walked = {word for before, word in pairwise(words) if before == last} if words.count(last) > 1 else set()
        for word, probability in found.followers[last].items():
            if word in walked:
                continue
            longer, kind = (*words, word), word_class(word)
            ends_terms = word in self.terms.last_words
            keys = tuple(ending + key(word) for ending in ("", *endings)) if found.slots else ()
            yield Hypothesis(
                longer,
                (*context[1:], kind),
                bigram + probability,
                position + found.position(len(words), word),
                terms + (ends_terms and sum(longer[start:] in self.terms for start in range(len(longer)))),
                language_model + fluency(kind, context),
                keys,
                slots | {at for at, (value, _) in enumerate(found.slots) if value in keys} if keys else slots,
            )

    def features(self, hypothesis: Hypothesis) -> list[float]:
        found, length = self.statistics, len(hypothesis.words)
        uncovered = [importance for at, (_, importance) in enumerate(found.slots) if at not in hypothesis.slots]
        # As a whole title, and for each word, so that titles of different lengths can be compared.
        fluency = (hypothesis.language_model + self.language_model.log_probability(END, hypothesis.context)) / (
            length + 1
        )
        gap = abs(found.mean_length - length) / found.mean_length
        agreed = math.log(hypothesis.bigram / length) + math.log(hypothesis.position / length)
        return [
            found.count,
            found.mean_length,
            hypothesis.bigram,
            hypothesis.position,
            found.idf(hypothesis.words[-1]),
            length / found.mean_length,
            length,
            hypothesis.terms,
            sum(uncovered) / len(uncovered) if uncovered else 0,
            fluency,
            len(hypothesis.slots),
            gap,
            math.exp(0.5 * agreed - hypothesis.terms + fluency - 0.1 * gap),
        ]


def _ranked(scored: Sequence[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda pair: (-round(pair[0], 9), pair[1].words))
