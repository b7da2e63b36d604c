"""Shop shorthand for how many there are."""

from shelftalk.text.patterns import LETTER, WORD_END
from shelftalk.text.readings.base import DIGIT, Context, Found, Match, span_class
from shelftalk.text.readings.quantity import packs_of, read_quantity, read_size
from shelftalk.text.readings.words import word_readings
from shelftalk.text.spans import COMMA, DASH, SLASH, Reading, Token, number, unit, words

_ENDS_A_PART = r" ?$| ?[,()]"


def _counted(count: str) -> Reading:
    return number(count), unit("count")


def _container(written: str, context: Context) -> str:
    """Empty if `written` names none."""
    texts = [reading[0].text for reading in word_readings(written, context.lexicon)]
    return next((text for text in texts if text in context.lexicon.containers), "")


def _before_plural_noun(context: Context, at: int) -> bool:
    following = context.follows(r" ?(?:tea )?([a-z-]+)", at)
    return following is not None and following[1].lower() in context.lexicon.counted_nouns


def _ends_the_count(context: Context, at: int) -> bool:
    """Does the part end here, or another amount follow?"""
    following = read_quantity(context, at + 1)
    return bool(context.follows(_ENDS_A_PART, at) or (following and following.likely_unit))


@span_class(r"\(", r"\((\d+)\) ", {"Soup (2) 25 oz": "soup 2 pack 25 ounce"})
def count_in_brackets(match: Match, context: Context) -> Found | None:
    return Found(match.end(), [(COMMA, *packs_of(match[1]), COMMA)]) if read_size(context, match.end()) else None


@span_class(
    DIGIT,
    r"(\d+-|(?<=\()\d+ - )(?=\d)",
    {"2-12oz Cans": "[2 pack 12 ounce|2 to 12 ounce] cans", "(6 - 1.7 oz Bars)": "6 pack 1.7 ounce bars"},
)
def count_before_size(match: Match, context: Context) -> Found | None:
    size = read_size(context, match.end())
    if not size or not _before_plural_noun(context, size.end):
        return None
    return Found(size.end, [(*packs_of(match[1].rstrip(" -")), COMMA, *size.tokens())])


@span_class(
    "case|pack",
    r"(case|pack) of (\d+)(?:/| ?[/-](?=[\d. ])(?!\d+/\d))(?<!pack of 1/)",
    # The first is no fraction, and the second no range.
    {"Case of 3/4 oz": "case of 3 4 ounce", "Case of 6-12 oz": "case of 6 12 ounce"},
)
def case_of_sizes(match: Match, context: Context) -> Found:
    return Found(match.end(), [(*words(f"{match[1]} of"), number(match[2]), SLASH)])


@span_class(DIGIT, rf"(\d+) ?/ ?([a-z]+){WORD_END}", {"24/box": "box of 24", "50/CS": "case of 50", "6/pk": "6 count"})
def count_per_container(match: Match, context: Context) -> Found | None:
    container = _container(match[2], context)
    if container == "pack":
        return Found(match.end(), [_counted(match[1])])
    return Found(match.end(), [(COMMA, *words(f"{container} of"), number(match[1]), COMMA)]) if container else None


@span_class(
    "bag|box|case|pack",
    r"(pack|box|bag|case)(?:/| (?=\d+ - \d))(?=\d+(?: ?[,)]| - |$))",
    {"Box/100": "box of 100", "Case 6 - 12 oz": "case of 6 12 ounce"},
)
def container_before_count(match: Match, context: Context) -> Found:
    return Found(match.end(), [words(f"{match[1]} of")])


@span_class(
    DIGIT,
    rf"(\d(?=')|[1-9]\d\d?)'?s{WORD_END}",
    {"Tablet 10's": "tablet [10 count|10's]", "80s Jacket": "[80s|80 count] jacket"},
)
def count_with_s(match: Match, context: Context) -> Found:
    as_count = _counted(match[1])
    as_written = words(match[0])
    is_count = _ends_the_count(context, match.end())
    return Found(match.end(), [as_count, as_written] if is_count else [as_written, as_count])


@span_class(DIGIT, r"([1-9][16])/([1-9][05]) ?(?:ct|count)\b\.?", {"Shrimp 21/25 ct": "shrimp 21 to 25 count"})
def count_range(match: Match, context: Context) -> Found:
    return Found(match.end(), [_counted(f"{match[1]} to {match[2]}")])


@span_class(
    "x",
    rf"(?<={LETTER}{{3}} )x(\d{{1,3}}){WORD_END}",
    {"Eggs x12": "eggs [12 count|x12]", "Fujifilm X100 Camera": "fujifilm [x100|100 count] camera"},
)
def x_before_count(match: Match, context: Context) -> Found:
    as_count = _counted(match[1])
    as_written = words(match[0])
    may_count = _ends_the_count(context, match.end()) or _before_plural_noun(context, match.end())
    is_count = may_count and match[0].startswith("x")  # a model's name has a capital: "Moto X4"
    return Found(match.end(), [as_count, as_written] if is_count else [as_written, as_count])


@span_class(
    DIGIT,
    rf"([1-9]\d?)( ?)x(?= {LETTER})",
    {"2 x Wiper Blade": "[2 pack|2 x] wiper blade", "Lens 4x Zoom": "lens [4x|4 pack] zoom"},
)
def count_before_x(match: Match, context: Context) -> Found:
    count, gap = match.groups()
    as_packs = (*packs_of(count), COMMA)
    as_written = (number(count), Token("x")) if gap else words(match[0])
    before = context.text[: match.start()]
    opens_title = not before.strip() or before.endswith(": ")
    return Found(match.end(), [as_packs, as_written] if opens_title and gap else [as_written, as_packs])


@span_class("-", r"-(?=(?:pack|set|case|box) of \d)", {"Lure-Pack of 8": "lure pack of 8"})
def hyphen_before_pack(match: Match, context: Context) -> Found:
    return Found(match.end(), [(DASH,)])


@span_class("triple|twin", r"(twin|triple)[ -]?pack\b", {"Twin Pack": "[2 pack|twin pack]"})
def named_pack(match: Match, context: Context) -> Found:
    name = match[1].lower()
    return Found(match.end(), [packs_of("2" if name == "twin" else "3"), words(f"{name} pack")])
