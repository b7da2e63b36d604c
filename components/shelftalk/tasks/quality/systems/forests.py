"""`rf-bow`, `rf-features` and `rf-bow-features`: the eBay paper's random forests."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt
from scipy import sparse

from shelftalk.core.system import Job, Range
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.features import NAMES, feature_table
from shelftalk.tasks.quality.systems.judge import Judge, JudgeSettings, LogOdds, labels
from shelftalk.tasks.quality.systems.trees import Trees
from shelftalk.tasks.quality.systems.words import Vocabulary

_COLUMNS = "columns.json"
_ROWS_AT_ONCE = 512  # as a dense table
_SMOOTHING = 0.01  # keeps the log-odds finite where all trees agree


class ForestSettings(JudgeSettings):
    trials: NonNegativeInt = 30
    trees: PositiveInt = 200
    depth: PositiveInt | None = None
    leaf_size: PositiveInt = 1
    split_columns: float = Field(default=1, gt=0)  # tried at each split, times the square root of all there are
    criterion: Literal["gini", "entropy"] = "gini"
    balanced: bool = False
    fewest_uses: PositiveInt = 2  # a rarer word counts as its shape


class Forest(Judge):
    settings_type = ForestSettings
    reads_words: ClassVar[bool] = True
    reads_features: ClassVar[bool] = True
    space = {
        "trees": Range(50, 300, log=True),
        "depth": [None, 20, 50, 100],
        "leaf_size": Range(1, 5, log=True),
        "split_columns": Range(0.3, 3.0, log=True),
        "criterion": ["gini", "entropy"],
        "balanced": [False, True],
        "fewest_uses": Range(1, 10, log=True),
    }
    trees: Trees

    def __init__(self, words: Sequence[str], features: Sequence[str]) -> None:
        self.vocabulary = Vocabulary(words)
        self.features = list(features)

    @classmethod
    def learn(cls, job: Job, settings: ForestSettings) -> Self:
        from sklearn.ensemble import RandomForestClassifier  # a saved forest does not need it

        vocabulary = Vocabulary.learn((item["title"] for item in job.train), settings.fewest_uses)
        judge = cls(vocabulary.words if cls.reads_words else [], NAMES if cls.reads_features else [])
        table = judge._table(job.train)
        forest = RandomForestClassifier(
            settings.trees,
            criterion=settings.criterion,
            max_depth=settings.depth,
            min_samples_leaf=settings.leaf_size,
            max_features=min(1.0, settings.split_columns / table.shape[1] ** 0.5),
            class_weight="balanced" if settings.balanced else None,
            n_jobs=-1,
            random_state=job.seed,
        )
        forest.fit(table if cls.reads_words else table.toarray(), labels(job.train))
        judge.trees = Trees.of(forest)
        names = [*(f"word: {word}" for word in judge.vocabulary.words), *judge.features]
        job.logger.log_ranking("importances", dict(zip(names, forest.feature_importances_, strict=True)))
        return judge

    def _table(self, items: Sequence[Row]) -> Any:
        """A sparse row for each item: its words' counts, and then its features."""
        parts = []
        if self.vocabulary.words:
            parts.append(self._word_counts(items))
        if self.features:
            parts.append(sparse.csr_matrix(feature_table(items, self.features)))
        return sparse.hstack(parts, format="csr", dtype=np.float32)

    def _word_counts(self, items: Sequence[Row]) -> Any:
        cells = [(row, word) for row, item in enumerate(items) for word in self.vocabulary.ids(item["title"])]
        rows, columns = np.array(cells).T
        shape = (len(items), len(self.vocabulary.words))
        return sparse.csr_matrix((np.ones(len(cells)), (rows, columns)), shape)

    def score(self, items: Sequence[Row]) -> LogOdds:
        table = self._table(items)
        chunks = (table[start : start + _ROWS_AT_ONCE] for start in range(0, len(items), _ROWS_AT_ONCE))
        shares = np.concatenate([self.trees.predict(chunk.toarray()) for chunk in chunks])
        return LogOdds(np.log((shares + _SMOOTHING) / (1 + _SMOOTHING - shares)))

    def write(self, folder: Path) -> None:
        (folder / _COLUMNS).write_text(json.dumps({"words": self.vocabulary.words, "features": self.features}))
        self.trees.save(folder)

    @classmethod
    def read(cls, folder: Path, settings: ForestSettings) -> Self:
        judge = cls(**json.loads((folder / _COLUMNS).read_text()))
        judge.trees = Trees.load(folder)
        return judge


class WordForest(Forest):
    reads_features = False


class FeatureForest(Forest):
    reads_words = False
    space = {name: values for name, values in Forest.space.items() if name != "fewest_uses"}
