"""The model number that a product's listings agree on, though each seller writes it with letters of their own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from string import ascii_lowercase

from shelftalk.data.listings.tokens import has_digit
from shelftalk.tasks.product.evidence.offers import CleanOffer
from shelftalk.tasks.product.evidence.words import Word, form_of, holds_code

# Amounts, screens and years: "2x8GB", "5.7", "4K", "1080p", "2018".
_NO_MODEL = re.compile(r"\d{1,2}x([\d.]+[a-z]*)?|\d{1,2}\.\d|[48]k|(720|1080)p|20[12]\d")
_WORDS_BEFORE_A_MODEL = 6
_UNMISTAKABLE = 7  # letters and digits, which are a model number wherever they stand
_SHORTEST_MODEL = 3  # letters and digits. Two name only a range: "i5".


class ModelNumber:
    def __init__(self, offers: Sequence[CleanOffer], is_agreed: Callable[[str], bool]) -> None:
        self._offers = offers
        self._is_agreed = is_agreed
        # Answers about a form so far, as each means reading every listing.
        self._held_as_a_code: dict[str, bool] = {}
        self._letters_in_most: dict[str, bool] = {}

    @cached_property
    def form(self) -> str:
        """As far as most listings write it. It is empty if they agree on none."""
        votes = Counter(filter(None, map(self._first_in, self._offers)))
        return max(votes, key=lambda form: (votes[form], _specificity(form)), default="")

    def _first_in(self, offer: CleanOffer) -> str:
        """The most telling of its first agreed codes: "8600k" of "i5 8600K", and "c240" of "C240 24"."""
        codes: list[str] = []
        for at, word in enumerate(offer.words):
            agreed = self.agreed_part(word) if word.is_code and not _NO_MODEL.fullmatch(word.form) else ""
            if agreed and (at < _WORDS_BEFORE_A_MODEL or len(agreed) >= _UNMISTAKABLE):
                codes.append(agreed)
            elif codes:
                break
        return max(codes, key=_specificity, default="")

    def is_in(self, title: str) -> bool:
        return not self.form or holds_code(title, self.form)

    def agreed_part(self, code: Word) -> str:
        """The part of a code that most listings have, or "": "kd55xf" of "KD55XFBU".

        Sellers add letters for a range before a model number, and for a color or a country after it.
        """
        if self._is_agreed(code.form):
            return code.form
        parts = [form_of(part) for part in re.split(r"[-/]", code.text) if has_digit(part)]
        for form in (code.form, *sorted(parts, key=len, reverse=True)):
            stem = form.rstrip(ascii_lowercase)
            if len(stem) >= _SHORTEST_MODEL and self._is_agreed(stem):
                return self._with_agreed_letters(stem, form)
        return ""

    def _with_agreed_letters(self, stem: str, form: str) -> str:
        """`form` is `stem` and some letters. It is cut after the last of them that most listings have."""
        for end in range(self._reach(form, len(stem)), len(stem), -1):
            if self._most_hold_code(form[:end]):
                return form[:end]
        return stem

    def _reach(self, form: str, end: int) -> int:
        """How far past `end` most listings have the letters of `form`. It is a quick bound for `_most_hold_code`."""
        while end < len(form):
            start = form[: end + 1]
            if start not in self._letters_in_most:
                holders = sum(start in text for text in self._whole_forms)
                self._letters_in_most[start] = holders > len(self._offers) / 2
            if not self._letters_in_most[start]:
                break
            end += 1
        return end

    @cached_property
    def _whole_forms(self) -> list[str]:
        return [form_of(offer.text) for offer in self._offers]

    def _most_hold_code(self, form: str) -> bool:
        if form not in self._held_as_a_code:
            holders = sum(holds_code(offer.text, form) for offer in self._offers)
            self._held_as_a_code[form] = holders > len(self._offers) / 2
        return self._held_as_a_code[form]


def _specificity(form: str) -> tuple[bool, int]:
    """How well a code names one product. A bare number may be a year or a size."""
    is_bare_number = form.replace(".", "").isdigit()
    return len(form) >= _SHORTEST_MODEL and not is_bare_number, len(form)
