"""The lists of what sellers say of their own offer. terms.yaml explains each."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Literal

from shelftalk.common.settings import Settings

BUILT_IN = Path(__file__).with_name("terms.yaml")
_PART = re.compile(r"[^\s-]+")
_NUMBER = r"\d+(?:[.,]\d+){0,5}"  # with no limit, "1,1,1,..." would be read to its end from each digit
# Not inside a word, a number or a compound. The sign in "EOS 500 $299" is not that of 500.
_BEFORE = r"(?<!\w)(?<!\w[-.])"
_AFTER = r"(?<![\s-])(?!\w|-\w)(?:(?<=\w)|(?!\s\d))"


class Terms(Settings):
    format: Literal["1"] = "1"
    condition: list[str] = []
    shipping: list[str] = []
    price: list[str] = []
    quantity: list[str] = []
    doubtful: list[str] = []
    names: list[str] = []
    name_starts: list[str] = []
    shops: list[str] = []
    kinds: list[str] = []
    attributes: list[str] = []
    finishes: list[str] = []
    spellings: list[str] = []

    @cached_property
    def spelled(self) -> dict[str, str]:
        """From a word in lower case to its right spelling."""
        return {word.lower(): word for word in self.spellings}

    def phrases(self) -> set[str]:
        """Every wording of every term, without its numbers."""
        terms = (*self.condition, *self.shipping, *self.price, *self.quantity, *self.doubtful)
        return {" ".join(words).replace("#", "") for term in terms for words in product(*_choices(term))}

    @cached_property
    def patterns(self) -> dict[str, list[re.Pattern[str]]]:
        """For each list that the fact check reads, the pattern of each term."""
        kinds = ("condition", "shipping", "price", "doubtful", "names", "shops")
        return {kind: [_pattern(term) for term in getattr(self, kind) if _PART.search(term)] for kind in kinds}

    @cached_property
    def any_term(self) -> dict[str, re.Pattern[str]]:
        """One pattern for each of those lists. Most titles have no term, and one search says so sooner than many."""
        return {kind: _pattern(*getattr(self, kind)) for kind in self.patterns}


def _choices(term: str) -> list[list[str]]:
    """For each word of a term, what may stand there: "(brand) new|unused" gives [["brand", ""], ["new", "unused"]]."""
    choices = []
    for word in _PART.findall(term):
        is_optional = word.startswith("(") and word.endswith(")")
        choices.append([*word[1:-1].split("|"), ""] if is_optional else word.split("|"))
    return choices


def _pattern(*terms: str) -> re.Pattern[str]:
    wordings = ("".join(map(_one_of, _choices(term))) for term in terms)
    return re.compile(rf"{_BEFORE}(?:{'|'.join(wordings)}){_AFTER}", re.IGNORECASE)


def _one_of(words: Sequence[str]) -> str:
    """The pattern for one word of a term, and the gap after it. A "#" stands for any number."""
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    any_word = "|".join(re.escape(word).replace(r"\#", _NUMBER) for word in longest_first)
    optional = "?" if "" in words else ""
    return rf"(?:(?:{any_word})[\s-]?){optional}"
