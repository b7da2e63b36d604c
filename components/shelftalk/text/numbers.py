"""Numbers as shops write them, and as a voice title says them."""

import math
import re

from shelftalk.text.remembered import remembered

_ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NUMERATORS = dict(enumerate((*_ONES, "ten", "eleven", "twelve"), start=1))
_NUMERATORS |= {13: "thirteen", 15: "fifteen", 17: "seventeen", 19: "nineteen", 31: "thirty-one"}
_NUMERATORS |= {20 + n: f"twenty-{_NUMERATORS[n]}" for n in (1, 3, 5, 7, 9)}
_DENOMINATORS = {
    2: "half",
    3: "third",
    4: "quarter",
    5: "fifth",
    8: "eighth",
    10: "tenth",
    16: "sixteenth",
    32: "thirty-second",
    64: "sixty-fourth",
}
_FRACTIONS = [(n, d) for d in _DENOMINATORS for n in _NUMERATORS if n < d and math.gcd(n, d) == 1]
ONE = ("1", "one")
DIGITS_OF = {word: str(value) for value, word in _NUMERATORS.items()}

# "1,000.5", "12.5" or ".5"
DECIMAL = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|(?:0|[1-9]\d*)(?:\.\d+)?|(?<![^\W_])\.\d+)"
COMMA_DECIMAL = r"\d{1,3},\d{1,2}(?!\d)|0,\d{3}"  # "2,5" or "0,750"
# Only fractions in lowest terms: "6/16 oz" is six of 16 ounces, and "93/7" is a grade of beef.
_PROPER_FRACTION = "|".join(f"{numerator}/{denominator}" for numerator, denominator in _FRACTIONS)
FRACTION = rf"(?:\d{{1,3}}[ -]|\d\.)?(?=\d+/)(?:{_PROPER_FRACTION})(?![\d/]|\.\d)"  # "3/4" or "4-7/8"
_CARDINAL = "|".join(sorted(_NUMERATORS.values(), key=len, reverse=True))
_PART = rf"(?:(?:{_CARDINAL})[ -])?(?:{'|'.join(_DENOMINATORS.values())})s?"  # "half" or "three quarters"
MIXED_IN_WORDS = rf"\d+ and (?:an? )?{_PART}\b"  # "1 and a half"
IN_WORDS = rf"(?:{_PART}|{_CARDINAL})\b"
_FIRST_WORDS = dict.fromkeys(name.partition("-")[0] for name in (*_NUMERATORS.values(), *_DENOMINATORS.values()))
FIRST_WORD = rf"(?:{'|'.join(_FIRST_WORDS)})s?\b"  # of a number in words
# "1.000" is a thousand in half the world, so it must not become "1".
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}\.\d00")


@remembered
def say_number(written: str) -> str:
    """One spoken form for each value: ".50" is "0.5", "1,000" is "1000", "1-1/2" is "1 and a half"."""
    if fraction := re.fullmatch(r"(?:(\d+)[ .-])?(\d+)/(\d+)", written):
        return _say_fraction(fraction[1], int(fraction[2]), int(fraction[3]))
    if not re.fullmatch(r"[\d., ]+", written):
        return _tidy_words(written.lower())
    if _THOUSANDS_OR_DECIMALS.fullmatch(written):
        return written
    for_a_comma = "." if re.fullmatch(COMMA_DECIMAL, written) else ""
    digits = written.replace(" ", "").replace(",", for_a_comma)
    whole, _, decimals = digits.partition(".")
    return f"{whole.lstrip('0') or 0}.{decimals}".rstrip("0").rstrip(".")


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
        count, part = several.groups()
        return f"{count} {part}" if part == "quarter" else f"{count} {part}s"
    return words
