"""`ebert`: the model of Kedia, Mantha et al. (2021). The `paper` profile has its full size."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer
from torch import Tensor
from transformers import BertModel

from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.nn.decoding.generator import generate
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.encoder.loading import load_blueprint, load_encoder, save_blueprint
from shelftalk.nn.network import ParameterGroup
from shelftalk.nn.networks.pairs import Pair, collate
from shelftalk.nn.networks.summarizer import Summarizer
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.schedules import noam
from shelftalk.tasks.voice.systems.paper.source import source_text, without_middle
from shelftalk.tasks.voice.systems.paper.word_pieces import join_pieces, repeats_a_trigram
from shelftalk.text.clean import plain
from shelftalk.text.lexicon import Lexicon


class SummarizerSettings(Settings):
    training: Training = Training(epochs=5, validate_every=400, clip_gradients=1.0)
    decoder: DecoderSize = DecoderSize(layers=2, width=384, heads=6, feed_forward=768, dropout=0.1)
    search: Search = Search()
    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    max_pieces: int = Field(default=128, ge=16, le=512)


class EbertSettings(SummarizerSettings):
    # A rate peaks at base / sqrt(warmup).
    encoder_base: PositiveFloat = 2e-3
    encoder_warmup: PositiveInt = 300
    decoder_base: PositiveFloat = 2e-2
    decoder_warmup: PositiveInt = 200
    encoder_dropout: float = Field(default=0.1, ge=0, lt=1)


class Ebert(System[Candidates]):
    settings_type: ClassVar[type[Settings]] = EbertSettings
    uses_ebert = True

    def __init__(self, encoder: BertModel, tokenizer: Tokenizer, settings: SummarizerSettings) -> None:
        self.settings = settings
        self.tokenizer = tokenizer
        self._max_pieces = min(settings.max_pieces, encoder.config.max_position_embeddings)
        start, end = tokenizer.encode("").ids  # [CLS] and [SEP]
        self.network = Summarizer(
            encoder, self.first_embeddings(encoder), settings.decoder, start, end, settings.label_smoothing
        )

    @classmethod
    def new_encoder(cls, job: Job, settings: Any) -> tuple[BertModel, Tokenizer]:
        return load_encoder(job.encoder, settings.encoder_dropout)

    def first_embeddings(self, encoder: BertModel) -> Tensor:
        """What the decoder's embeddings are before training."""
        return encoder.embeddings.word_embeddings.weight

    def groups(self, settings: Any) -> list[ParameterGroup]:
        in_encoder, in_decoder = self.network.split_parameters(self.network.encoder)
        return [
            ParameterGroup("encoder", in_encoder, noam(settings.encoder_base, settings.encoder_warmup)),
            ParameterGroup("decoder", in_decoder, noam(settings.decoder_base, settings.decoder_warmup)),
        ]

    @classmethod
    def fit(cls, job: Job, settings: SummarizerSettings) -> Self:
        from shelftalk.nn.training.loop import train  # Lightning is slow to import, and predicting does not need it

        torch.manual_seed(job.seed)
        encoder, tokenizer = cls.new_encoder(job, settings)
        system = cls(encoder, tokenizer, settings)
        data = Data.fixed(system._labelled_pairs(job.train), system._labelled_pairs(job.val), collate)
        train(system.network, system.groups(settings), data, settings.training, job)
        system.network.ready()
        return system

    def _labelled_pairs(self, rows: Sequence[Row]) -> list[Pair]:
        return [self._pair(row, row["voice_title"]) for row in rows]

    def _pair(self, row: Row, label: str = "") -> Pair:
        source = without_middle(self.tokenizer.encode(source_text(row)).ids, self._max_pieces)
        target = self.tokenizer.encode(plain(label), add_special_tokens=False).ids[: self.settings.search.max_length]
        return Pair(source, [*target, self.network.end_token] if label else [])

    def _words(self, tokens: Sequence[int], source: str = "") -> list[str]:
        return join_pieces([self.tokenizer.id_to_token(token) or "" for token in tokens], source)

    def _has_no_repeat(self, tokens: tuple[int, ...]) -> bool:
        # The last word may still grow, or is the end token.
        return not repeats_a_trigram(self._words(tokens)[:-1])

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        examples = [self._pair(row) for row in rows]
        beams = generate(self.network, examples, collate, self.settings.search, self._has_no_repeat)
        return [[self._candidate(each, row) for each in beam] for row, beam in zip(rows, beams, strict=True)]

    def _candidate(self, hypothesis: Hypothesis, row: Row) -> Candidate:
        words = self._words(hypothesis.tokens, source_text(row))
        return Candidate(" ".join(words), math.exp(hypothesis.log_probability))

    def save(self, folder: Path) -> None:
        save_blueprint(self.network.encoder, self.tokenizer, folder)
        self.network.save_weights(folder)

    @classmethod
    def load(cls, folder: Path, settings: SummarizerSettings, lexicon: Lexicon) -> Self:
        system = cls(*load_blueprint(folder), settings)
        system.network.load_weights(folder).ready()
        return system
