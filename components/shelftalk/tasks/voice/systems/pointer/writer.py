"""From products to candidate titles, with a trained network."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, NamedTuple

from shelftalk.data.rows import Row
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.pointer.example import Assessment, PlannedExample, PointerExample
from shelftalk.nn.settings import Search
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS, faults
from shelftalk.tasks.voice.systems.confidence import Risks
from shelftalk.tasks.voice.systems.pointer.cover import Cover
from shelftalk.tasks.voice.systems.pointer.examples import ExampleMaker
from shelftalk.tasks.voice.systems.pointer.inputs import InputWord, all_words, likeliest_words
from shelftalk.tasks.voice.systems.pointer.plans import chances_to_keep, make_plan, with_distinct_forms
from shelftalk.text.amounts import amounts_bought
from shelftalk.text.grammar import article
from shelftalk.text.parse import Parse
from shelftalk.text.reader import Reader
from shelftalk.text.spans import Kind

_LINKING_WORDS = 4  # that a plan leaves room for
_LEAST_RISK = 1e-3  # keeps a logarithm finite


class WrittenTitle(NamedTuple):
    text: str
    probability: float
    risks: Risks  # empty without a plan


class _Input(NamedTuple):
    parse: Parse
    words: list[InputWord]
    example: PointerExample
    kept: Sequence[float] = ()  # with a plan, each word's chance to be said
    bought: Sequence[float] = ()  # and to be said as the amount


@dataclass(frozen=True)
class Writer:
    network: Any  # in torch or exported; with a `cover`, one that follows plans
    maker: ExampleMaker
    reader: Reader
    cover: Cover | None
    search: Search
    sure: float  # the probability from which a greedy title stands

    def write(self, rows: Sequence[Row]) -> list[list[WrittenTitle]]:
        """Greedily, and with the beam only where that gives an unlikely or faulty title."""
        inputs = self.inputs(rows)
        found = self._decode(inputs, self.search.model_copy(update={"beam": 1}), least_probability=self.sure)
        unsure = [at for at, given in enumerate(inputs) if not self._stands(found[at], given.parse)]
        for at, titles in zip(unsure, self._decode([inputs[at] for at in unsure], self.search), strict=True):
            found[at] = titles
        return found

    def inputs(self, rows: Sequence[Row]) -> list[_Input]:
        parses = [self.reader.read(row) for row in rows]
        inputs = [self._input(parse) for parse in parses]
        if not self.cover:
            return inputs
        assessments = self.network.assess([given.example for given in inputs], self.search)
        return [_planned(given, each, self.cover) for given, each in zip(inputs, assessments, strict=True)]

    def _input(self, parse: Parse) -> _Input:
        words = self.maker.fit_encoder(all_words(parse) if self.cover else likeliest_words(parse))
        return _Input(parse, words, self.maker.make(words, parse.lexicon))

    def _stands(self, greedy: list[WrittenTitle], parse: Parse) -> bool:
        return any(not faults(each.text, parse, self.reader) for each in greedy)

    def _decode(
        self, inputs: Sequence[_Input], search: Search, least_probability: float = 0
    ) -> list[list[WrittenTitle]]:
        beams = self.network.generate([given.example for given in inputs], search)
        likely = ([each for each in beam if math.exp(each.log_probability) >= least_probability] for beam in beams)
        return [self._titles(given, beam) for given, beam in zip(inputs, likely, strict=True)]

    def _titles(self, given: _Input, beam: Iterable[Hypothesis]) -> list[WrittenTitle]:
        """Up to the first that can be served, as reading a title costs about as much as writing it."""
        titles = []
        for hypothesis in beam:
            title = self._title(given, hypothesis)
            titles.append(title)
            if len(title.text.split()) <= MAX_WORDS and not faults(title.text, given.parse, self.reader):
                break
        return titles

    def _title(self, given: _Input, hypothesis: Hypothesis) -> WrittenTitle:
        text = with_article([given.example.choices[token] for token in hypothesis.tokens], given.parse)
        risks = self._risks(given, hypothesis, text) if self.cover else {}
        return WrittenTitle(text, math.exp(hypothesis.log_probability), risks)

    def _risks(self, given: _Input, hypothesis: Hypothesis, text: str) -> Risks:
        said = self.reader.read_spoken(text, given.parse)
        claimed = {amount.number for amount in amounts_bought(said.tokens, said.amounts, said.lexicon)}
        forms = given.example.word_forms()
        return {
            "dropped": math.log(_expected_losses(forms, given.kept, hypothesis.tokens) + _LEAST_RISK),
            "amount": _chance_of_a_wrong_amount(given, claimed),
            "order": math.log1p(-hypothesis.log_probability + _LEAST_RISK),
            "cuts": _cuts(forms, hypothesis.tokens),
            "length": math.log(len(given.words)),
        }


def _expected_losses(word_forms: list[set[int]], kept: Sequence[float], written: Sequence[int]) -> float:
    """How many of the words that the title leaves out a right title would say."""
    losses = 0.0
    for forms, chance in zip(word_forms, kept, strict=True):
        if forms.isdisjoint(written):
            losses += chance
    return losses


def _chance_of_a_wrong_amount(given: _Input, claimed: set[str]) -> float:
    """For the least likely of the numbers that the title says as the amount bought."""
    chances = dict.fromkeys(claimed, 0.0)
    for word, chance in zip(given.words, given.bought, strict=True):
        if word.token.text in claimed and word.token.kind == Kind.NUMBER:
            chances[word.token.text] += chance
    return 1 - min([1.0, *chances.values()])


def _cuts(word_forms: list[set[int]], written: Sequence[int]) -> int:
    """How many neighbors of the input are both said, but no longer side by side."""
    said = set(written)
    side_by_side = set(pairwise(written))
    cuts = 0
    for left, right in pairwise(word_forms):
        both_said = not said.isdisjoint(left) and not said.isdisjoint(right)
        if both_said and side_by_side.isdisjoint(product(left, right)):
            cuts += 1
    return cuts


def _planned(given: _Input, assessment: Assessment, cover: Cover) -> _Input:
    kept = chances_to_keep(given.words, assessment, given.parse)
    plan = make_plan(given.words, kept, assessment.bought, cover, MAX_WORDS - _LINKING_WORDS)
    order = cover.caution(assessment.bought).keep_order
    fields = vars(with_distinct_forms(given.example))
    example = PlannedExample(**fields, plan=plan, truth=[], encoded=assessment.encoded, keep_order=order)
    return given._replace(example=example, kept=kept, bought=assessment.bought)


def with_article(words: list[str], parse: Parse) -> str:
    """Join the words. A leading article follows the next word's sound, unless it opens a name: "a and w"."""
    opening = " ".join(words[:2])
    source = " ".join(parse.token_texts)
    opens_name = f" {opening} " in f" {source} "
    if len(words) > 1 and words[0] in ("a", "an") and not opens_name:
        return " ".join([article(words[1]), *words[1:]])
    return " ".join(words)
