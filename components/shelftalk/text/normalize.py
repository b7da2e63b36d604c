"""The one normalizer: written text to the tokens that a voice would say.

It reads its own output the same way, so an input and a spoken title can be compared token by token.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from shelftalk.text import numbers
from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.rewrites import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY, compile_rewrites, rewrite
from shelftalk.text.unit_patterns import LETTER, WORD_END, UnitPatterns


class Kind(IntEnum):
    # Stored models have an embedding for each value: add at the end only.
    WORD = 0
    NUMBER = 1
    UNIT = 2
    BREAK = 3  # punctuation, which is not said
    BRAND = 4
    CONTAINER = 5  # from the container column


class Token(NamedTuple):
    text: str  # may be several words that must stay together: "fluid ounce", "3 to 5"
    kind: Kind = Kind.WORD


_DIGIT = re.compile(r"\d")
_SYMBOLS = {"&": "and", "+": "plus", "@": "at", "%": "percent"}
_WORD = r"[^\W_]+(?:(?:['-]|(?<=\d)\.(?=\d)|_(?=\d))[^\W_]+)*(?:(?<=s)'(?!\w))?"
_INITIALS = rf"(?:{LETTER}\.){{2,}}|{LETTER}(?:\.{LETTER})+{WORD_END}"


class Normalizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._abbreviations = lexicon.abbreviations
        self._units = units = UnitPatterns(lexicon)
        self._for_any_text, around_numbers = compile_rewrites(lexicon, units)
        self._all_rewrites = self._for_any_text + around_numbers
        fraction, in_words, mixed = map(_spaced, (numbers.FRACTION, numbers.IN_WORDS, numbers.MIXED_IN_WORDS))
        self._scanner = re.compile(
            rf"""(?![ ])(?:(?P<phrase>{_spaced(SOLD_INDIVIDUALLY)}|{_spaced(SOLD_BY_THE_POUND)})
            | (?P<name>(?-i:{"|".join(map(_spaced, lexicon.not_amounts)) or "(?!)"}){WORD_END})
            | (?P<code>\d+(?:-\d+){{2,}}(?![ /]?{units.any}|[/.]?\d))
            # "1 lb 2 oz" is one amount; "1 lb 16 oz" is one amount twice.
            | (?:(?P<pounds>\d+)[ ]?(?:lbs?|pounds?)\.?[ ](?=(?:1[0-5]|\d)(?:\.\d+)?[ ]?(?:oz|ounces?)\b))?
              (?P<number>
                (?:{numbers.COMMA_DECIMAL}|0\d+)(?=[ ]?{units.size})
                | {mixed}
                | (?<!and[ ])(?<!&[ ]){in_words}(?=[ -]{units.any})(?![ -]in\b)
                | {fraction}
                | (?P<lower>{numbers.DECIMAL})(?:(?:-|[ ]to[ ])(?P<upper>{fraction}|{numbers.DECIMAL}))?)
              (?:[ -]?(?P<unit>{units.any})\.?|{WORD_END}(?!'s|\.\d|-0|-{LETTER}{{1,2}}{WORD_END}))
            | (?P<initials>{_INITIALS})
            | (?P<word>{_WORD})
            | (?P<symbol>[&+@%])
            | (?P<break>[,;:=|()\[\]/\n—{TRADEMARK}]|(?<!\w)-|-(?!\w)))""",
            re.IGNORECASE | re.VERBOSE,
        )
        self._word = lru_cache(maxsize=100_000)(self._plain_word)

    def tokens(self, text: str) -> list[Token]:
        """`text` is plain already."""
        if not text:
            return []
        text = rewrite(text, self._all_rewrites if _DIGIT.search(text) else self._for_any_text)
        tokens: list[Token] = []
        for match in self._scanner.finditer(text):
            if match.lastgroup in ("number", "unit", "break", "initials"):
                tokens.extend(self._spoken(match))
            else:
                tokens.append(self._word(match[0]))
        return tokens

    def _plain_word(self, written: str) -> Token:
        text = written.lower()
        return Token(_SYMBOLS.get(text) or self._abbreviations.get(text) or text)

    def _spoken(self, match: re.Match[str]) -> Iterator[Token]:
        text = match[0].lower()
        if match["number"]:
            unit = match["unit"] and self._units.name(match["unit"])
            yield Token(_say(match, unit), Kind.NUMBER)
            if unit:
                yield Token(unit, Kind.UNIT)
        elif match["break"]:
            yield Token(text if text in f"/(){TRADEMARK}" else "-" if text in "-—|" else ",", Kind.BREAK)
        else:
            yield Token(text.replace(".", ""))


def name_words(name: str) -> list[str]:
    """A name as it is said. Nothing in it is an amount: "3M", "Oz Valley"."""
    if not name:
        return []
    words = re.findall(rf"{_INITIALS}|{_WORD}|[&+@%]", re.sub(r"\bno\. ?(?=\d)", "number ", name.lower()))
    return [_SYMBOLS.get(word) or (word.replace(".", "") if re.fullmatch(_INITIALS, word) else word) for word in words]


def _say(match: re.Match[str], unit: str | None) -> str:
    if match["upper"]:
        return f"{numbers.say_number(match['lower'])} to {numbers.say_number(match['upper'])}"
    if unit in ("gram", "milliliter") and re.fullmatch(r"[1-9]\d?\.\d00", match["number"]):
        return match["number"]  # "1.000 g" is a kilogram in half the world: do not make it "1"
    return (f"{match['pounds']} pound " if match["pounds"] else "") + numbers.say_number(match["number"])


def _spaced(pattern: str) -> str:
    """Make a pattern's spaces and number signs count under re.VERBOSE."""
    return re.sub(r"(?<!\\)([ #])", r"\\\1", pattern)
