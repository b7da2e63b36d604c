"""`select` and `stack-rescored`: a quality model picks the title. Each version carries its own copy of that model."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from shelftalk.core.model import Model
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.seller_talk import without_talk
from shelftalk.data.listings.tokens import key
from shelftalk.data.rows import Row
from shelftalk.tasks.product.systems.stack.system import Stack, StackSettings
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

_JUDGE = "judge"


class Select(System[Candidates]):
    judged_by = QUALITY.name

    def __init__(self, judge: Path, lexicon: Lexicon, stack: Stack | None = None) -> None:
        self.judge_folder = judge
        self.terms = lexicon.terms
        self.stack = stack
        self.judge = Model.load(judge, {QUALITY.name: QUALITY}).system

    @classmethod
    def fit(cls, job: Job, settings: Any) -> Self:
        assert job.judge
        return cls(job.judge, job.lexicon)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        generated = self.stack.predict(rows) if self.stack else [[] for _ in rows]
        servable = [self._servable(row["listings"]) for row in rows]
        items_by_product = list(map(_items_to_judge, servable, generated))
        # All products go to the judge as one batch.
        judgements = iter(self.judge.predict([item for items in items_by_product for item in items]))
        ranked = []
        for items in items_by_product:
            candidates = [Candidate(one_line(item["title"]), next(judgements).confidence) for item in items]
            ranked.append(sorted(candidates, key=lambda candidate: -candidate.confidence))
        return ranked

    def _servable(self, listings: Listings) -> Listings:
        """Where nearly all listings end in "| eBay", the fact check would leave only the odd ones to pick from."""
        cleaned = {title: without_talk(one_line(title), listings, self.terms) for title in set(listings.titles)}
        rows = [row | {"title": cleaned[row["title"]]} for row in listings.rows if key(cleaned[row["title"]])]
        return Listings(rows) if rows else listings

    def save(self, folder: Path) -> None:
        shutil.copytree(self.judge_folder, folder / _JUDGE)
        if self.stack:
            self.stack.save(folder)

    @classmethod
    def load(cls, folder: Path, settings: Any, lexicon: Lexicon) -> Self:
        return cls(folder / _JUDGE, lexicon)


class StackRescored(Select):
    settings_type = StackSettings

    @classmethod
    def fit(cls, job: Job, settings: StackSettings) -> Self:
        assert job.judge
        return cls(job.judge, job.lexicon, Stack.fit(job, settings))

    @classmethod
    def load(cls, folder: Path, settings: StackSettings, lexicon: Lexicon) -> Self:
        return cls(folder / _JUDGE, lexicon, Stack.load(folder, settings, lexicon))


def _items_to_judge(listings: Listings, generated: Sequence[Candidate]) -> list[Row]:
    """A judge expects a title to be one of the listings, so a generated one joins them."""
    own = [text for text, _ in generated if text not in listings.titles]
    return [
        *({"title": text, "listings": Listings([*listings.rows, {"title": text}])} for text in own),
        *({"title": title, "listings": listings} for title in listings.by_agreement),
    ]
