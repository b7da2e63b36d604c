"""`ebert-fusion`: the pointer, on a digest of a product's listings. It also restores case and punctuation."""

import json
import math
import random
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Self

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer
from transformers import BertModel

from shelftalk.listings.product import Listings
from shelftalk.nn.batches import Data, by_length
from shelftalk.nn.encoder import load_blueprint, load_encoder, save_blueprint
from shelftalk.nn.generator import generate
from shelftalk.nn.pointer_example import END
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.nn.styled_pointer import StyledExample, StyledPointer, collate
from shelftalk.product.digest import digest
from shelftalk.product.fusion_examples import ExampleMaker, vary
from shelftalk.product.identity import doubts, without_strays
from shelftalk.product.phrasing import Phrasing
from shelftalk.product.styles import Style, put_together
from shelftalk.settings import Settings
from shelftalk.system import Candidate, Job, Row, System
from shelftalk.text.lexicon import Lexicon

_STYLE, _PHRASING = "style.json", "phrasing.json"
_LEFT_BY_A_DOUBT = 0.22  # of a title's probability. A cut model number may name another product.


class FusionSettings(Settings):
    training: Training = Training(epochs=12, validate_every=500, keep="last", clip_gradients=1.0)
    decoder: DecoderSize = DecoderSize(layers=2, width=256, heads=4, feed_forward=768, dropout=0.1)
    search: Search = Search(beam=4, alpha=0.6, min_length=1, max_length=32)
    encoder_rate: PositiveFloat = 3e-4
    decoder_rate: PositiveFloat = 1e-3
    encoder_dropout: float = Field(default=0.1, ge=0, lt=1)
    label_smoothing: float = Field(default=0.02, ge=0, lt=1)
    max_pieces: int = Field(default=48, ge=16, le=512)
    fewest_uses: PositiveInt = 5  # of a word that curators add, for it to join the closed list
    # The chance, in each epoch, that a product gets listings of others, and that it loses some of its own.
    strays: float = Field(default=0.25, ge=0, le=1)
    thin_out: float = Field(default=0.2, ge=0, le=1)


class EbertFusion(System):
    settings_type = FusionSettings
    uses_ebert = True

    def __init__(
        self, encoder: BertModel, tokenizer: Tokenizer, style: Style, phrasing: Phrasing, settings: FusionSettings
    ) -> None:
        self.phrasing, self.settings = phrasing, settings
        self.maker = ExampleMaker(tokenizer, style, min(settings.max_pieces, encoder.config.max_position_embeddings))
        closed, classes = len(self.maker.closed), [len(values) for values in self.maker.classes]
        self.network = StyledPointer(encoder, settings.decoder, closed, settings.label_smoothing, classes)

    @classmethod
    def fit(cls, job: Job, settings: FusionSettings) -> Self:
        from shelftalk.nn.training import fine_tune  # Lightning is slow to import, and predicting does not need it

        torch.manual_seed(job.seed)
        digests = [digest(item["listings"]) for item in job.train]
        titles = [item["product_title"] for item in job.train]
        sources = [[atom.text for atom in each.atoms] for each in digests]
        style = Style.learn(list(zip(titles, sources, strict=True)), settings.fewest_uses)
        phrasing = Phrasing.learn(titles, style.closed)
        system = cls(*load_encoder(job.encoder, settings.encoder_dropout), style, phrasing, settings)
        plain = list(map(system.maker.make, digests, titles))

        def draw_epoch(rng: random.Random) -> list[StyledExample]:
            varied = (vary(item["listings"], job.train, rng, settings.strays, settings.thin_out) for item in job.train)
            return [
                system.maker.make(digest(listings), title) if listings else example
                for listings, title, example in zip(varied, titles, plain, strict=True)
            ]

        val = [system.maker.make(digest(item["listings"]), item["product_title"]) for item in job.val]
        rates = (settings.encoder_rate, settings.decoder_rate)
        data = Data(draw_epoch, len(plain), val, collate)
        fine_tune(system.network, system.network.encoder, rates, data, settings.training, job)
        return system

    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        digests = [digest(without_strays(row["listings"])) for row in rows]
        examples = [self.maker.make(each) for each in digests]
        found = generate(self.network, examples, collate, self.settings.search)
        written = [(at, hypothesis) for at, hypotheses in enumerate(found) for hypothesis in hypotheses]
        targets = [replace(examples[at], target=[*hypothesis.tokens, END]) for at, hypothesis in written]
        classes: dict[int, list[list[int]]] = {}
        for members in by_length(targets, self.settings.search.examples_per_batch):
            batch = self.network.on_device(collate([targets[at] for at in members]))
            classes.update(zip(members, self.network.styles(batch), strict=True))
        candidates: list[list[Candidate]] = [[] for _ in rows]
        for number, (at, hypothesis) in enumerate(written):
            spellings = ChainMap(self.maker.style.spellings, digests[at].spellings)
            styled = self.phrasing.mend(self.maker.styled(targets[number], classes[number]), digests[at].listings)
            candidates[at].append(Candidate(put_together(styled, spellings), math.exp(hypothesis.log_probability)))
        return [_surest_first(found, each.listings) for found, each in zip(candidates, digests, strict=True)]

    def save(self, folder: Path) -> None:
        save_blueprint(self.network.encoder, self.maker.tokenizer, folder)
        (folder / _STYLE).write_text(json.dumps(asdict(self.maker.style)))
        (folder / _PHRASING).write_text(self.phrasing.model_dump_json())
        self.network.save_weights(folder)

    @classmethod
    def load(cls, folder: Path, settings: FusionSettings, lexicon: Lexicon) -> Self:
        style = Style(**json.loads((folder / _STYLE).read_text()))
        phrasing = Phrasing.model_validate_json((folder / _PHRASING).read_text())
        system = cls(*load_blueprint(folder), style, phrasing, settings)
        system.network.load_weights(folder).ready()
        return system


def _surest_first(candidates: list[Candidate], listings: Listings) -> list[Candidate]:
    counts = doubts([each.text for each in candidates], listings)
    weights = {each: each.confidence * _LEFT_BY_A_DOUBT**n for each, n in zip(candidates, counts, strict=True)}
    return sorted(candidates, key=lambda each: -weights[each])
