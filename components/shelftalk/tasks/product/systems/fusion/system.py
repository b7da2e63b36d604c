"""`ebert-fusion`: the pointer, on a summary of a product's listings. It also restores case and punctuation."""

import json
import math
import random
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer

from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.nn.export.runtime import ExportedStyledPointer
from shelftalk.nn.pointer import files as pointer_files
from shelftalk.nn.pointer.example import StyledExample, StyledHypothesis
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.tasks.product.evidence.agreement import evidence_of
from shelftalk.tasks.product.systems.consensus.system import consensus
from shelftalk.tasks.product.systems.fusion.examples import ExampleMaker, vary
from shelftalk.tasks.product.systems.fusion.familiarity import drops_unknown_words, familiar_words
from shelftalk.tasks.product.systems.fusion.identity import doubts, without_strays
from shelftalk.tasks.product.systems.fusion.phrasing import Phrasing
from shelftalk.tasks.product.systems.fusion.repair import repaired
from shelftalk.tasks.product.systems.fusion.styles import Style, put_together
from shelftalk.tasks.product.systems.fusion.summary import Summary, summary_of
from shelftalk.text.lexicon import Lexicon

# torch takes seconds to import, and an exported network does not need it.
if TYPE_CHECKING:
    from transformers import BertModel

    from shelftalk.nn.pointer.styled import StyledPointer

_STYLE, _PHRASING, _FAMILIAR = "style.json", "phrasing.json", "familiar.json"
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
    least_confidence: float = Field(default=0.1, ge=0, le=1)  # under which `consensus` writes the title


class EbertFusion(System[Candidates]):
    settings_type = FusionSettings
    uses_ebert = True

    def __init__(
        self,
        network: "StyledPointer | ExportedStyledPointer",
        save_network: pointer_files.Saver,
        maker: ExampleMaker,
        phrasing: Phrasing,
        familiar: frozenset[str] | None,
        settings: FusionSettings,
        lexicon: Lexicon,
    ) -> None:
        self.lexicon = lexicon
        self.familiar = familiar
        self.network, self._save_network, self.settings = network, save_network, settings
        self.maker, self.phrasing = maker, phrasing

    @classmethod
    def fit(cls, job: Job, settings: FusionSettings) -> Self:
        import torch

        from shelftalk.nn.encoder.loading import load_encoder
        from shelftalk.nn.pointer.styled import collate
        from shelftalk.nn.training.batches import Data
        from shelftalk.nn.training.loop import fine_tune

        torch.manual_seed(job.seed)
        summaries = [summary_of(item["listings"]) for item in job.train]
        titles = [item["product_title"] for item in job.train]
        sources = [[atom.text for atom in each.atoms] for each in summaries]
        style = Style.learn(list(zip(titles, sources, strict=True)), settings.fewest_uses)
        encoder, tokenizer = load_encoder(job.encoder, settings.encoder_dropout)
        maker = _maker(tokenizer, encoder.config.max_position_embeddings, style, settings)
        plain = list(map(maker.make, summaries, titles))

        def draw_epoch(rng: random.Random) -> list[StyledExample]:
            varied = (vary(item["listings"], job.train, rng, settings.strays, settings.thin_out) for item in job.train)
            return [
                maker.make(summary_of(listings), title) if listings else example
                for listings, title, example in zip(varied, titles, plain, strict=True)
            ]

        val = [maker.make(summary_of(item["listings"]), item["product_title"]) for item in job.val]
        network, data = _network(maker, settings, encoder), Data(draw_epoch, len(plain), val, collate)
        fine_tune(network, encoder, (settings.encoder_rate, settings.decoder_rate), data, settings.training, job)
        save_network = pointer_files.exporting(network, tokenizer, data.typical_batches())
        phrasing = Phrasing.learn(titles, style.closed)
        familiar = familiar_words(item["listings"] for item in job.train)
        return cls(network, save_network, maker, phrasing, familiar, settings, job.lexicon)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        summaries = [summary_of(without_strays(row["listings"])) for row in rows]
        examples = [self.maker.make(each) for each in summaries]
        found = self.network.generate_styled(examples, self.settings.search)
        written = map(self._titles, summaries, examples, found)
        return [self._faithful(candidates, row["listings"]) for candidates, row in zip(written, rows, strict=True)]

    def _faithful(self, candidates: list[Candidate], listings: Listings) -> list[Candidate]:
        evidence = evidence_of(listings, self.lexicon)
        mended = [each._replace(text=repaired(each.text, evidence, self.phrasing.set_phrases)) for each in candidates]
        if not mended or mended[0].confidence < self.settings.least_confidence:
            return consensus(listings, self.lexicon)
        if self.familiar is not None and drops_unknown_words(mended[0].text, evidence, self.familiar):
            return consensus(listings, self.lexicon)
        return mended

    def _titles(self, given: Summary, example: StyledExample, found: Sequence[StyledHypothesis]) -> list[Candidate]:
        spellings = ChainMap(self.maker.style.spellings, given.spellings)
        candidates = []
        for (tokens, score), classes in found:
            styled = self.phrasing.mend(self.maker.styled(example, tokens, classes), given.listings)
            candidates.append(Candidate(put_together(styled, spellings), math.exp(score)))
        return _surest_first(candidates, given.listings)

    def save(self, folder: Path) -> None:
        self._save_network(folder)
        (folder / _STYLE).write_text(json.dumps(asdict(self.maker.style)))
        (folder / _PHRASING).write_text(self.phrasing.model_dump_json())
        if self.familiar is not None:
            (folder / _FAMILIAR).write_text(json.dumps(sorted(self.familiar)))

    @classmethod
    def load(cls, folder: Path, settings: FusionSettings, lexicon: Lexicon) -> Self:
        style = Style(**json.loads((folder / _STYLE).read_text()))
        phrasing = Phrasing.model_validate_json((folder / _PHRASING).read_text())
        maker = _maker(*pointer_files.load_tokenizer(folder), style, settings)
        network = pointer_files.load_network(folder, ExportedStyledPointer, partial(_network, maker, settings))
        # A model of format 1 has no such list.
        familiar = frozenset(json.loads((folder / _FAMILIAR).read_text())) if (folder / _FAMILIAR).exists() else None
        return cls(network, pointer_files.copying(folder), maker, phrasing, familiar, settings, lexicon)


def _maker(tokenizer: Tokenizer, places: int, style: Style, settings: FusionSettings) -> ExampleMaker:
    return ExampleMaker(tokenizer, style, min(settings.max_pieces, places))


def _network(maker: ExampleMaker, settings: FusionSettings, encoder: "BertModel") -> "StyledPointer":
    from shelftalk.nn.pointer.styled import StyledPointer

    classes = [len(values) for values in maker.classes]
    return StyledPointer(encoder, settings.decoder, len(maker.closed), settings.label_smoothing, classes)


def _surest_first(candidates: list[Candidate], listings: Listings) -> list[Candidate]:
    counts = doubts([each.text for each in candidates], listings)
    weights = {each: each.confidence * _LEFT_BY_A_DOUBT**n for each, n in zip(candidates, counts, strict=True)}
    return sorted(candidates, key=lambda each: -weights[each])
