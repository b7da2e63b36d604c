"""Sizes of clothes and shoes, whose letters are no units."""

from shelftalk.text.patterns import LETTER, WORD_END
from shelftalk.text.readings.base import DIGIT, Context, Found, Match, span_class
from shelftalk.text.readings.words import word_readings
from shelftalk.text.spans import DASH, Reading, Token, number, words

_SIZE = Token("size")
_LARGEST_SHOE = 16
_LARGEST_SIZE = 60
_SOMETIMES_GARMENTS = ("coat", "coats", "overalls", "polo", "slacks")  # "Top Coat 5L" is paint
_SMALLEST_CHEST = 28
_SHOE_FITS = {"w": "wide", "n": "narrow"}
_SUIT_FITS = {"l": "long", "r": "regular"}
_WITH_CUP_SIZES = ("bra", "bras", "bralette", "bikini")
_WIDTHS = {"m": "", "d(m)": "", "b(m)": "", "w": "wide", "n": "narrow"}


@span_class(
    DIGIT,
    rf"(\d\d?(?:\.5)?) ?(?-i:([A-Z])){WORD_END}(?![-'&]{LETTER}| ?[x*] ?\d)",
    {
        "Bra 36G": "bra [36g|36 gram|36 gauge]",
        "Vest 5L": "vest [5l|5 liter]",
        "Blazer 42L": "blazer [42 long|42l|42 liter]",
        "Coat 42L": "coat [42 long|42l|42 liter]",
        "Size 8W": "size [8 wide|8w|8 watt]",
    },
)
def lettered_size(match: Match, context: Context) -> Found | None:
    size = match[1]
    letter = match[2].lower()
    if not _is_a_size(float(size), letter, context.text[: match.start()], context):
        return None
    as_written: Reading = (number(size), Token(letter)) if " " in match[0] else words(match[0])
    fits = _SHOE_FITS if float(size) <= _LARGEST_SHOE else _SUIT_FITS
    if letter in fits and not context.mentions(_WITH_CUP_SIZES):
        return Found(match.end(), [(number(size), Token(fits[letter])), as_written])
    return Found(match.end(), [as_written])


def _is_a_size(size: float, letter: str, before: str, context: Context) -> bool:
    if size > _LARGEST_SIZE:
        return False
    if context.mentions(context.lexicon.garment_forms):
        return True
    if context.mentions(_SOMETIMES_GARMENTS) and size >= _SMALLEST_CHEST:
        return True
    if letter == "g":
        return context.mentions(context.lexicon.durable_forms)  # or a gauge, but no weight
    is_called_a_size = before.lower().rstrip(" :").endswith("size")
    return is_called_a_size and letter != "l"  # "Family Size 2L" is liters


@span_class(
    DIGIT,
    r"(\d\d?(?:\.5)?) ([a-z](?:\(m\)|/[a-z])?|\d?e+|x?w+) (us|uk|eu)\b",
    {"8 W US": "[size 8 wide|8 w us]", "6.5 M US": "[size 6.5|6.5 m us]"},
)
def shoe_size(match: Match, context: Context) -> Found:
    size, width, region = (part.lower() for part in match.groups())
    letters = words(width.replace("(m)", "").replace("/", " "))
    said_width = words(_WIDTHS[width]) if width in _WIDTHS else letters
    said_region = () if region == "us" else words(region)
    said = (_SIZE, number(size), *said_width, *said_region)
    as_written = (number(size), *letters, Token(region))
    return Found(match.end(), [said, as_written])


@span_class(
    "-",
    rf"(?<=[\w)])-((?-i:X{{0,3}}[SL]|M|[2-6]XL)|\d\d)-(?={LETTER}{{3}})",
    {
        "Tee-S-Blue": "tee [size small|s] blue",
        "Short-32-Black": "short size 32 black",
        "B-12-Mix": "[b-12-mix|b 12 mix]",
    },
)
def size_between_hyphens(match: Match, context: Context) -> Found | None:
    size = match[1].lower()
    if size.isdigit():
        is_size = context.mentions(context.lexicon.garment_forms)
        return Found(match.end(), [(DASH, _SIZE, number(size), DASH)]) if is_size else None
    spelled = next((each for each in word_readings(size, context.lexicon) if each != words(size)), words(size))
    return Found(match.end(), [(DASH, _SIZE, *spelled, DASH), (DASH, Token(size), DASH)])
