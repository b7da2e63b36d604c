"""What looks like an amount or a range, and is a name, a code or a ratio."""

import re

from shelftalk.text.numbers import say_number
from shelftalk.text.patterns import LETTER, WORD_END
from shelftalk.text.readings.base import DIGIT, LISTED, Context, Found, Match, span_class
from shelftalk.text.readings.quantity import LONGEST_CODE_ENDING, read_quantity, read_size
from shelftalk.text.spans import COMMA, Token, number, unit, words

_GEMS = ("diamond", "moissanite", "sapphire")
_SHORTEST_SURE_WORD = 5  # letters. Fewer after a number are as often part of a model's name: "2800XLT".


@span_class(LISTED, "", {"5G Phone": "[5g|5 gram|5 gauge] phone", "5W-30": "5w-30"})
def listed_name(match: Match, context: Context) -> Found | None:
    """The lexicon's `not_amounts`."""
    name = context.lexicon.not_amounts_pattern.match(context.text, match.start())
    return Found(name.end(), [words(name[0])]) if name and name[0] else None


@span_class(DIGIT, r"\d+(?:-\d+){2,}(?![/.]?\d)", {"599-579-12": "599-579-12", "0-5-6 L": "0-5-6 [l|large|long|liter]"})
def hyphenated_code(match: Match, context: Context) -> Found | None:
    ending = context.units.after_number(context.text, match.end())
    if (ending and not ending.may_be_a_word) or not context.follows(WORD_END, match.end()):
        return None
    return Found(match.end(), [words(match[0])])


@span_class(
    DIGIT,
    r"(\d+)[ -]?in[ -]?(1|one)\b(?![./]\d| ?\"| ?(?:in|ft|oz|lb)\b)",
    {"2-in-1": "2 in 1", "5in1": "5 in 1"},
)
def in_one(match: Match, context: Context) -> Found:
    last = number("1") if match[2] == "1" else Token("one")
    return Found(match.end(), [(number(match[1]), Token("in"), last)])


@span_class(DIGIT, rf"(?<!:)(\d+):(\d+(?:\.\d+)?){WORD_END}(?!:)", {"40:1": "40 to 1", "12:00": "12 00"})
def ratio(match: Match, context: Context) -> Found | None:
    first, second = match.groups()
    is_a_time = second.startswith("0")
    return None if is_a_time else Found(match.end(), [(number(f"{first} to {second}"),)])


@span_class(
    rf"f(?!{LETTER})",
    rf"f(?: ?/ ?|(?=\d\d?\.\d))(\d\d?(?:\.\d)?)(?:-(\d\d?(?:\.\d)?))?([a-z])?{WORD_END}",
    {"f/1.8G": "f 1.8 g", "f/3.5-5.6": "f 3.5 to 5.6", "F4.0": "[f4|f 4]"},
)
def aperture(match: Match, context: Context) -> Found:
    widest, narrowest, letter = match.groups()
    stops = " to ".join(say_number(stop) for stop in (widest, narrowest) if stop)
    ending = words(letter or "")
    apart = (Token("f"), number(stops), *ending)
    if "/" in match[0]:
        return Found(match.end(), [apart])
    together = (*words(f"f{stops}"), *ending)
    return Found(match.end(), [together, apart])


@span_class(
    "omega|spf|stage",
    r"(spf)[ -]?(\d+)|(stage|omega) (\d+)(?=-\d)",
    {"SPF30": "spf 30", "Stage 2-4 oz": "stage 2 4 ounce", "Stage 1-2": "stage [1 to 2|1-2]"},
)
def numbered_grade(match: Match, context: Context) -> Found | None:
    name, grade = (part for part in match.groups() if part)
    reading = (Token(name.lower()), number(grade))
    if context.follows("-", match.end()) and read_size(context, match.end() + 1):
        return Found(match.end() + 1, [(*reading, COMMA)])
    is_spf = bool(match[1])
    return Found(match.end(), [reading]) if is_spf and context.follows(WORD_END, match.end()) else None


@span_class(DIGIT, r"\.?\d", {"1ct Diamond": "[1 carat|1 count] diamond"})
def carats(match: Match, context: Context) -> Found | None:
    found = read_quantity(context, match.start())
    if not found or not found.unit or found.unit.text.lower() != "ct" or not context.mentions(_GEMS):
        return None
    if not re.search("|".join(_GEMS), context.text[found.end :], re.IGNORECASE):
        return None  # "Diamond Almonds, 12 ct"
    return Found(found.end, [(number(found.number), unit("carat"))])


@span_class(
    DIGIT,
    rf"(\d+(?:\.\d+)?)({LETTER}{{{LONGEST_CODE_ENDING + 1},}}){WORD_END}",
    {"180Tablets": "[180 tablets|180tablets]", "150PSI": "[150 psi|150psi]", "2800XLT": "[2800xlt|2800 xlt]"},
)
def number_touching_word(match: Match, context: Context) -> Found | None:
    if context.units.after_number(context.text, match.end(1)):
        return None
    word = match[2].lower()
    apart = (number(say_number(match[1])), *words(context.lexicon.abbreviations.get(word, word)))
    as_code = words(match[0])
    is_word = len(word) >= _SHORTEST_SURE_WORD or word in context.lexicon.spoken_measures
    return Found(match.end(), [apart, as_code] if is_word else [as_code, apart])
