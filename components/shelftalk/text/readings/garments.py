"""Sizes of clothes and shoes, whose letters are no units."""

from shelftalk.text.readings.base import DIGIT, Context, Found, Match, span_class
from shelftalk.text.readings.words import word_readings
from shelftalk.text.spans import DASH, Reading, Token, number, words
from shelftalk.text.units import LETTER, WORD_END

_SIZE = Token("size")
_LARGEST_SHOE, _LARGEST_SIZE = 16, 60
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
    named = context.text[: match.start()].lower().rstrip(" :").endswith("size")
    on_a_garment = context.mentions(context.lexicon.garment_forms)
    if context.mentions(_SOMETIMES_GARMENTS) and float(match[1]) >= _SMALLEST_CHEST:
        on_a_garment = True
    # "Family Size 2L" is liters.
    is_size = on_a_garment or (named and match[2] not in "GL")
    is_size = is_size or (match[2] == "G" and context.mentions(context.lexicon.durable_forms))  # or a gauge
    if not is_size or float(match[1]) > _LARGEST_SIZE:
        return None
    letter = match[2].lower()
    as_written: Reading = (number(match[1]), Token(letter)) if " " in match[0] else words(match[0])
    fits = _SHOE_FITS if float(match[1]) <= _LARGEST_SHOE else _SUIT_FITS
    if letter in fits and not context.mentions(_WITH_CUP_SIZES):
        return Found(match.end(), [(number(match[1]), Token(fits[letter])), as_written])
    return Found(match.end(), [as_written])


@span_class(
    DIGIT,
    r"(\d\d?(?:\.5)?) ([a-z](?:\(m\)|/[a-z])?|\d?e+|x?w+) (us|uk|eu)\b",
    {"8 W US": "[size 8 wide|8 w us]", "6.5 M US": "[size 6.5|6.5 m us]"},
)
def shoe_size(match: Match, context: Context) -> Found:
    width, region = match[2].lower(), match[3].lower()
    letters = words(width.replace("(m)", "").replace("/", " "))
    said_width = words(_WIDTHS[width]) if width in _WIDTHS else letters
    said_region = () if region == "us" else words(region)
    said = (_SIZE, number(match[1]), *said_width, *said_region)
    return Found(match.end(), [said, (number(match[1]), *letters, Token(region))])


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
