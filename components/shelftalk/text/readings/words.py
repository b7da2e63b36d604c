"""Words, abbreviations, signs and punctuation."""

import re

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.patterns import LETTER, WORD_END
from shelftalk.text.readings.base import LISTED, Context, Found, Match, span_class
from shelftalk.text.remembered import remembered
from shelftalk.text.spans import COMMA, DASH, OPTION_MARK, Kind, Reading, Token, words

SOLD_INDIVIDUALLY = "sold individually"
SOLD_BY_THE_POUND = "sold by the pound"
# "tea", "v-neck", "kid's", "kids'", "v2.0"
HYPHENATED_WORD = r"[^\W_]+(?:(?:['-]|(?<=\d)\.(?=\d)|_(?=\d))[^\W_]+)*(?:(?<=[sS])'(?!\w))?"
_INITIALS = rf"(?:{LETTER}\.){{2,}}|{LETTER}(?:\.{LETTER})+{WORD_END}"
_SIGNS = {"&": "and", "+": "plus", "@": "at", "%": "percent"}
_COMPARISONS = {"<": "under", ">": "over", "≤": "up to", "≥": "from"}
_OPENS_A_PART = r"(?:(?<=[,;(-] )|(?<=[,;(])|^)"


def word_readings(written: str, lexicon: Lexicon) -> tuple[Reading, ...]:
    word = written.lower()
    texts = [lexicon.abbreviations.get(word, word), *lexicon.other_readings.get(word, [])]
    if word.isalnum() or re.fullmatch(HYPHENATED_WORD, word):  # "w/" cannot be said as it is written
        texts.append(word)
    readings: list[Reading] = [(Token(text),) for text in dict.fromkeys(texts)]
    if word.count("-") > 1:  # often a list: "Underwear-Red-Small"
        readings.append(words(word.replace("-", " ")))
    return tuple(readings)


def name_words(name: str) -> list[str]:
    """A name as it is said. Nothing in it is an amount: "3M", "Oz Valley"."""
    return list(_name_words(name))


@remembered
def _name_words(name: str) -> tuple[str, ...]:
    name = re.sub(r"\bno\. ?(?=\d)", "number ", name.lower())  # "No. 5"
    parts = re.findall(rf"{_INITIALS}|{HYPHENATED_WORD}|[&+@%]", name)
    parts = [part.replace(".", "") if re.fullmatch(_INITIALS, part) else part for part in parts]
    return tuple(_SIGNS.get(part, part) for part in parts)


@span_class(LISTED, "", {"w/Lime": "with lime", "w/o Salt": "without salt", "L/S": "[long sleeve|ls|l s]"})
def abbreviation_with_signs(match: Match, context: Context) -> Found | None:
    """The lexicon's abbreviations that a slash, a dot or a space would otherwise cut in two."""
    found = context.lexicon.signed_abbreviations_pattern.match(context.text, match.start())
    return Found(found.end(), word_readings(found[0], context.lexicon)) if found else None


@span_class("[a-vx-z]/", rf"(?<!/)([a-z])/([a-z]){WORD_END}(?![/'-])", {"A/C": "[ac|a c]", "A/B/C": "a b c"})
def letters_with_slash(match: Match, context: Context) -> Found:
    return Found(match.end(), [words(match[1] + match[2]), words(f"{match[1]} {match[2]}")])


@span_class(rf"{LETTER}\.", _INITIALS, {"U.S.A. Flag": "usa flag"})
def initials(match: Match, context: Context) -> Found:
    return Found(match.end(), [words(match[0].replace(".", ""))])


@span_class(r"#|no\.", r"(?:# ?|no\. ?)(?=\d)", {"#2": "number 2", "No. 9": "number 9"})
def number_sign(match: Match, context: Context) -> Found:
    return Found(match.end(), [words("number")])


@span_class("[<>≤≥]", r"([<>≤≥])=? ?(?=\.?\d)", {"Dogs <8kg": "dogs under 8 kilogram"})
def comparison(match: Match, context: Context) -> Found:
    return Found(match.end(), [words(_COMPARISONS[match[1]])])


@span_class("net", r"net w(?:eigh)?t\b\.?", {"Net Wt. 2 lb": "2 pound"})
def net_weight(match: Match, context: Context) -> Found:
    return Found(match.end(), [(COMMA,)])


@span_class(
    "by|per|price|sold",
    r"(?<!count )(?<!ct )(?:priced? |sold )?(?:per|by the) (?:lb|pound)\b",
    {"Pears - price per lb": "pears sold by the pound"},
)
def by_the_pound(match: Match, context: Context) -> Found:
    return Found(match.end(), [(COMMA, Token(SOLD_BY_THE_POUND), COMMA)])


@span_class(
    "1|ea|sold",
    rf"sold individually|{_OPENS_A_PART}(?:sold )?ea(?:ch)?\.? ?(?=$|[,)]|- )|(1 ?ea(?:ch)?\.?$)",
    {"Lime, each": "lime sold individually", "Lime 1 ea": "lime [sold individually|1 count]"},
)
def individually(match: Match, context: Context) -> Found | None:
    is_one_each = bool(match[1])
    if is_one_each and re.search(r"\d", context.text[: match.start()]):
        return None  # after another amount, "1 ea" counts packages
    return Found(match.end(), [(COMMA, Token(SOLD_INDIVIDUALLY), COMMA)])


@span_class("[&+@%]", ".", {"Salt & Pepper": "salt and pepper", "5+": "5 plus"})
def sign(match: Match, context: Context) -> Found:
    return Found(match.end(), [words(_SIGNS[match[0]])])


@span_class(r"\(", r"\((?:tm|r)\)", {"Acme(TM) Tea": "acme tea"})
def trademark(match: Match, context: Context) -> Found:
    return Found(match.end(), [(Token(TRADEMARK, Kind.BREAK),)])


@span_class("-", rf"(?<= ){OPTION_MARK}(?= )", {"Tea -- Mint": "tea mint"})
def option_mark(match: Match, context: Context) -> Found:
    return Found(match.end(), [(COMMA,)])


@span_class(r"[\W_]", rf"[,;:=|()\[\]/\n—~{TRADEMARK}]|(?<!\w)-|-(?!\w)", {"Tea - Mint (Loose)": "tea mint loose"})
def punctuation(match: Match, context: Context) -> Found:
    mark = match[0]
    if mark in f"/(){TRADEMARK}":
        return Found(match.end(), [(Token(mark, Kind.BREAK),)])
    return Found(match.end(), [(DASH if mark in "-—|~" else COMMA,)])
