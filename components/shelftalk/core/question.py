"""What raters are asked about a title, and which answers are valid."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.settings import unknown
from shelftalk.data.rows import MAX_CHARACTERS

LONGEST_CORRECTION = MAX_CHARACTERS["title"]


class Choice(NamedTuple):
    score: int
    key: str
    name: str
    meaning: str


class Answer(NamedTuple):
    score: int
    issues: tuple[str, ...] = ()
    correction: str = ""


def named_issues(cell: str) -> set[str]:
    return set(re.findall(r"[^\s,;|]+", cell.lower()))


@dataclass(frozen=True, kw_only=True)
class Question:
    prompt: str
    choices: tuple[Choice, ...]  # the best first
    source_heading: str
    lowest_pass: int  # the lowest score which says that every fact is right
    issues: Mapping[str, str] = field(default_factory=dict)  # each with its meaning
    takes_corrections: bool = True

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
        if not self.takes_corrections or correction.split() == title.split():
            correction = ""
        ticked = tuple(issue for issue in self.issues if issue in named)
        return Answer(value, ticked, " ".join(correction.split()))

    def _score(self, written: str) -> int:
        text = re.sub(r"[.,]0*$", "", written.strip().lower())  # a spreadsheet's "4,0"
        for choice in self.choices:
            if text in (str(choice.score), choice.name.lower()):
                return choice.score
        scale = f"a whole number from {self.choices[-1].score} to {self.choices[0].score}"
        raise InputError(f"the score must be {'good or bad' if self.issues else scale}, not {written[:40]!r}")
