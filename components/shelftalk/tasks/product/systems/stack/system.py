"""`stack`: the stack decoder, ranked by a linear regression that predicts sentence BLEU."""

import json
from collections import Counter
from collections.abc import Sequence
from operator import mul
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import PositiveInt

from shelftalk.common.progress import Progress
from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.tasks.product.metrics import sentence_bleu
from shelftalk.tasks.product.systems.stack.decoder import FEATURES, Decoder, StackHypothesis, TermWords
from shelftalk.tasks.product.systems.stack.kneser_ney import KneserNey, count_grams
from shelftalk.tasks.product.systems.stack.statistics import Statistics, word_class, words_of
from shelftalk.text.lexicon import Lexicon

_FILE = "stack.json"
_FOLDS = 5
_CANDIDATES = 5


class StackSettings(Settings):
    beam: PositiveInt = 3


class Stack(System[Candidates]):
    settings_type = StackSettings

    def __init__(
        self, language_model: KneserNey, weights: list[float], offset: float, beam: int, lexicon: Lexicon
    ) -> None:
        self.language_model = language_model
        self.weights = weights
        self.offset = offset
        self.beam = beam
        self.terms = term_words(lexicon)

    @classmethod
    def fit(cls, job: Job, settings: StackSettings) -> Self:
        # scikit-learn is slow to import, and writing titles does not need it.
        from sklearn.linear_model import LinearRegression
        from sklearn.preprocessing import StandardScaler

        titles = [[word_class(word) for word in words_of(item["product_title"])] for item in job.train]
        table, scores = _oracle_hypotheses(job.train, titles, settings.beam, term_words(job.lexicon))
        scaler = StandardScaler().fit(table)
        fitted = LinearRegression().fit(scaler.transform(table), scores)
        job.logger.log_ranking("weights", dict(zip(FEATURES, fitted.coef_, strict=True)))
        # The scaling is folded into the weights, so that writing titles needs no scaler.
        weights = fitted.coef_ / scaler.scale_
        offset = float(fitted.intercept_ - weights @ scaler.mean_)
        return cls(KneserNey(count_grams(titles)), weights.tolist(), offset, settings.beam, job.lexicon)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [self._titles(Statistics(row["listings"])) for row in rows]

    def _titles(self, statistics: Statistics) -> list[Candidate]:
        decoder = Decoder(statistics, self.language_model, self.terms)

        def predicted_bleu(hypothesis: StackHypothesis) -> float:
            return self.offset + sum(map(mul, self.weights, decoder.features(hypothesis)))

        candidates = []
        for bleu, hypothesis in decoder.search(predicted_bleu, self.beam)[:_CANDIDATES]:
            confidence = min(1, max(0, bleu / 100))
            candidates.append(Candidate(statistics.spell(hypothesis.words), confidence))
        return candidates

    def save(self, folder: Path) -> None:
        grams = [[*gram, count] for gram, count in self.language_model.grams.items()]
        weights = dict(zip(FEATURES, self.weights, strict=True))
        (folder / _FILE).write_text(json.dumps({"weights": weights, "offset": self.offset, "grams": grams}))

    @classmethod
    def load(cls, folder: Path, settings: StackSettings, lexicon: Lexicon) -> Self:
        stored = json.loads((folder / _FILE).read_text())
        grams = Counter({tuple(gram): count for *gram, count in stored["grams"]})
        weights = [stored["weights"].get(name, 0) for name in FEATURES]
        return cls(KneserNey(grams), weights, stored["offset"], settings.beam, lexicon)


def term_words(lexicon: Lexicon) -> TermWords:
    return TermWords({tuple(words_of(phrase)) for phrase in lexicon.terms.phrases()} - {()})


def _oracle_hypotheses(
    items: Sequence[Row], titles: Sequence[Sequence[str]], beam: int, terms: TermWords
) -> tuple[np.ndarray, list[float]]:
    """The features and true BLEU of all that a search scores when true BLEU guides it."""
    # A product's own title stays out of the language model that scores it.
    models = []
    for fold in range(_FOLDS):
        others = (title for at, title in enumerate(titles) if at % _FOLDS != fold)
        models.append(KneserNey(count_grams(others)))
    table: list[list[float]] = []
    scores: list[float] = []
    progress = Progress("product", len(items))
    for at, item in enumerate(items):
        decoder = Decoder(Statistics(item["listings"]), models[at % _FOLDS], terms)

        def true_bleu(hypothesis: StackHypothesis, decoder: Decoder = decoder, item: Row = item) -> float:
            table.append(decoder.features(hypothesis))
            scores.append(sentence_bleu(decoder.statistics.spell(hypothesis.words), item["product_title"]))
            return scores[-1]

        decoder.search(true_bleu, beam)
        progress.reached(at + 1)
    return np.array(table), scores
