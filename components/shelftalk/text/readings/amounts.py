"""Numbers with and without units, ranges, temperatures and prices."""

from shelftalk.text import numbers
from shelftalk.text.patterns import LETTER, WORD_END
from shelftalk.text.readings.base import DIGIT, NUMBER_WORD, Context, Found, Match, span_class
from shelftalk.text.readings.quantity import Quantity, read_quantity, read_size
from shelftalk.text.spans import COMMA, DASH, Reading, Token, number, unit, words

_NUMBER = r"\.?\d"
# After a number, these make it part of a word or code: "80's", "1.2.3", "71-0", "71-A".
_ENDS_A_NUMBER = rf"{WORD_END}(?!'s|\.\d|-0|-{LETTER}{{1,2}}{WORD_END}(?!-))"
_ENDS_A_PART = r"\.? *(?:$|[,;)]|- )"
_FEWEST_THREADS = 8  # of a screw, to the inch
_LONGEST_RANGE_END = 4  # digits, as of a year. A longer number belongs to a code.
_SCALES = {"c": "celsius", "f": "fahrenheit"}
_MONEY = r"\d{1,3},\d\d?(?!\d)|\d+(?:,\d{3})*(?:\.\d+)?"  # "2,50" or "1,299.99"
_CURRENCIES = {"$": "dollar", "£": "british pound", "€": "euro"}
_SOLD_BY_ONE = {"gallon": "gallon", "gal": "gallon", "quart": "quart", "qt": "quart", "pint": "pint"}
_SOLD_BY_ONE |= {"liter": "liter", "litre": "liter", "ltr": "liter"}


@span_class(
    DIGIT,
    _NUMBER,
    {
        "14oz": "14 ounce",
        ".5 fl. oz.": "0.5 fluid ounce",
        "1,000 ml": "1000 milliliter",
        "1 000 ml": "1000 milliliter",
        "2.000 FU": "2.000 fu",
        "2,5%": "2.5 percent",
        "4-7/8 ft": "4 and seven eighths foot",
        "36G": "[36 gram|36 gauge|36g]",
        "71-G": "[71-g|71 gram|71 gauge]",
        "14K": "[14k|14 karat]",
        "6 in Black": "[6 inch|6 in] black",
    },
)
def amount(match: Match, context: Context) -> Found | None:
    found = read_quantity(context, match.start())
    if not found:
        return None
    is_fraction = "/" in found.written_number  # letters may touch it: "3/8NPT"
    if not (found.unit or is_fraction or context.follows(_ENDS_A_NUMBER, found.end)):
        return None
    return Found(found.end, found.readings(context))


@span_class(
    NUMBER_WORD,
    rf"(?<!and )(?<!& ){numbers.IN_WORDS}(?![ -]in\b)",
    {"Half Gallon": "half gallon", "Two Piece": "[two piece|2 piece]", "Half & Half": "half and half"},
)
def amount_in_words(match: Match, context: Context) -> Found | None:
    found = read_quantity(context, match.start(), in_words=True)
    if not found or not found.unit or found.unit.may_be_a_word:
        return None
    readings = [found.tokens()]
    if digits := numbers.DIGITS_OF.get(found.number):
        readings.append(found._replace(number=digits).tokens())
    return Found(found.end, readings)


@span_class(
    DIGIT,
    r"(\d+) ?(?:lbs?|pounds?)\.? ((?:1[0-5]|\d)(?:\.\d+)?) ?(?:oz|ounces?)\b\.?",
    # Sixteen ounces would be the pound once more.
    {"1 lb 2 oz": "1 pound 2 ounce", "1 lb 16 oz": "1 pound 16 ounce"},
)
def pounds_and_ounces(match: Match, context: Context) -> Found:
    pounds, ounces = match.groups()
    return Found(match.end(), [(number(f"{pounds} pound {numbers.say_number(ounces)}"), unit("ounce"))])


@span_class(
    rf"{DIGIT}|{NUMBER_WORD}",
    r"\.?\d|[a-z -]{3,30}? to ",
    {
        "half to three quarter inch": "half to three quarter inch",
        "3-5ct": "3 to 5 count",
        "2015-2020": "[2015 to 2020|2015-2020]",
        "2.4 - 5.0 lb": "2.4 to 5 pound",
        "36 ft. - 66 ft.": "36 to 66 foot",
        "100~240 Volt": "100 to 240 volt",
        "Stage 2 - 4 oz": "stage 2 4 ounce",
        "1/4-20 Nut": "quarter 20 nut",
        "308497-117": "308497-117",
    },
)
def number_range(match: Match, context: Context) -> Found | None:
    low = read_quantity(context, match.start(), in_words=True)
    if not low:
        return None
    link = context.follows(r" ?[-~] ?| to ", low.end)
    if not link:
        return None
    high = read_quantity(context, link.end(), in_words=link[0] == " to ")
    if not high or not _is_a_range(low, link[0], high):
        return None
    if not high.unit and not context.follows(_ENDS_A_NUMBER, high.end):
        return None
    if _is_a_thread(low, high, context.text[: match.start()]):
        return None
    both = high._replace(number=f"{low.number} to {high.number}", written_number="")
    readings = both.readings(context)
    written = context.text[match.start() : high.end]
    if written.replace("-", "").isdigit():
        as_code: Reading = (Token(written),)
        readings = [*readings, as_code] if _rises(low, high) else [as_code]
    return Found(high.end, readings)


def _is_a_range(low: Quantity, link: str, high: Quantity) -> bool:
    if low.number == high.number or (low.unit and low.likely_unit != high.likely_unit):
        return False
    if link in ("-", " to ") or "~" in link:
        return True
    # With spaces around it, a hyphen more often parts a name from its amount, unless both sides are written alike.
    return bool(low.unit) or ("." in low.written_number and "." in high.written_number)


def _is_a_thread(low: Quantity, high: Quantity, before: str) -> bool:
    """A screw's diameter, and its threads to the inch."""
    is_diameter = "/" in low.written_number or before.endswith("#")
    return is_diameter and high.is_whole and int(high.number) >= _FEWEST_THREADS


def _rises(low: Quantity, high: Quantity) -> bool:
    return len(high.number) <= _LONGEST_RANGE_END and int(low.number) < int(high.number)


@span_class(
    r"[\d-]",
    r"((?<!\w)-)?(\d+(?:\.\d+)?) ?° ?([cf])\b",
    {"450°C": "450 degree celsius", "Rated -40°F": "rated minus 40 degree fahrenheit"},
)
def temperature(match: Match, context: Context) -> Found:
    minus, degrees, scale = match.groups()
    sign = words("minus" if minus else "")
    return Found(match.end(), [(*sign, number(degrees), unit("degree"), Token(_SCALES[scale.lower()]))])


@span_class(
    r"[$£€\d]",
    rf"([$£€]) ?({_MONEY})(?: ?/ ?[a-z]+)?|({_MONEY}) ?([$£€])(?! ?\d)",
    {"Chips $3.99": "chips [|3.99 dollar]", "$50 Gift Card": "[50 dollar|] gift card", "Tea 2,50 €": "tea [|2.5 euro]"},
)
def price(match: Match, context: Context) -> Found:
    """It is left out, unless money is what the product holds."""
    currency = match[1] or match[4]  # before the figure, or after it
    figure = match[2] or match[3]
    value = (number(numbers.say_number(figure)), Token(_CURRENCIES[currency]))
    holds_money = any(context.title_words.issuperset(name.split()) for name in context.lexicon.money_products)
    return Found(match.end(), [value, (COMMA,)] if holds_money else [(COMMA,), value])


@span_class(
    "|".join(_SOLD_BY_ONE),
    rf"(?<!per )(?<!the )({'|'.join(_SOLD_BY_ONE)}){WORD_END}(?![-'])",
    {"Plant Food Qt.": "plant food [1 quart|quart]", "Gallon Bags": "[gallon|1 gallon] bags"},
)
def lone_unit(match: Match, context: Context) -> Found:
    name = _SOLD_BY_ONE[match[1].lower()]
    one = (number("1"), unit(name))
    word = (Token(name),)
    return Found(match.end(), [one, word] if context.follows(_ENDS_A_PART, match.end()) else [word, one])


@span_class("-", rf"(?<={LETTER})-(?={_NUMBER})", {"Chips-12oz": "chips 12 ounce", "XP-15L": "xp-15l"})
def hyphen_before_amount(match: Match, context: Context) -> Found | None:
    found = read_quantity(context, match.end())
    if not found or not found.unit or not found.unit.likely:
        return None
    if context.follows(r"-\w+-|-\w*\d", found.end):  # it goes on as a code
        return None
    after_a_code = not context.text[match.start() - 1].islower()
    return None if found.unit.may_be_a_word and after_a_code else Found(match.end(), [(DASH,)])


@span_class(rf"{LETTER}+\d", rf"{LETTER}{{3,}}(?=\d)", {"Coffee16oz": "coffee 16 ounce", "SEL55210L": "sel55210l"})
def word_before_size(match: Match, context: Context) -> Found | None:
    size = read_size(context, match.end())
    if not size or not size.unit or (size.unit.may_be_a_word and not match[0][-1].islower()):
        return None
    return Found(match.end(), [(Token(match[0].lower()),)])


@span_class(
    DIGIT,
    r"\d[\d.,/]{0,30}[ -]?[a-z]?(?<!\.\.)\.{3,} ?$",
    {"Dog Food, 2...": "dog food", "Dog Food 5 l...": "dog food"},
)
def cut_off_number(match: Match, context: Context) -> Found:
    return Found(match.end(), [(COMMA,)])
