"""`ebert-fusion`: the pointer, on a summary of a product's listings. It also restores case and punctuation."""

import json
import math
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Self

from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.nn.pointer.example import StyledExample, StyledHypothesis
from shelftalk.nn.pointer.stored import ReadyPointer, StoredPointer
from shelftalk.tasks.product.evidence.agreement import evidence_of
from shelftalk.tasks.product.systems.consensus.system import consensus
from shelftalk.tasks.product.systems.fusion.amounts import drops_the_amount
from shelftalk.tasks.product.systems.fusion.examples import StyledExampleMaker
from shelftalk.tasks.product.systems.fusion.familiarity import drops_unknown_words, familiar_words
from shelftalk.tasks.product.systems.fusion.identity import doubts, without_strays
from shelftalk.tasks.product.systems.fusion.phrasing import Phrasing
from shelftalk.tasks.product.systems.fusion.repair import repaired
from shelftalk.tasks.product.systems.fusion.settings import FusionSettings
from shelftalk.tasks.product.systems.fusion.styles import Style, put_together
from shelftalk.tasks.product.systems.fusion.summary import Summary, summary_of
from shelftalk.text.lexicon import Lexicon

_STYLE = "style.json"
_PHRASING = "phrasing.json"
_FAMILIAR = "familiar.json"
_LEFT_BY_A_DOUBT = 0.22  # of a title's probability. A cut model number may name another product.


class EbertFusion(System[Candidates]):
    settings_type = FusionSettings
    uses_ebert = True

    def __init__(
        self,
        pointer: ReadyPointer,
        style: Style,
        phrasing: Phrasing,
        familiar: frozenset[str] | None,
        settings: FusionSettings,
        lexicon: Lexicon,
    ) -> None:
        self._pointer = pointer
        self.network = pointer.network
        self.maker = StyledExampleMaker(pointer.tokenizer, style, min(settings.max_pieces, pointer.max_positions))
        self.style = style
        self.phrasing = phrasing
        self.familiar = familiar
        self.settings = settings
        self.lexicon = lexicon

    @classmethod
    def fit(cls, job: Job, settings: FusionSettings) -> Self:
        from shelftalk.tasks.product.systems.fusion.training import train_fusion  # a stored model needs no torch

        pointer, style = train_fusion(job, settings)
        phrasing = Phrasing.learn([item["product_title"] for item in job.train], style.closed)
        familiar = familiar_words(item["listings"] for item in job.train)
        return cls(pointer, style, phrasing, familiar, settings, job.lexicon)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        summaries = [summary_of(without_strays(row["listings"])) for row in rows]
        examples = [self.maker.make(each) for each in summaries]
        found = self.network.generate_styled(examples, self.settings.search)
        written = map(self._titles, summaries, examples, found)
        return [self._faithful(candidates, row["listings"]) for candidates, row in zip(written, rows, strict=True)]

    def _faithful(self, candidates: list[Candidate], listings: Listings) -> list[Candidate]:
        """The network's titles, repaired. Where it cannot be trusted, that of `consensus`."""
        evidence = evidence_of(listings, self.lexicon)
        mended = [each._replace(text=repaired(each.text, evidence, self.phrasing.set_phrases)) for each in candidates]
        if not mended or mended[0].confidence < self.settings.least_confidence:
            return consensus(listings, self.lexicon)
        if self.familiar is not None and drops_unknown_words(mended[0].text, evidence, self.familiar):
            return consensus(listings, self.lexicon)
        if drops_the_amount(mended[0].text, evidence):
            return consensus(listings, self.lexicon)
        return mended

    def _titles(self, given: Summary, example: StyledExample, found: Sequence[StyledHypothesis]) -> list[Candidate]:
        spellings = ChainMap(self.style.spellings, given.spellings)
        candidates = []
        for (tokens, score), classes in found:
            styled = self.phrasing.mend(self.maker.styled(example, tokens, classes), given.listings)
            candidates.append(Candidate(put_together(styled, spellings), math.exp(score)))
        return _surest_first(candidates, given.listings)

    def save(self, folder: Path) -> None:
        self._pointer.save(folder)
        (folder / _STYLE).write_text(json.dumps(asdict(self.style)))
        (folder / _PHRASING).write_text(self.phrasing.model_dump_json())
        if self.familiar is not None:
            (folder / _FAMILIAR).write_text(json.dumps(sorted(self.familiar)))

    @classmethod
    def load(cls, folder: Path, settings: FusionSettings, lexicon: Lexicon) -> Self:
        style = Style(**json.loads((folder / _STYLE).read_text()))
        phrasing = Phrasing.model_validate_json((folder / _PHRASING).read_text())
        pointer = StoredPointer(folder, settings.network_spec(style))
        familiar = None  # a model of format 1 has no such list
        if (folder / _FAMILIAR).exists():
            familiar = frozenset(json.loads((folder / _FAMILIAR).read_text()))
        return cls(pointer, style, phrasing, familiar, settings, lexicon)


def _surest_first(candidates: list[Candidate], listings: Listings) -> list[Candidate]:
    counts = doubts([each.text for each in candidates], listings)
    weights = {each: each.confidence * _LEFT_BY_A_DOUBT**count for each, count in zip(candidates, counts, strict=True)}
    return sorted(candidates, key=lambda each: -weights[each])
