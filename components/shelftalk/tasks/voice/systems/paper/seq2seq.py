"""`seq2seq`: LSTMs with attention, on whole words. It can write only the words of its vocabulary."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import Field, PositiveFloat, PositiveInt

from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.nn.decoding.generator import generate
from shelftalk.nn.network import Group
from shelftalk.nn.networks.pairs import Pair, collate
from shelftalk.nn.networks.recurrent import END, SPECIAL, UNKNOWN, Recurrent, RecurrentSize
from shelftalk.nn.settings import Search, Training
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.schedules import triangle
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


class Seq2Seq(System[Candidates]):
    settings_type: ClassVar[type[Settings]] = Seq2SeqSettings
    copies: ClassVar[bool] = False

    def __init__(
        self, words: Sequence[str], size: RecurrentSize, settings: RecurrentSettings, lexicon: Lexicon
    ) -> None:
        self.words, self.size, self.settings, self.treebank = list(words), size, settings, Treebank(lexicon)
        self._ids = {word: at for at, word in enumerate(words)}
        self.network = Recurrent(len(words), size, self.copies, getattr(settings, "coverage_weight", None))

    @classmethod
    def fit(cls, job: Job, settings: Any) -> Self:
        torch.manual_seed(job.seed)
        split = Treebank(job.lexicon).split
        texts = (f"{source_text(row)} {plain(row['voice_title'])}" for row in job.train)
        counts = Counter(word for text in texts for word in dict.fromkeys(split(text)))
        words = [word for word, count in counts.most_common(settings.vocabulary) if count >= settings.fewest_uses]
        return cls([*SPECIAL, *words], settings.size, settings, job.lexicon).learn(job)

    def learn(self, job: Job) -> Self:
        from shelftalk.nn.training.loop import train  # Lightning is slow to import, and predicting does not need it

        pairs, val = ([self._pair(row, row["voice_title"])[0] for row in rows] for rows in (job.train, job.val))
        data, training, rate = (
            Data(lambda _: pairs, len(pairs), val, collate),
            self.settings.training,
            self.settings.rate,
        )
        schedule = (lambda _: rate) if training.optimizer == "adagrad" else triangle(rate, data.steps(training))
        train(self.network, [Group("all", list(self.network.parameters()), schedule)], data, training, job)
        self.network.ready()
        return self

    def _pair(self, row: Row, label: str = "") -> tuple[Pair, list[str]]:
        """With the source's words that are outside the vocabulary."""
        source = without_middle(self.treebank.split(source_text(row)), self.settings.max_words) or [SPECIAL[UNKNOWN]]
        others = [word for word in dict.fromkeys(source) if word not in self._ids] if self.copies else []
        other_ids = {word: at for at, word in enumerate(others, start=len(self.words))}
        target = self.treebank.split(plain(label))[: self.settings.search.max_length]
        source_ids, target_ids = ([self._ids.get(w, other_ids.get(w, UNKNOWN)) for w in ws] for ws in (source, target))
        return Pair(source_ids, [*target_ids, END] if label else []), others

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        pairs = [self._pair(row) for row in rows]
        found = generate(self.network, [pair for pair, _ in pairs], collate, self.settings.search)
        return [
            [Candidate(self._text(tokens, others), math.exp(score)) for tokens, score in hypotheses]
            for (_, others), hypotheses in zip(pairs, found, strict=True)
        ]

    def _text(self, tokens: Sequence[int], others: Sequence[str]) -> str:
        known = len(self.words)
        return self.treebank.join([self.words[at] if at < known else others[at - known] for at in tokens])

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
