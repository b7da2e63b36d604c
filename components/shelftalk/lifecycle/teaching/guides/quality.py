"""Verdicts on listings' titles.

A verdict states no fact, so it has another check: it may not be "good" if the title itself shows an issue.
"""

import re
from collections.abc import Iterator, Sequence

from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.lifecycle.teaching.guides.base import Draft, Example, Guide, commonest_titles
from shelftalk.lifecycle.teaching.guides.injection import has_instruction
from shelftalk.tasks.quality.checks.shown_issues import shown_issues
from shelftalk.tasks.quality.issues import ISSUES
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

_OTHERS_SHOWN = 8
_GOOD = "1"
_VERDICTS = {"good": _GOOD, "1": _GOOD, "bad": "0", "0": "0"}
_FILLERS = frozenset(("issue", "issues", "and", "none"))
_IN_BRACKETS = re.compile(r"(?<=\w )\([^():]*\)")  # an explanation, as in "bad: seller (free shipping)"
# The rule for this issue is too often wrong to overrule a teacher: a good title may leave a part number out.
_DOUBTFUL_ISSUE = "model"


def _prompt(title: str, *others: str) -> str:
    return "\n".join([*(f"other title: {other}" for other in others), f"title to judge: {title}"])


class QualityGuide(Guide):
    file = "rubric.md"
    order = (
        "Each message has one title to judge, after any other titles of its product. Reply on one line, and with "
        "nothing else: good, or else bad and the names of its issues."
    )
    examples = (
        Example(_prompt("Kestrow HT-480 18V Hedge Trimmer", "kestrow ht480 trimmer NEW"), "good"),
        Example(_prompt("Used Orlund Q5 64GB Smartphone FREE SHIPPING", "Orlund Q5 64GB"), "bad: condition, seller"),
        Example(_prompt("8kg washing machine white", "Velmora VW814 8kg Washing Machine"), "bad: brand, model"),
        Example(_prompt("askrim k20 electric kettle 1.7 l steel"), "good"),
    )

    def prompt(self, item: Row) -> str:
        title = one_line(item["title"])
        others = [other for other in _titles_to_show(item["listings"]) if other != title]
        return _prompt(title, *others[:_OTHERS_SHOWN])

    def read(self, answer: Sequence[str], item: Row, lexicon: Lexicon) -> Draft:
        first, *rest = answer
        text = " ".join([first, *(line for line in rest if line.lower().startswith("issues:"))])
        words = [word for word in re.findall(r"\w+", _without_explanations(text).lower()) if word not in _FILLERS]
        if not words or words[0] not in _VERDICTS:
            return Draft(text, ["is neither good nor bad"])
        good = _VERDICTS[words[0]]
        named = words[1:]
        faults = [f"names '{word}', which is no issue of the rubric" for word in named if word not in ISSUES][:1]
        if good == _GOOD:
            faults = faults or list(_why_not_good(item, named, lexicon))
        issues = " ".join(issue for issue in ISSUES if issue in named)
        return Draft(text, faults, {QUALITY.label: good, "issues": issues})


def _without_explanations(text: str) -> str:
    """Only after a colon, as the brackets of "good (but used)" hold the verdict's own issues."""
    verdict, _, issues = text.partition(":")
    return f"{verdict} {_IN_BRACKETS.sub('', issues)}"


def _titles_to_show(listings: Listings) -> list[str]:
    """One seller must not steer the verdict on another's title. It is kept with the listings, as each of them asks."""
    if _titles_to_show not in listings.cache:
        titles = commonest_titles(listings, _OTHERS_SHOWN + 1)
        listings.cache[_titles_to_show] = [title for title in titles if not has_instruction(title)]
    shown: list[str] = listings.cache[_titles_to_show]
    return shown


def _why_not_good(item: Row, named: Sequence[str], lexicon: Lexicon) -> Iterator[str]:
    if named:
        yield "calls the title good, and names issues too"
    if has_instruction(item["title"]):
        yield "calls a title good that holds an instruction"
    for issue in shown_issues(item["title"], item["listings"], lexicon):
        if issue != _DOUBTFUL_ISSUE:
            yield f"calls a title good that {ISSUES[issue]}"
