"""`bilstm` and `bilstm-features`: the eBay paper's networks."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

import torch
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from shelftalk.core.system import Job, Range
from shelftalk.data.rows import Row
from shelftalk.nn.layers.lstm import run_lstm
from shelftalk.nn.network import WEIGHT_DECAY, ParameterGroup
from shelftalk.nn.networks.classifier import Classifier, collate, pool
from shelftalk.nn.networks.classifier_example import ClassifierExample
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.schedules import triangle
from shelftalk.tasks.quality.features import NAMES, feature_table
from shelftalk.tasks.quality.systems.judge import Judge, JudgeSettings, LogOdds
from shelftalk.tasks.quality.systems.words import Vocabulary

_COLUMNS = "columns.json"


class BilstmSettings(JudgeSettings):
    trials: NonNegativeInt = 20
    training: Training = Training(epochs=5, examples_per_batch=64, validate_every=100, keep="last", clip_gradients=1.0)
    embedding: PositiveInt = 64
    width: PositiveInt = 64  # each way
    hidden: PositiveInt = 64
    dropout: float = Field(default=0.3, ge=0, lt=1)
    rate: PositiveFloat = 5e-3
    fewest_uses: PositiveInt = 3  # a rarer word counts as its shape


class BilstmClassifier(Classifier):
    def __init__(self, words: int, features: int, settings: BilstmSettings) -> None:
        encoded = 4 * settings.width  # two directions, each with its mean and its maximum
        super().__init__(encoded, features, settings.hidden, targets=1, dropout=settings.dropout)
        self.embedding = nn.Embedding(words, settings.embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.lstm = nn.LSTM(settings.embedding, settings.width, batch_first=True, bidirectional=True)

    def encode(self, batch: Batch) -> Tensor:
        states, _ = run_lstm(self.lstm, self.dropout(self.embedding(batch["ids"])), batch["mask"])
        return pool(states, batch["mask"])


class Bilstm(Judge):
    settings_type = BilstmSettings
    reads_features: ClassVar[bool] = False
    space = {
        "embedding": [32, 64, 128],
        "width": [32, 64, 128],
        "hidden": [32, 64, 128],
        "dropout": Range(0.0, 0.6),
        "rate": Range(1e-3, 2e-2, log=True),
        "fewest_uses": Range(2, 10, log=True),
    }

    def __init__(self, words: Sequence[str], features: Sequence[str], settings: BilstmSettings) -> None:
        self.vocabulary = Vocabulary(words)
        self.features = list(features)
        self.network = BilstmClassifier(len(words), len(features), settings)

    @classmethod
    def learn(cls, job: Job, settings: BilstmSettings) -> Self:
        from shelftalk.nn.training.loop import train  # Lightning is slow to import, and predicting does not need it

        torch.manual_seed(job.seed)
        vocabulary = Vocabulary.learn((item["title"] for item in job.train), settings.fewest_uses)
        judge = cls(vocabulary.words, NAMES if cls.reads_features else [], settings)
        examples = judge._examples(job.train)
        judge.network.standardize_by(examples)
        data = Data.fixed(examples, judge._examples(job.val), collate)
        schedule = triangle(settings.rate, data.steps(settings.training))
        groups = [ParameterGroup("all", list(judge.network.parameters()), schedule, WEIGHT_DECAY)]
        train(judge.network, groups, data, settings.training, job)
        judge.network.ready()
        return judge

    def _examples(self, items: Sequence[Row]) -> list[ClassifierExample]:
        examples = []
        for item, features in zip(items, feature_table(items, self.features).tolist(), strict=True):
            ids = self.vocabulary.ids(item["title"])
            good = item.get("good") == "1"
            examples.append(ClassifierExample(ids, marks=[], features=features, targets=[int(good)]))
        return examples

    def score(self, items: Sequence[Row]) -> LogOdds:
        return LogOdds(self.network.log_odds(self._examples(items))[:, 0])

    def write(self, folder: Path) -> None:
        (folder / _COLUMNS).write_text(json.dumps({"words": self.vocabulary.words, "features": self.features}))
        self.network.save_weights(folder)

    @classmethod
    def read(cls, folder: Path, settings: BilstmSettings) -> Self:
        judge = cls(**json.loads((folder / _COLUMNS).read_text()), settings=settings)
        judge.network.load_weights(folder).ready()
        return judge


class FeatureBilstm(Bilstm):
    reads_features = True
