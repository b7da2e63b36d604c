"""What raters are asked in each task, and which answers are valid."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shelftalk.catalog.rows import MAX_CHARACTERS
from shelftalk.errors import InputError
from shelftalk.quality.issues import ISSUES, named_issues
from shelftalk.settings import unknown

LONGEST_CORRECTION = MAX_CHARACTERS["voice_title"]


class Choice(NamedTuple):
    score: int
    key: str
    name: str
    meaning: str


class Answer(NamedTuple):
    score: int
    issues: tuple[str, ...] = ()
    correction: str = ""


@dataclass(frozen=True)
class Question:
    prompt: str
    choices: tuple[Choice, ...]  # the best first
    source_heading: str
    lowest_pass: int  # the lowest score which says that every fact is right
    issues: Mapping[str, str] = field(default_factory=dict)  # each with its meaning
    of_listings: bool = False  # a product is the rows that share a product_id
    labels: bool = False  # raters and models both judge a listing, and a model scores where it agrees

    def answer(self, title: str, score: str, issues: str = "", correction: str = "") -> Answer:
        """From what a person entered about `title`."""
        value = self._score(score)
        named = named_issues(issues) if self.issues else set()
        for issue in named - self.issues.keys():
            raise InputError(unknown("issue", issue[:40], self.issues))
        if named and value == self.choices[0].score:
            raise InputError("a good title has no issues: call it bad, or take the issues off")
        if len(correction) > LONGEST_CORRECTION:
            raise InputError(f"a correction can have at most {LONGEST_CORRECTION:,} characters")
        correction = "" if self.labels or correction.split() == title.split() else " ".join(correction.split())
        return Answer(value, tuple(issue for issue in self.issues if issue in named), correction)

    def _score(self, written: str) -> int:
        text = re.sub(r"[.,]0*$", "", written.strip().lower())  # a spreadsheet's "4,0"
        for choice in self.choices:
            if text in (str(choice.score), choice.name.lower()):
                return choice.score
        allowed = (
            "good or bad" if self.issues else f"a whole number from {self.choices[-1].score} to {self.choices[0].score}"
        )
        raise InputError(f"the score must be {allowed}, not {written[:40]!r}")


_SCALE = (
    Choice(5, "5", "Right", "The same product, with its brand, amount and unit, said as a person would say it."),
    Choice(4, "4", "Nearly", "Every fact is right, but the wording or word order is a little awkward."),
    Choice(3, "3", "Flawed", "The grammar is poor, or a detail that tells the product apart is missing."),
    Choice(2, "2", "Misleading", "The brand, the amount or the unit is wrong or missing."),
    Choice(1, "1", "Wrong", "It names another product, or cannot be understood."),
)
_GOOD_OR_BAD = (
    Choice(1, "g", "Good", "It could head the product's page unedited. Letter case and lost punctuation do not count."),
    Choice(0, "b", "Bad", "It has at least one of the issues. Tick them first."),
)
_SAID_ALOUD = "How well does this name the product, as in “I added … to your cart”?"
_FIT_FOR_THE_PAGE = "Is this good enough to be the product's title?"

QUESTIONS = {
    "voice": Question(_SAID_ALOUD, _SCALE, "In the catalog", lowest_pass=4),
    "product": Question(
        _FIT_FOR_THE_PAGE, _GOOD_OR_BAD, "Sellers' listings", lowest_pass=1, issues=ISSUES, of_listings=True
    ),
    "quality": Question(
        _FIT_FOR_THE_PAGE,
        _GOOD_OR_BAD,
        "Its other listings",
        lowest_pass=1,
        issues=ISSUES,
        of_listings=True,
        labels=True,
    ),
}
