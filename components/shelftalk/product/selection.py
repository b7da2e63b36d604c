"""`select` and `stack-rescored`: a quality model picks the title. Each version carries its own copy of that model."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from shelftalk.listings.product import Listings
from shelftalk.model import Model
from shelftalk.product.stack import Stack, StackSettings
from shelftalk.quality.task import QUALITY
from shelftalk.system import Candidate, Job, Row, System
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

_JUDGE = "judge"


class Select(System):
    uses_judge = True

    def __init__(self, judge: Path, stack: Stack | None = None) -> None:
        self.judge_folder, self.stack = judge, stack
        self.judge = Model.load(judge, {QUALITY.name: QUALITY}).system

    @classmethod
    def fit(cls, job: Job, settings: Any) -> Self:
        assert job.judge
        return cls(job.judge)

    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        generated = self.stack.predict(rows) if self.stack else [[] for _ in rows]
        offers = [_offers(row["listings"], found) for row, found in zip(rows, generated, strict=True)]
        verdicts = iter(self.judge.predict([offer for some in offers for offer in some]))
        judged = [[Candidate(one_line(o["title"]), next(verdicts)[0].confidence) for o in some] for some in offers]
        return [sorted(found, key=lambda candidate: -candidate.confidence) for found in judged]

    def save(self, folder: Path) -> None:
        shutil.copytree(self.judge_folder, folder / _JUDGE)
        if self.stack:
            self.stack.save(folder)

    @classmethod
    def load(cls, folder: Path, settings: Any, lexicon: Lexicon) -> Self:
        return cls(folder / _JUDGE)


class StackRescored(Select):
    settings_type = StackSettings

    @classmethod
    def fit(cls, job: Job, settings: StackSettings) -> Self:
        assert job.judge
        return cls(job.judge, Stack.fit(job, settings))

    @classmethod
    def load(cls, folder: Path, settings: StackSettings, lexicon: Lexicon) -> Self:
        return cls(folder / _JUDGE, Stack.load(folder, settings, lexicon))


def _offers(listings: Listings, generated: Sequence[Candidate]) -> list[Row]:
    """A judge expects a title to be one of the listings, so a generated one joins them."""
    own = [text for text, *_ in generated if text not in listings.titles]
    return [
        *({"title": text, "listings": Listings([*listings.rows, {"title": text}])} for text in own),
        *({"title": title, "listings": listings} for title in listings.by_agreement),
    ]
