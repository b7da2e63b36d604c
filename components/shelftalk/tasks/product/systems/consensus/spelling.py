"""Writes words as the sellers do who take care over letter case, and by rule where none does."""

import re
from collections import defaultdict
from collections.abc import Sequence

from shelftalk.data.listings.tokens import has_digit
from shelftalk.tasks.product.evidence.agreement import Agreement
from shelftalk.tasks.product.evidence.words import Word, is_common, joined_form
from shelftalk.text.lexicon import Lexicon

_LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_MOST_JOINED = 3  # words that another listing may write as one: "SP 560 UZ"
# In letters. A longer word in capitals is shouted, if it is a common one.
_LONGEST_ACRONYM = 4
_LONGEST_ABBREVIATION = 3  # an uncommon word this short is taken for one
_CAPITAL_UNITS = ("a", "l", "v", "w")
_SMALL_AFTER_A_NUMBER = ("x", "st", "nd", "rd", "th")
_VOWEL_OR_OTHER_SCRIPT = re.compile("[aeiouy]|[^a-z]")


class Speller:
    def __init__(self, evidence: Agreement) -> None:
        self._lexicon = evidence.lexicon
        self._written: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))  # by form, with counts
        self._with_care: set[str] = set()  # the words of titles that mix capitals and small letters
        for offer in evidence.offers:
            with_care = _is_mixed(offer.text)
            for word in offer.words:
                text = word.text.strip("()")
                self._written[word.form][text] += 1
                if with_care:
                    self._with_care.add(text)

    def spell(self, words: Sequence[Word]) -> list[Word]:
        spelled = []
        at = 0
        while at < len(words):
            word, length = self._joined(words[at : at + _MOST_JOINED])
            text = self._best(word, opens=not at) if word.form else word.text
            spelled.append(word._replace(text=f"({text})" if word.text.startswith("(") else text))
            at += length
        return spelled

    def _joined(self, words: Sequence[Word]) -> tuple[Word, int]:
        """The first words as one, if a careful seller writes them so: "Cyber-shot" for "Cyber Shot"."""
        for length in range(len(words), 1, -1):
            first, *others = words[:length]
            if first.unit or not first.form or any(word.gap.strip() or word.unit or not word.form for word in others):
                continue
            form = joined_form(word.form for word in words[:length])
            # Two numbers that a seller joins with a point or a slash mean something else.
            if not form.replace(".", "").isdigit() and self._with_care.intersection(self._written.get(form, ())):
                return first._replace(form=form), length
        return words[0], 1

    def _best(self, word: Word, *, opens: bool) -> str:
        written = self._written[word.form] or {word.text.strip("()"): 1}
        if not opens and word.form in self._lexicon.linking_words:
            return word.form

        def rank(text: str) -> tuple[bool, bool, bool, int]:
            # A word in capitals may be shouted, where another seller writes it plainly.
            return text in self._with_care, not _is_capitalized_blindly(text), _is_mixed(text), written[text]

        best = max(written, key=rank)
        shouted = best.isupper() and best.isalpha() and len(best) > _LONGEST_ACRONYM and is_common(word.form)
        if best in self._with_care and (has_digit(best) or not best.islower()) and not shouted:
            spelled = self._lexicon.terms.spelled
            return _LETTERS.sub(lambda letters: spelled.get(letters[0].lower(), letters[0]), best)
        return in_case(word._replace(text=best), self._lexicon)


def _is_mixed(text: str) -> bool:
    return not text.islower() and not text.isupper()


def _is_capitalized_blindly(text: str) -> bool:
    """Some shops give every word one capital: "Ddr4", "Sas"."""
    is_no_word = has_digit(text) or (len(text) <= _LONGEST_ABBREVIATION and not is_common(text.lower()))
    return is_no_word and _is_mixed(text) and text.istitle()


def in_case(word: Word, lexicon: Lexicon) -> str:
    """By rule, for a word whose own case says nothing."""

    def cased(match: re.Match[str]) -> str:
        letters = match[0].lower()
        if letters in lexicon.terms.spelled:
            return lexicon.terms.spelled[letters]
        if word.unit:
            return letters.upper() if letters in _CAPITAL_UNITS else letters
        if word.is_code and (len(letters) <= _LONGEST_ACRONYM or not is_common(letters)):
            stays_small = letters in _SMALL_AFTER_A_NUMBER and word.text[0].isdigit()  # "10x", "2nd"
            return letters if stays_small else letters.upper()
        is_short_and_rare = len(letters) <= _LONGEST_ABBREVIATION and not is_common(letters)
        is_abbreviation = is_short_and_rare or not _VOWEL_OR_OTHER_SCRIPT.search(letters)
        return letters.upper() if is_abbreviation else letters.capitalize()

    return word.text if word.text == "x" else _LETTERS.sub(cased, word.text)
