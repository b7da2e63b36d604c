"""`ebert-fusion`: the pointer, on a digest of a product's listings. It also restores case and punctuation."""

import json
import math
import random
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer

from shelftalk.listings.product import Listings
from shelftalk.nn import exported
from shelftalk.nn.pointer_example import StyledExample, StyledHypothesis
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.product.digest import Digest, digest
from shelftalk.product.fusion_examples import ExampleMaker, vary
from shelftalk.product.identity import doubts, without_strays
from shelftalk.product.phrasing import Phrasing
from shelftalk.product.styles import Style, put_together
from shelftalk.settings import Settings
from shelftalk.system import Candidate, Job, Row, System
from shelftalk.text.lexicon import Lexicon

# torch takes seconds to import, and an exported network does not need it.
if TYPE_CHECKING:
    from transformers import BertModel

    from shelftalk.nn.styled_pointer import StyledPointer
    from shelftalk.nn.tensors import Batch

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
        self,
        network: "StyledPointer | exported.ExportedStyledPointer",
        maker: ExampleMaker,
        phrasing: Phrasing,
        settings: FusionSettings,
    ) -> None:
        self.network, self.maker, self.phrasing, self.settings = network, maker, phrasing, settings
        self.typical: list[Batch] = []  # of its training, for the export

    @classmethod
    def around(
        cls, encoder: "BertModel", tokenizer: Tokenizer, style: Style, phrasing: Phrasing, settings: FusionSettings
    ) -> Self:
        from shelftalk.nn.styled_pointer import StyledPointer

        maker = ExampleMaker(tokenizer, style, min(settings.max_pieces, encoder.config.max_position_embeddings))
        classes = [len(values) for values in maker.classes]
        network = StyledPointer(encoder, settings.decoder, len(maker.closed), settings.label_smoothing, classes)
        return cls(network, maker, phrasing, settings)

    @classmethod
    def fit(cls, job: Job, settings: FusionSettings) -> Self:
        import torch

        from shelftalk.nn.batches import Data
        from shelftalk.nn.encoder import load_encoder
        from shelftalk.nn.styled_pointer import collate
        from shelftalk.nn.training import fine_tune

        torch.manual_seed(job.seed)
        digests = [digest(item["listings"]) for item in job.train]
        titles = [item["product_title"] for item in job.train]
        sources = [[atom.text for atom in each.atoms] for each in digests]
        style = Style.learn(list(zip(titles, sources, strict=True)), settings.fewest_uses)
        phrasing = Phrasing.learn(titles, style.closed)
        system = cls.around(*load_encoder(job.encoder, settings.encoder_dropout), style, phrasing, settings)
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
        network = cast("StyledPointer", system.network)
        fine_tune(network, network.encoder, rates, data, settings.training, job)
        system.typical = data.typical_batches()
        return system

    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        digests = [digest(without_strays(row["listings"])) for row in rows]
        examples = [self.maker.make(each) for each in digests]
        found = self.network.generate_styled(examples, self.settings.search)
        return list(map(self._titles, digests, examples, found))

    def _titles(self, given: Digest, example: StyledExample, found: Sequence[StyledHypothesis]) -> list[Candidate]:
        spellings = ChainMap(self.maker.style.spellings, given.spellings)
        candidates = []
        for (tokens, score), classes in found:
            styled = self.phrasing.mend(self.maker.styled(example, tokens, classes), given.listings)
            candidates.append(Candidate(put_together(styled, spellings), math.exp(score)))
        return _surest_first(candidates, given.listings)

    def save(self, folder: Path) -> None:
        from shelftalk.nn.encoder import save_blueprint
        from shelftalk.nn.export import export

        network = cast("StyledPointer", self.network)
        save_blueprint(network.encoder, self.maker.tokenizer, folder)
        (folder / _STYLE).write_text(json.dumps(asdict(self.maker.style)))
        (folder / _PHRASING).write_text(self.phrasing.model_dump_json())
        network.save_weights(folder)
        export(network, self.typical, folder)

    @classmethod
    def load(cls, folder: Path, settings: FusionSettings, lexicon: Lexicon) -> Self:
        style = Style(**json.loads((folder / _STYLE).read_text()))
        phrasing = Phrasing.model_validate_json((folder / _PHRASING).read_text())
        if exported.suits(folder):
            tokenizer, places = exported.load_tokenizer(folder)
            maker = ExampleMaker(tokenizer, style, min(settings.max_pieces, places))
            return cls(exported.ExportedStyledPointer(folder), maker, phrasing, settings)
        from shelftalk.nn.encoder import load_blueprint

        system = cls.around(*load_blueprint(folder), style, phrasing, settings)
        cast("StyledPointer", system.network).load_weights(folder).ready()
        return system


def _surest_first(candidates: list[Candidate], listings: Listings) -> list[Candidate]:
    counts = doubts([each.text for each in candidates], listings)
    weights = {each: each.confidence * _LEFT_BY_A_DOUBT**n for each, n in zip(candidates, counts, strict=True)}
    return sorted(candidates, key=lambda each: -weights[each])
