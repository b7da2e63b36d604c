"""A cleaned listing as the words that are kept or dropped whole, and the forms by which they are compared."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

from shelftalk.data.listings.tokens import has_digit
from shelftalk.text.clean import fold
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.units import Units
from shelftalk.text.word_frequencies import frequencies

_PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
_LONGEST_RUN = 10  # in pieces
_SIGNS = r"""\s,;:|!?*~()\[\]{}<>_–—\\"""
# A slash parts two words, but not "70/30", "f/2.8" or "6Gb/s".
_SLASH_BETWEEN_WORDS = re.compile(r"(?<=\w[^\W\d])/(?=\w\w)(?!\d+\b)")
_WITH = re.compile(r"(?<= )[wW]/(?!o\b)")  # "w/", but not "w/o"
_BARE_WITH = re.compile(r"(?<=[^\W\d] )w (?=\w)")  # "Camera w Lens"
_WORD = re.compile(rf"\(\w+\)|(?:[^{_SIGNS}]|(?<=\d)[,:](?=\d))+")  # "(Red)", "KD-55", "1,000" or "16:9"
_NUMBER = re.compile(r"\d+(?:[.,/-]\d+)*")
_NEXT_LETTERS = re.compile(r"[ -]?([^\W\d_]+)\b")
_INCHES_OR_FEET = re.compile(r"""(?<![^\W\d])\d["']$""")
_CLAUSE_SIGN = re.compile(r"[,;:|()\[\]–—-]")
_COMMON = 3.3  # Zipf value: twice in a million words
_COMMON_ABROAD = _COMMON + 0.5
_LONGEST_SURE_AMOUNT = 3  # characters of a number before a doubtful unit. A longer one is a model's.
LONGEST_SPLIT_CODE = 3  # words: "KD 55 XF90"
_OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_NEGATIONS = ("no", "non", "not", "without")
_JOINING_SIGNS = ("&", "+")


class Word(NamedTuple):
    text: str  # an amount with its unit, or a word with its negation, is one word
    form: str  # empty for a sign that joins
    unit: str  # of an amount
    gap: str  # the signs before it

    @property
    def is_code(self) -> bool:
        """A model number, or a part of one."""
        return has_digit(self.form) and not self.unit

    def opens_a_word_of(self, title: str) -> bool:
        """So "Fuji" opens "Fujifilm", but "LG" is not in "Bulgur"."""
        return any(form.startswith(self.form) for form in forms_in(title))

    @property
    def opens_clause(self) -> bool:
        return bool(_CLAUSE_SIGN.search(self.gap)) or self.text.startswith("(")


@lru_cache(maxsize=100_000)
def form_of(text: str) -> str:
    """The same for "KD-55 XF" and "kd55xf", and for "3.60 GHz" and "3 6ghz". But "1.5 l" is not "15 l"."""
    return joined_form(_pieces(text))


def joined_form(forms: Iterable[str]) -> str:
    return reduce(_extended, forms, "")


def is_common(word: str) -> bool:
    return word in frequencies("en", _COMMON)


def is_foreign(word: str) -> bool:
    """Sellers abroad open a title with their word for the product: "Relógio", "Memoria"."""
    return not is_common(word) and any(word in frequencies(language, _COMMON_ABROAD) for language in _OTHER_LANGUAGES)


@lru_cache(maxsize=256)
def forms_in(title: str) -> frozenset[str]:
    """The forms of every stretch of a title. It has "32gb" for "32 GB", but not "2gb", and no "5l" for "1.5 l"."""
    pieces = _pieces(title)
    additions = [_extended(before, piece).removeprefix(before) for before, piece in pairwise(pieces)]
    forms: set[str] = set()
    for at, piece in enumerate(pieces):
        forms.update(accumulate(additions[at : at + _LONGEST_RUN - 1], initial=piece))
    return frozenset(forms)


@lru_cache(maxsize=10_000)
def holds_code(title: str, code: str) -> bool:
    """Letters may follow it in its word: "kd55xfbu" holds "kd55xf". But "KD-55X Fridge" does not, nor "D50" "d5"."""
    if code not in form_of(title):
        return False
    if code in forms_in(title):
        return True
    words = title.split()
    ends = (at + 1 for at, word in enumerate(words) if has_digit(word))
    endings = (form_of(" ".join(words[max(end - LONGEST_SPLIT_CODE, 0) : end])) for end in ends)
    before = r"(?<!\d)" if code[0].isdigit() else ""
    after = r"(?!\d)" if code[-1].isdigit() else ""
    return any(re.search(before + re.escape(code) + after, ending) for ending in endings)


def _pieces(text: str) -> list[str]:
    return [piece if piece.isalnum() else _plain_number(piece) for piece in _PIECE.findall(fold(text))]


def _plain_number(written: str) -> str:
    if _THOUSANDS.fullmatch(written):
        return written.replace(",", "")
    number = written.replace(",", ".")
    # Three decimals may be thousands, and those of a part number are no decimals at all.
    return number.rstrip("0").rstrip(".") if re.fullmatch(r"\d+\.\d\d?", number) else number


def _extended(form: str, piece: str) -> str:
    """A form with one more piece. Two numbers in a row are taken for a decimal that lost its point."""
    if not (form[-1:].isdigit() and piece[0].isdigit()):
        return form + piece
    # Marketplaces strip the point from "10.0 MP".
    return form if piece == "0" else f"{form}.{piece}"


def split_words(title: str, lexicon: Lexicon, units: Units) -> list[Word]:
    title = _WITH.sub("with ", title)
    if not title.islower():  # or it may be the W of a model number
        title = _BARE_WITH.sub("with ", title)
    words: list[Word] = []
    for word in _single_words(_SLASH_BETWEEN_WORDS.sub(" ", title), lexicon, units):
        if words and _is_a_negation(words[-1], word):
            before = words.pop()
            text = f"{before.text} {word.text}"
            word = Word(text, before.form + word.form, before.unit, before.gap)
        words.append(word)
    return words


def _is_a_negation(first: Word, second: Word) -> bool:
    """Then they are one word, as half of "sugar free" or of "no battery" would say the opposite."""
    negates = second.form == "free" or first.form in _NEGATIONS
    return negates and bool(first.form and second.form) and not second.gap.strip()


def _single_words(title: str, lexicon: Lexicon, units: Units) -> Iterator[Word]:
    end = 0
    for match in _WORD.finditer(title):
        text = _trimmed(match[0])
        if match.start() < end or not (form_of(text) or text in _JOINING_SIGNS):
            continue
        gap = title[end : match.start()]
        end = match.end()
        start = match.start() + 1 if text.startswith("(") else match.start()
        unit, unit_end = _unit_at(title, start, lexicon, units)
        if unit_end > end:  # the unit stands apart, as in "32 GB", and joins its number
            end = _WORD.match(title, unit_end - 1).end()  # type: ignore[union-attr]
            text = title[match.start() : end] if end == unit_end else _trimmed(title[match.start() : end])
        yield Word(text, form_of(text), unit, gap)


def _trimmed(text: str) -> str:
    """Without quotes and full stops. The marks for inches and feet stay."""
    text = text.lstrip("\"'-/").rstrip(".-")
    return text if _INCHES_OR_FEET.search(text[-3:]) else text.rstrip("\"'")


def _unit_at(title: str, start: int, lexicon: Lexicon, units: Units) -> tuple[str, int]:
    """The unit of the amount that starts here, and where it ends."""
    number = _NUMBER.match(title, start)
    if not number:
        return "", start
    unit = units.after_number(title, number.end())
    if unit and unit.likely:
        # Apart from a long number, a letter or "in" is seldom a unit: "xwsc 61251 w".
        is_doubtful = title[number.end()] == " " and (unit.text.lower() == "in" or len(unit.text) == 1)
        if not is_doubtful or len(number[0]) <= _LONGEST_SURE_AMOUNT:
            return unit.names[0], unit.end
    if letters := _NEXT_LETTERS.match(title, number.end()):
        measure = letters[1].lower()
        if measure in lexicon.spoken_measures and measure not in lexicon.terms.spelled:
            return measure, letters.end()
    return "", start
