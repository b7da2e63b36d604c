"""The model number that a product's listings agree on, though each seller writes it with letters of their own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from shelftalk.tasks.product.evidence.offers import Offer
from shelftalk.tasks.product.evidence.words import Word, form_of, holds_code

# Amounts, screens and years: "2x8GB", "5.7", "4K", "1080p", "2018".
_NO_MODEL = re.compile(r"\d{1,2}x([\d.]+[a-z]*)?|\d{1,2}\.\d|[48]k|(720|1080)p|20[12]\d")
_WORDS_BEFORE_A_MODEL = 6
_UNMISTAKABLE = 7  # letters and digits, which are a model number wherever they stand


class ModelNumber:
    def __init__(self, offers: Sequence[Offer], is_agreed: Callable[[str], bool]) -> None:
        self._offers = offers
        self._is_agreed = is_agreed
        self._held_by_most: dict[str, bool] = {}
        self._written_by_most: dict[str, bool] = {}

    @cached_property
    def form(self) -> str:
        """As far as most listings write it. It is empty if they agree on none."""
        votes = Counter(filter(None, map(self._first_in, self._offers)))
        return max(votes, key=lambda form: (votes[form], _weight(form)), default="")

    def _first_in(self, offer: Offer) -> str:
        """The most telling of its first agreed codes: "8600k" of "i5 8600K", and "c240" of "C240 24"."""
        codes: list[str] = []
        for at, word in enumerate(offer.words):
            agreed = self.agreed_part(word) if word.is_code and not _NO_MODEL.fullmatch(word.form) else ""
            if agreed and (at < _WORDS_BEFORE_A_MODEL or len(agreed) >= _UNMISTAKABLE):
                codes.append(agreed)
            elif codes:
                break
        return max(codes, key=_weight, default="")

    def is_in(self, title: str) -> bool:
        return not self.form or holds_code(title, self.form)

    def agreed_part(self, code: Word) -> str:
        """Sellers add letters for a range before a model number, and for a color or a country after it."""
        if self._is_agreed(code.form):
            return code.form
        digits = [part for part in re.split(r"[-/]", code.text) if any(map(str.isdigit, part))]
        for form in (code.form, *sorted(map(form_of, digits), key=len, reverse=True)):
            stem = form.rstrip("abcdefghijklmnopqrstuvwxyz")
            if len(stem) > 2 and self._is_agreed(stem):
                longer = (form[:end] for end in range(self._reach(form, len(stem)), len(stem) - 1, -1))
                return next(each for each in longer if each == stem or self._starts_in_most(each))
        return ""

    def _reach(self, form: str, end: int) -> int:
        """How far past `end` most listings have its letters. This spares asking them all of each seller's own."""
        while end < len(form):
            start = form[: end + 1]
            if start not in self._written_by_most:
                holders = sum(start in text for text in self._whole_forms)
                self._written_by_most[start] = holders > len(self._offers) / 2
            if not self._written_by_most[start]:
                break
            end += 1
        return end

    @cached_property
    def _whole_forms(self) -> list[str]:
        return [form_of(offer.text) for offer in self._offers]

    def _starts_in_most(self, form: str) -> bool:
        if form not in self._held_by_most:
            holders = sum(holds_code(offer.text, form) for offer in self._offers)
            self._held_by_most[form] = holders > len(self._offers) / 2
        return self._held_by_most[form]


def _weight(form: str) -> tuple[bool, int]:
    """A bare number may be a year or a size, and two signs only a range."""
    return len(form) > 2 and not form.replace(".", "").isdigit(), len(form)
