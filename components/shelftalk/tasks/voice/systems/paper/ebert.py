"""`ebert`: the model of Kedia, Mantha et al. (2021). The `paper` profile has its full size."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer
from torch import Tensor
from transformers import PreTrainedModel

from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.nn.decoding.generator import generate
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.encoder.loading import load_blueprint, load_encoder, max_positions, save_blueprint, word_embeddings
from shelftalk.nn.encoder.vocabulary import Vocabulary
from shelftalk.nn.network import ParameterGroup
from shelftalk.nn.networks.pairs import Pair, collate
from shelftalk.nn.networks.summarizer import Summarizer
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.schedules import noam
from shelftalk.tasks.voice.systems.paper.source import source_text, without_middle
from shelftalk.tasks.voice.systems.paper.spelling import Speller, WordPieceSpeller, load_speller
from shelftalk.tasks.voice.systems.paper.word_pieces import repeats_a_trigram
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

    def __init__(self, encoder: PreTrainedModel, tokenizer: Tokenizer, settings: SummarizerSettings) -> None:
        self.settings = settings
        self.tokenizer = tokenizer
        self._max_pieces = min(settings.max_pieces, max_positions(encoder))
        vocabulary = Vocabulary(tokenizer)
        self._vocabulary = vocabulary
        self._speller: Speller | WordPieceSpeller = Speller(vocabulary)
        embeddings = self.first_embeddings(encoder)
        self.network = Summarizer(
            encoder, embeddings, settings.decoder, vocabulary.start, vocabulary.end, settings.label_smoothing
        )

    @classmethod
    def new_encoder(cls, job: Job, settings: Any) -> tuple[PreTrainedModel, Tokenizer]:
        return load_encoder(job.encoder, settings.encoder_dropout)

    def first_embeddings(self, encoder: PreTrainedModel) -> Tensor:
        """What the decoder's embeddings are before training."""
        return word_embeddings(encoder).weight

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
        vocabulary = self._vocabulary
        source = [vocabulary.start, *vocabulary.split(source_text(row)), vocabulary.end]
        target = vocabulary.split(plain(label))[: self.settings.search.max_length]
        return Pair(without_middle(source, self._max_pieces), [*target, vocabulary.end] if label else [])

    def _has_no_repeat(self, tokens: tuple[int, ...]) -> bool:
        if tokens[-1] == self._vocabulary.end:
            return not repeats_a_trigram(self._speller.words(tokens[:-1]))
        return not repeats_a_trigram(self._speller.words(tokens)[:-1])  # the last word may still grow

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        examples = [self._pair(row) for row in rows]
        beams = generate(self.network, examples, collate, self.settings.search, self._has_no_repeat)
        return [self._candidates(beam, row) for row, beam in zip(rows, beams, strict=True)]

    def _candidates(self, beam: Sequence[Hypothesis], row: Row) -> Candidates:
        candidates = []
        for hypothesis in beam:
            title = self._speller.title(hypothesis.tokens, source_text(row))
            if title is not None:
                candidates.append(Candidate(title, math.exp(hypothesis.log_probability)))
        return candidates

    def save(self, folder: Path) -> None:
        save_blueprint(self.network.encoder, self.tokenizer, folder)
        self._speller.save(folder)
        self.network.save_weights(folder)

    @classmethod
    def load(cls, folder: Path, settings: SummarizerSettings, lexicon: Lexicon) -> Self:
        system = cls(*load_blueprint(folder), settings)
        system._speller = load_speller(folder, system._vocabulary)
        system.network.load_weights(folder).ready()
        return system
