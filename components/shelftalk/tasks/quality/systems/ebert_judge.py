"""`ebert-judge`: the eBERT encoder with the paper's features. It also names the issues."""

import json
import random
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
import torch
from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import PreTrainedModel

from shelftalk.core.question import named_issues
from shelftalk.core.system import Job
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.nn.encoder.loading import load_blueprint, load_encoder, max_positions, save_blueprint, word_embeddings
from shelftalk.nn.encoder.vocabulary import Vocabulary
from shelftalk.nn.networks.classifier import UNLABELLED, Classifier, ClassifierExample, collate, pool
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.batches import Data
from shelftalk.tasks.quality.features import NAMES, feature_table
from shelftalk.tasks.quality.issues import ISSUES
from shelftalk.tasks.quality.systems.explaining import ExplainingJudge
from shelftalk.tasks.quality.systems.judge import JudgeSettings, LogOdds
from shelftalk.tasks.quality.systems.marks import MARKS, NO_MARK, marked_words

_FEATURES = "features.json"
_PIECES_PER_WORD = 6
_CACHED_WORDS = 100_000
# The network's targets: whether the title is good, and then each issue.
_GOOD = 0
_ISSUES = slice(1, None)


class EbertJudgeSettings(JudgeSettings):
    training: Training = Training(epochs=5, validate_every=200, keep="last", clip_gradients=1.0)
    hidden: PositiveInt = 256
    encoder_rate: PositiveFloat = 2e-4
    head_rate: PositiveFloat = 2e-3
    dropout: float = Field(default=0.1, ge=0, lt=1)
    max_pieces: int = Field(default=64, ge=16, le=512)
    alone: float = Field(default=0.15, ge=0, le=1)  # the chance, in each epoch, that a title's siblings are hidden


class MarkedBert(Classifier):
    taught: Tensor  # for each issue, whether any label named it

    def __init__(self, encoder: PreTrainedModel, features: int, settings: EbertJudgeSettings) -> None:
        width = encoder.config.hidden_size
        super().__init__(2 * width, features, settings.hidden, 1 + len(ISSUES), settings.dropout)
        self.encoder = encoder
        encoder.get_input_embeddings().requires_grad_(False)
        self.register_buffer("taught", torch.zeros(len(ISSUES), dtype=torch.bool))
        self.marks = nn.Embedding(MARKS, word_embeddings(encoder).embedding_dim)
        nn.init.normal_(self.marks.weight, std=0.002)

    def encode(self, batch: Batch) -> Tensor:
        embedded = self.encoder.get_input_embeddings()(batch["ids"]) + self.marks(batch["marks"])
        states = self.encoder(inputs_embeds=embedded, attention_mask=batch["mask"]).last_hidden_state
        return pool(states, batch["mask"])


class EbertJudge(ExplainingJudge):
    settings_type = EbertJudgeSettings
    uses_ebert = True

    def __init__(
        self, encoder: PreTrainedModel, tokenizer: Tokenizer, features: Sequence[str], settings: EbertJudgeSettings
    ) -> None:
        self.tokenizer = tokenizer
        self.features = list(features)
        self.network = MarkedBert(encoder, len(features), settings)
        self._vocabulary = Vocabulary(tokenizer)
        self._room = min(settings.max_pieces, max_positions(encoder)) - 2  # beside the start and the end
        self._pieces = lru_cache(maxsize=_CACHED_WORDS)(self._split)

    @classmethod
    def learn(cls, job: Job, settings: EbertJudgeSettings) -> Self:
        from shelftalk.nn.training.loop import PeakRates, fine_tune  # Lightning is slow to import

        torch.manual_seed(job.seed)
        judge = cls(*load_encoder(job.encoder, settings.dropout), NAMES, settings)
        together = judge._examples(job.train)
        alone = judge._examples([{**item, "listings": Listings([item])} for item in job.train])
        judge.network.standardize_by(together)
        issues = torch.tensor([example.targets[_ISSUES] for example in together])
        judge.network.taught = (issues == 1).any(dim=0)

        def draw_epoch(rng: random.Random) -> list[ClassifierExample]:
            return [alone[at] if rng.random() < settings.alone else together[at] for at in range(len(together))]

        data = Data(draw_epoch, len(together), judge._examples(job.val), collate)
        rates = PeakRates(settings.encoder_rate, settings.head_rate)
        fine_tune(judge.network, judge.network.encoder, rates, data, settings.training, job)
        return judge

    def _split(self, word: str) -> list[int]:
        return self._vocabulary.split(word)[:_PIECES_PER_WORD]

    def _examples(self, items: Sequence[Row]) -> list[ClassifierExample]:
        table = feature_table(items, self.features).tolist()
        return [self._example(item, features) for item, features in zip(items, table, strict=True)]

    def _example(self, item: Row, features: list[float]) -> ClassifierExample:
        words = marked_words(item["title"], item["listings"])
        marked = [(piece, mark) for word, mark in words for piece in self._pieces(word)]
        if len(marked) > self._room:  # the middle goes, because sellers add their own words at both ends
            first_half = self._room // 2
            second_half = self._room - first_half
            marked = marked[:first_half] + marked[-second_half:]
        ids = [self._vocabulary.start, *(piece for piece, _ in marked), self._vocabulary.end]
        marks = [NO_MARK, *(mark for _, mark in marked), NO_MARK]
        return ClassifierExample(ids, marks, features, _targets(item))

    def score(self, items: Sequence[Row]) -> LogOdds:
        log_odds = self.network.log_odds(self._examples(items)).numpy()
        taught = self.network.taught.numpy()
        if not taught.any():
            return LogOdds(log_odds[:, _GOOD])
        return LogOdds(log_odds[:, _GOOD], np.where(taught, log_odds[:, _ISSUES], -np.inf))

    def write(self, folder: Path) -> None:
        save_blueprint(self.network.encoder, self.tokenizer, folder)
        (folder / _FEATURES).write_text(json.dumps(self.features))
        self.network.save_weights(folder)

    @classmethod
    def read(cls, folder: Path, settings: EbertJudgeSettings) -> Self:
        judge = cls(*load_blueprint(folder), json.loads((folder / _FEATURES).read_text()), settings)
        judge.network.load_weights(folder).ready()
        return judge


def _targets(item: Row) -> list[int]:
    good = item.get("good") == "1"
    named = named_issues(item.get("issues", "")) & ISSUES.keys()
    if not good and not named:  # it has an issue all the same, and nobody has said which
        return [0] + [UNLABELLED] * len(ISSUES)
    return [int(good)] + [int(issue in named) for issue in ISSUES]
