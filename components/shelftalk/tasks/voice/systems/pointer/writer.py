"""From products to candidate titles, with a trained network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from shelftalk.data.rows import Row
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.pointer.example import Assessment, PlannedExample, PointerExample
from shelftalk.nn.settings import Search
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS, faults
from shelftalk.tasks.voice.systems.confidence import Risks
from shelftalk.tasks.voice.systems.pointer.cover import Cover
from shelftalk.tasks.voice.systems.pointer.examples import ExampleMaker
from shelftalk.tasks.voice.systems.pointer.inputs import Word, all_words, likeliest_words
from shelftalk.tasks.voice.systems.pointer.plans import chances_to_keep, make_plan, with_distinct_forms
from shelftalk.text.amounts import amounts_bought
from shelftalk.text.grammar import article
from shelftalk.text.reader import Parse, Reader
from shelftalk.text.spans import Kind

_LINKING_WORDS = 4  # that a plan leaves room for
_LEAST_RISK = 1e-3


class Draft(NamedTuple):
    text: str
    probability: float
    risks: Risks  # empty without a plan


class _Input(NamedTuple):
    parse: Parse
    words: list[Word]
    example: PointerExample
    kept: Sequence[float] = ()
    bought: Sequence[float] = ()


@dataclass(frozen=True)
class Writer:
    network: Any  # in torch or exported; with a `cover`, one that follows plans
    maker: ExampleMaker
    reader: Reader
    cover: Cover | None
    search: Search
    sure: float

    def write(self, rows: Sequence[Row]) -> list[list[Draft]]:
        """Greedily, and with the beam only where that gives an unlikely or faulty title."""
        inputs = self.inputs(rows)
        found = self._decode(inputs, self.search.model_copy(update={"beam": 1}))
        unsure = [at for at, given in enumerate(inputs) if not self._stands(found[at], given.parse)]
        for at, drafts in zip(unsure, self._decode([inputs[at] for at in unsure], self.search), strict=True):
            found[at] = drafts
        return found

    def inputs(self, rows: Sequence[Row]) -> list[_Input]:
        inputs = [self._input(self.reader.read(row)) for row in rows]
        if not self.cover:
            return inputs
        assessments = self.network.assess([given.example for given in inputs], self.search)
        return [_planned(given, each, self.cover) for given, each in zip(inputs, assessments, strict=True)]

    def _input(self, parse: Parse) -> _Input:
        words = self.maker.fit_encoder(all_words(parse) if self.cover else likeliest_words(parse))
        return _Input(parse, words, self.maker.make(words, parse.lexicon))

    def _stands(self, greedy: list[Draft], parse: Parse) -> bool:
        return any(each.probability >= self.sure and not faults(each.text, parse, self.reader) for each in greedy)

    def _decode(self, inputs: Sequence[_Input], search: Search) -> list[list[Draft]]:
        found = self.network.generate([given.example for given in inputs], search)
        return [[self._draft(given, each) for each in beam] for given, beam in zip(inputs, found, strict=True)]

    def _draft(self, given: _Input, hypothesis: Hypothesis) -> Draft:
        text = with_article([given.example.choices[token] for token in hypothesis.tokens], given.parse)
        risks = self._risks(given, hypothesis, text) if self.cover else {}
        return Draft(text, math.exp(hypothesis.log_probability), risks)

    def _risks(self, given: _Input, hypothesis: Hypothesis, text: str) -> Risks:
        said = self.reader.read_spoken(text, given.parse)
        claimed = {amount.number for amount in amounts_bought(said.tokens, said.amounts, said.lexicon)}
        written = set(hypothesis.tokens)
        dropped = 0.0
        bought = dict.fromkeys(claimed, 0.0)
        for at, word in enumerate(given.words):
            if written.isdisjoint((given.example.as_is[at], given.example.as_other[at])):
                dropped += given.kept[at]
            if word.token.kind == Kind.NUMBER and word.token.text in claimed:
                bought[word.token.text] += given.bought[at]
        return {
            "dropped": math.log(dropped + _LEAST_RISK),
            "amount": 1 - min([1.0, *bought.values()]),
            "order": math.log1p(-hypothesis.log_probability + _LEAST_RISK),
            "cuts": _cuts(given, hypothesis.tokens),
            "length": math.log(len(given.words)),
        }


def _cuts(given: _Input, written: Sequence[int]) -> int:
    """How many neighbors of the input are both said, but no longer side by side."""
    forms = [set(pair) for pair in zip(given.example.as_is, given.example.as_other, strict=True)]
    said = [not each.isdisjoint(written) for each in forms]
    return sum(
        not any(first in forms[at] and second in forms[at + 1] for first, second in pairwise(written))
        for at in range(len(forms) - 1)
        if said[at] and said[at + 1]
    )


def _planned(given: _Input, assessment: Assessment, cover: Cover) -> _Input:
    kept = chances_to_keep(given.words, assessment, given.parse)
    plan = make_plan(given.words, kept, assessment.bought, cover, MAX_WORDS - _LINKING_WORDS)
    order = cover.caution(assessment.bought).keep_order
    fields = vars(with_distinct_forms(given.example))
    example = PlannedExample(**fields, plan=plan, truth=[], encoded=assessment.encoded, keep_order=order)
    return given._replace(example=example, kept=kept, bought=assessment.bought)


def with_article(words: list[str], parse: Parse) -> str:
    """Join the words. A leading article follows the next word's sound, unless it opens a name: "a and w"."""
    opens_name = f" {' '.join(words[:2])} " in f" {' '.join(token.text for token in parse.tokens)} "
    if len(words) > 1 and words[0] in ("a", "an") and not opens_name:
        return " ".join([article(words[1]), *words[1:]])
    return " ".join(words)
