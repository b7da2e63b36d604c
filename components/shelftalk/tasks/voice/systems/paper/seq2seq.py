"""`seq2seq`: LSTMs with attention, on whole words. It can write only the words of its vocabulary."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import torch
from pydantic import Field, PositiveFloat, PositiveInt

from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.nn.decoding.generator import generate
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.network import ParameterGroup
from shelftalk.nn.networks.pairs import Pair, collate
from shelftalk.nn.networks.recurrent import END, SPECIAL, UNKNOWN, Recurrent, RecurrentSize
from shelftalk.nn.settings import Search, Training
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.schedules import constant, triangle
from shelftalk.tasks.voice.systems.paper.source import source_text, without_middle
from shelftalk.tasks.voice.systems.paper.treebank import Treebank
from shelftalk.text.clean import plain
from shelftalk.text.lexicon import Lexicon

_BLUEPRINT = "blueprint.json"


class RecurrentSettings(Settings):
    training: Training = Training(epochs=8, validate_every=300, clip_gradients=2.0)
    search: Search = Search(beam=4, ranking="mean", min_length=5, max_length=35)
    rate: PositiveFloat = 3e-3  # Adam's peak; Adagrad keeps it throughout
    max_words: int = Field(default=50, ge=2)  # of the source


class Seq2SeqSettings(RecurrentSettings):
    size: RecurrentSize = RecurrentSize(dropout=0.2)
    vocabulary: PositiveInt = 50_000
    fewest_uses: PositiveInt = 2  # the products that must have a word


class _Encoded(NamedTuple):
    pair: Pair
    extra_words: list[str]  # of the source, outside the vocabulary. Their ids follow the vocabulary's.


class Seq2Seq(System[Candidates]):
    settings_type: ClassVar[type[Settings]] = Seq2SeqSettings
    copies: ClassVar[bool] = False

    def __init__(
        self, words: Sequence[str], size: RecurrentSize, settings: RecurrentSettings, lexicon: Lexicon
    ) -> None:
        self.words = list(words)
        self.size = size
        self.settings = settings
        self.treebank = Treebank(lexicon)
        self._ids = {word: at for at, word in enumerate(words)}
        coverage_weight = getattr(settings, "coverage_weight", None)  # only `ptrnet-coverage` has one
        self.network = Recurrent(len(words), size, self.copies, coverage_weight)

    @classmethod
    def fit(cls, job: Job, settings: Any) -> Self:
        torch.manual_seed(job.seed)
        return cls(_vocabulary(job, settings), settings.size, settings, job.lexicon).learn(job)

    def learn(self, job: Job) -> Self:
        from shelftalk.nn.training.loop import train  # Lightning is slow to import, and predicting does not need it

        data = Data.fixed(self._labelled_pairs(job.train), self._labelled_pairs(job.val), collate)
        training = self.settings.training
        rate = self.settings.rate
        schedule = constant(rate) if training.optimizer == "adagrad" else triangle(rate, data.steps(training))
        train(self.network, [ParameterGroup("all", list(self.network.parameters()), schedule)], data, training, job)
        self.network.ready()
        return self

    def _labelled_pairs(self, rows: Sequence[Row]) -> list[Pair]:
        return [self._pair(row, row["voice_title"]).pair for row in rows]

    def _pair(self, row: Row, label: str = "") -> _Encoded:
        source = without_middle(self.treebank.split(source_text(row)), self.settings.max_words) or [SPECIAL[UNKNOWN]]
        target = self.treebank.split(plain(label))[: self.settings.search.max_length]
        extra_words = [word for word in dict.fromkeys(source) if word not in self._ids] if self.copies else []
        extra_ids = {word: at for at, word in enumerate(extra_words, start=len(self.words))}

        def ids_of(words: Sequence[str]) -> list[int]:
            return [self._ids.get(word, extra_ids.get(word, UNKNOWN)) for word in words]

        return _Encoded(Pair(ids_of(source), [*ids_of(target), END] if label else []), extra_words)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        inputs = [self._pair(row) for row in rows]
        beams = generate(self.network, [given.pair for given in inputs], collate, self.settings.search)
        return [
            [self._candidate(hypothesis, given.extra_words) for hypothesis in beam]
            for given, beam in zip(inputs, beams, strict=True)
        ]

    def _candidate(self, hypothesis: Hypothesis, extra_words: Sequence[str]) -> Candidate:
        known = len(self.words)
        words = [self.words[at] if at < known else extra_words[at - known] for at in hypothesis.tokens]
        return Candidate(self.treebank.join(words), math.exp(hypothesis.log_probability))

    def save(self, folder: Path) -> None:
        (folder / _BLUEPRINT).write_text(json.dumps({"words": self.words, "size": self.size.model_dump()}))
        self.network.save_weights(folder)

    @classmethod
    def like(cls, folder: Path, settings: RecurrentSettings, lexicon: Lexicon) -> Self:
        """With the vocabulary and size of a saved one, and fresh weights."""
        stored = json.loads((folder / _BLUEPRINT).read_text())
        return cls(stored["words"], RecurrentSize.parse(stored["size"]), settings, lexicon)

    @classmethod
    def load(cls, folder: Path, settings: RecurrentSettings, lexicon: Lexicon) -> Self:
        system = cls.like(folder, settings, lexicon)
        system.network.load_weights(folder).ready()
        return system


def _vocabulary(job: Job, settings: Seq2SeqSettings) -> list[str]:
    treebank = Treebank(job.lexicon)
    products_with: Counter[str] = Counter()
    for row in job.train:
        words = treebank.split(f"{source_text(row)} {plain(row['voice_title'])}")
        products_with.update(list(dict.fromkeys(words)))  # a set would make the order of ties differ from run to run
    commonest = products_with.most_common(settings.vocabulary)
    return [*SPECIAL, *(word for word, count in commonest if count >= settings.fewest_uses)]
