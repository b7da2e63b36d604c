"""Numbers as shops write them, and as a voice title says them."""

import math
import re
from functools import lru_cache

_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMERATORS = dict(enumerate(_CARDINALS, start=1)) | {13: "thirteen", 15: "fifteen"}
_DENOMINATORS = {
    2: "half",
    3: "third",
    4: "quarter",
    5: "fifth",
    8: "eighth",
    10: "tenth",
    16: "sixteenth",
    32: "thirty-second",
}
_FRACTIONS = [(n, d) for d in _DENOMINATORS for n in _NUMERATORS if n < d and math.gcd(n, d) == 1]

DECIMAL = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|(?:0|[1-9]\d*)(?:\.\d+)?|(?<![^\W_])\.\d+)"
COMMA_DECIMAL = r"\d{1,3},\d{1,2}(?!\d)|0,\d{3}"
# Only fractions in lowest terms: "6/16 oz" is six of 16 ounces, and "93/7" is a grade of beef.
FRACTION = rf"(?:\d+[ -])?(?=\d+/)(?:{'|'.join(f'{n}/{d}' for n, d in _FRACTIONS)})(?![\d/]|\.\d)"
_CARDINAL = "|".join(_NUMERATORS.values())
_PART = rf"(?:(?:{_CARDINAL})[ -])?(?:{'|'.join(_DENOMINATORS.values())})s?"
MIXED_IN_WORDS = rf"\d+ and (?:an? )?{_PART}\b"
# The first letters spare most words a try at every number.
_WORDS = (*_NUMERATORS.values(), *_DENOMINATORS.values())
_OPENING = "".join(f"[{''.join(letters)}]" for letters in zip(*_WORDS, strict=False))
IN_WORDS = rf"(?={_OPENING})(?:{_PART}|{_CARDINAL})\b"


@lru_cache(maxsize=10_000)
def say_number(written: str) -> str:
    """One spoken form for each value: ".50" is "0.5", "1,000" is "1000", "1-1/2" is "1 and a half"."""
    if fraction := re.fullmatch(r"(?:(\d+)[ -])?(\d+)/(\d+)", written):
        return _say_fraction(fraction[1], int(fraction[2]), int(fraction[3]))
    if not re.fullmatch(r"[\d.,]+", written):
        return _tidy_words(written.lower())
    digits = written.replace(",", "." if re.fullmatch(COMMA_DECIMAL, written) else "")
    whole, _, decimals = digits.partition(".")
    return f"{whole or 0}.{decimals}".rstrip("0").rstrip(".")


def _say_fraction(whole: str | None, numerator: int, denominator: int) -> str:
    part = _DENOMINATORS[denominator]
    if numerator > 1:
        part = _tidy_words(f"{_NUMERATORS[numerator]} {part}")
    elif whole:
        part = f"{'an' if denominator == 8 else 'a'} {part}"
    return f"{whole} and {part}" if whole else part


def _tidy_words(words: str) -> str:
    """Fractions as they stand before a unit: "half", "three quarter", "five eighths"."""
    words = re.sub(r"^one[ -]", "", words)
    if several := re.fullmatch(rf"((?:\d+ and )?(?:{_CARDINAL}))[ -](.+?)s?", words):
        return f"{several[1]} {several[2]}{'' if several[2] == 'quarter' else 's'}"
    return words
