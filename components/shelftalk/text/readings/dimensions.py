"""Numbers joined by "x": the sides of a thing, or so many of one size."""

import re
from itertools import zip_longest
from typing import NamedTuple

from shelftalk.text.patterns import WORD_END
from shelftalk.text.readings.base import DIGIT, NUMBER_WORD, Context, Found, Match, span_class
from shelftalk.text.readings.quantity import Quantity, packs_of, read_quantity
from shelftalk.text.spans import COMMA, Reading, Token

_TIMES = r" ?[x*] ?| by (?:an? )?"
_AXIS = rf" ?\(?[whld](?:\)|{WORD_END}|(?=x\d))"  # "16 in. W x 25 in. H"
_ANOTHER_SIDE = rf"(?:{_AXIS})?(?:{_TIMES})"
_BY = Token("by")
_MOST_SIDES = 4
_MOST_PACKS_OF_PACKS = 48  # a larger number before "x 4 ct" is a model's
_NEARBY = 10  # characters before a lone "x", in which a digit shows that it may mean "by"


class _Side(NamedTuple):
    quantity: Quantity
    end: int
    has_axis: bool


@span_class(
    rf"{DIGIT}|{NUMBER_WORD}",
    r"\.?\d|[a-z -]{3,30}? by ",
    {
        "2x4x8": "2 by 4 by 8",
        "16 in. W x 25 in. H x 1 in. D": "16 by 25 by 1 inch",
        "4FT X 6FT X 5 MM": "4 by 6 foot by 5 millimeter",
        "34W x 32L": "34 by 32",
        "half by three quarter inch": "half by three quarter inch",
        "8 x 330ml": "8 pack 330 milliliter",
        "330ml x 8": "330 milliliter 8 pack",
        "2x16GB": "[2 by 16 gigabyte|2 pack 16 gigabyte]",
        "TL 208 x 4pcs": "tl [208 4 piece|208 pack 4 piece]",
    },
)
def times(match: Match, context: Context) -> Found | None:
    first = read_quantity(context, match.start(), in_words=True)
    if not first or not (context.follows(_ANOTHER_SIDE, first.end) or context.follows(_ANOTHER_SIDE, first.number_end)):
        return None  # as for most numbers
    sides = _sides(context, match.start(), with_axes=True)
    if sum(side.has_axis for side in sides) == 1:  # a lone "L" is liters
        sides = _sides(context, match.start(), with_axes=False)
    if len(sides) < 2 or not context.follows(WORD_END, sides[-1].end):
        return None
    quantities = [side.quantity for side in sides]
    if " by " in context.text[match.start() : sides[-1].end]:
        return Found(sides[-1].end, [_as_sides(quantities)])
    return Found(sides[-1].end, _readings(quantities, context))


def _sides(context: Context, at: int, *, with_axes: bool) -> list[_Side]:
    sides: list[_Side] = []
    while len(sides) < _MOST_SIDES and (quantity := read_quantity(context, at, in_words=True)):
        if quantity.unit and not quantity.unit.likely:
            quantity = _settle_unit(quantity, context)
        if with_axes and context.follows(_AXIS, quantity.number_end):
            quantity = quantity._replace(unit=None)
        axis = context.follows(_AXIS, quantity.end) if with_axes else None
        end = axis.end() if axis else quantity.end
        sides.append(_Side(quantity, end, has_axis=bool(axis)))
        sign = context.follows(_TIMES, end)
        if not sign:
            break
        at = sign.end()
    return sides


def _settle_unit(quantity: Quantity, context: Context) -> Quantity:
    """Beside an "x", a letter that may be a length is one: "5 x 100 M"."""
    assert quantity.unit
    is_length = quantity.unit.names[0] in context.lexicon.lengths
    return quantity._replace(unit=quantity.unit._replace(likely=True) if is_length else None)


def _readings(quantities: list[Quantity], context: Context) -> list[Reading]:
    *leading, last = quantities
    first = leading[0]
    if last.kind(context) in ("count", "pack"):
        return _ending_in_a_count(leading, last)
    if last.kind(context) == "size" and all(map(_is_count, leading)):  # "8 x 330ml"
        packs = [token for each in leading for token in (*packs_of(each.number), COMMA)]
        return [(*packs, *last.tokens())]
    sides = _as_sides(quantities)
    if len(leading) > 1:
        return [sides]
    if first.kind(context) == "size" and _is_count(last):  # "330ml x 8"
        return [(*first.tokens(), COMMA, *packs_of(last.number))]
    if _is_count(first) and last.unit and last.likely_unit not in context.lexicon.lengths:  # "2x16GB"
        return [sides, (*packs_of(first.number), COMMA, *last.tokens())]
    return [sides]


def _ending_in_a_count(leading: list[Quantity], count: Quantity) -> list[Reading]:
    """As in "6 x 4 ct", which is six packs of four, and "4 x 6 in x 50 ct", which is a size and then a count."""
    first = leading[0]
    apart = (*_as_sides(leading), COMMA, *count.tokens())
    if len(leading) > 1 or not _is_count(first):
        return [apart]
    packs = (*packs_of(first.number), COMMA, *count.tokens())
    likely_packs = int(first.number) <= _MOST_PACKS_OF_PACKS and count.likely_unit != "piece"
    return [packs, apart] if likely_packs else [apart, packs]


def _is_count(quantity: Quantity) -> bool:
    return quantity.is_whole and not quantity.unit


def _as_sides(quantities: list[Quantity]) -> Reading:
    """A unit that the next side has too is said once."""
    tokens: list[Token] = []
    for side, following in zip_longest(quantities, quantities[1:]):
        shares_unit = following and following.likely_unit == side.likely_unit
        tokens += side.tokens()[:1] if shares_unit else side.tokens()
        if following:
            tokens.append(_BY)
    return tuple(tokens)


@span_class(
    "[x*]",
    r"(?<=[ .\"])[x*](?= \.?\d)",
    {"M15 x 1.5": "m15 [by|x] 1.5", "Series X 1TB": "series x 1 terabyte"},
)
def lone_times_sign(match: Match, context: Context) -> Found | None:
    just_before = context.text[max(match.start() - _NEARBY, 0) : match.start()]
    return Found(match.end(), [(_BY,), (Token("x"),)]) if re.search(r"\d", just_before) else None
