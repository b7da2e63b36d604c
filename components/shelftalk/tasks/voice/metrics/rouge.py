"""ROUGE and repeated words as `evaluate` metrics. They are defined here because `evaluate.load` fetches code.

Make one for each use: an instance collects its inputs, so a shared one mixes them up.
"""

import html
import re
import tempfile
import uuid
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import datasets
import evaluate
from rouge_score.rouge_scorer import RougeScorer

from shelftalk.text.clean import fold

_WORD = re.compile(r"\d+(?:\.\d+)?(?![^\W_])|[^\W_]+(?:'[^\W_]+)*")


def scored_words(text: str) -> list[str]:
    """ROUGE's own tokenizer makes "1.5" equal to "1/5" and breaks "jalapeño"."""
    return _WORD.findall(fold(html.unescape(text)).replace("’", "'"))


class _Tokenizer:
    tokenize = staticmethod(scored_words)


class _TitleMetric(evaluate.Metric):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(keep_in_memory=True, cache_dir=tempfile.gettempdir(), experiment_id=uuid.uuid4().hex)

    def _info(self) -> Any:
        features = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)

    def _compute(
        self, predictions: Sequence[str], references: Sequence[str], per_title: bool = False
    ) -> dict[str, Any]:
        scores = [self._score(*pair) for pair in zip(predictions, references, strict=True)]
        columns = {name: [score[name] for score in scores] for name in scores[0]}
        return columns if per_title else {name: fmean(values) for name, values in columns.items()}

    def _score(self, prediction: str, reference: str) -> dict[str, float]:
        raise NotImplementedError


class Rouge(_TitleMetric):
    """ROUGE-1, -2 and -L F1, as plain means over titles."""

    _scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=_Tokenizer())

    def _score(self, prediction: str, reference: str) -> dict[str, float]:
        return {name: float(score.fmeasure) for name, score in self._scorer.score(reference, prediction).items()}


class RepeatedWords(_TitleMetric):
    """How many of a title's words stand earlier in it too, beside the same for its reference."""

    def _score(self, prediction: str, reference: str) -> dict[str, float]:
        said, wanted = scored_words(prediction), scored_words(reference)
        return {"duplicates": len(said) - len(set(said)), "reference_duplicates": len(wanted) - len(set(wanted))}
