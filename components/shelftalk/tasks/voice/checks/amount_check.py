"""The part of the fact check that is about numbers and units."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from shelftalk.tasks.voice.checks.each_or_all import each_or_all
from shelftalk.text.amounts import COUNTING, Amount, Role, amounts_bought
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind, spoken

_BETWEEN_NUMBERS = ("and", "or", "by", "/")
_ENDING_DIGITS = re.compile(r"\d+(?:\.\d+)?(?!\w)")


class _Stated(NamedTuple):
    """An amount without its place, so that one which a title repeats is checked once."""

    number: str
    unit: str
    role: Role
    next_word: str
    next_unit: str  # in "6 and 12 volt", the volt is the 6's too


def amount_faults(said: Parse, given: Parse) -> list[str]:
    if not said.amounts and not given.amounts:
        return []
    return [
        *_wrong_amounts(said, given),
        *_lost_amounts(said, given),
        *_false_amounts(said, given),
        *each_or_all(said, given),
    ]


def _stated(amounts: Iterable[Amount], parse: Parse) -> list[_Stated]:
    next_units: dict[int, str] = {}
    for at, (text, kind) in reversed(list(enumerate(parse.tokens))):
        if kind == Kind.NUMBER or text in _BETWEEN_NUMBERS:
            next_units[at] = next_units.get(at + 1, "")
        elif kind == Kind.UNIT:
            next_units[at] = text
    stated = (_Stated(a.number, a.unit, a.role, a.next_word, next_units.get(a.span.stop, "")) for a in amounts)
    return list(dict.fromkeys(stated))


def _wrong_amounts(said: Parse, given: Parse) -> Iterator[str]:
    sources_of = defaultdict(list)
    for source in _stated(given.amounts + given.other_amounts, given):
        sources_of[source.number].append(source)
    times_said = _times(said)
    times_given = _times(given)
    times_in_words = _times_in_words(said, given)
    ranges = _ranges_of_neighbors(given)
    for amount in _stated(said.amounts, said):
        sources = sources_of[amount.number]
        # The 12 of "b-12" or "b12" may be said apart, in place of its word, but not as a measure or a count.
        in_words = 0 if amount.unit or amount.role in (Role.PACK, Role.COUNT) else times_in_words[amount.number]
        if not sources and not in_words:
            if (amount.number, amount.unit) not in ranges:
                yield f"invents the number {amount.number}"
        elif not in_words and not any(_supports(source, amount) for source in sources):
            yield f"gives {amount.number} the wrong unit"
        elif times_said[amount.number] > max(1, times_given[amount.number] + in_words):
            yield f"says {amount.number} more often than the input"
    packs, counts = (_numbers(given, role) for role in (Role.PACK, Role.COUNT))
    said_packs = {amount.number for amount in said.amounts if amount.unit == "pack"}
    if said_packs & (counts - packs) and {a.number for a in said.amounts if a.unit == "count"} & (packs - counts):
        yield "swaps the number of packs and the count"


def _times_in_words(said: Parse, given: Parse) -> Counter[str]:
    """The numbers inside the words of the input that are not said whole."""
    names = (text for text, kind in given.tokens if kind in (Kind.WORD, Kind.BRAND) and text not in said.texts)
    return Counter(_ENDING_DIGITS.findall(" ".join(names)))


def _ranges_of_neighbors(given: Parse) -> set[tuple[str, str]]:
    """With their units: "120 to 180 centimeter" for "120/180 cm"."""
    neighbors = ((low, high) for low, high in pairwise(given.amounts) if high.span.start - low.span.stop <= 1)
    return {(f"{low.number} to {high.number}", high.unit) for low, high in neighbors}


def _times(parse: Parse) -> Counter[str]:
    """Of each number, alone or as the end of a range."""
    return Counter(number for amount in parse.amounts for number in {amount.number, *amount.number.split(" to ")})


def _supports(source: _Stated, amount: _Stated) -> bool:
    if amount.unit and not source.unit and amount.unit == source.next_unit and amount.next_word == "by":
        return True
    if amount.unit and amount.role not in COUNTING:
        return source.unit == amount.unit and not (source.role == Role.CLAIM and amount.role == Role.SIZE)
    if amount.role in COUNTING and source.role in COUNTING:
        return True
    if amount.unit:
        return source.unit == amount.unit
    if source.unit and source.unit == amount.next_unit:
        return True
    if source.unit and source.role in COUNTING and amount.next_word[:1].isdigit():
        return False  # "4 40 millimeter" no longer says what the 4 counts
    # A number with no unit is fine before its own word ("a bag of 365 organic rice"), or where it counts nothing.
    unitless = not source.unit or source.role in COUNTING
    same_place = source.next_word == amount.next_word
    return (same_place and (unitless or amount.next_word == "by")) or (
        unitless and amount.role in (Role.BARE, Role.LIKELY_COUNT)
    )


def _read_otherwise(amount: Amount, said: Parse, given: Parse) -> bool:
    """Does the title say another reading of its span, as "36g" for "36 gram"?"""
    at = next(at for at in amount.span if given.tokens[at].kind == Kind.NUMBER)
    others = (spoken(reading) for reading in given.owners[at].readings[1:])
    return any(other and f" {other} " in f" {said.spoken} " for other in others)


def _false_amounts(said: Parse, given: Parse) -> Iterator[str]:
    """A limit or a dose, said as how much the shopper gets: "300 pounds of" a ladder."""
    roles = defaultdict(set)
    for amount in given.amounts:
        roles[amount.number, amount.unit].add(amount.role)
    for amount in amounts_bought(said.tokens, said.amounts, said.lexicon):
        if (
            amount.role == Role.SIZE
            and roles[amount.number, amount.unit] == {Role.MEASURE}
            and amount.next_word == "of"
        ):
            yield f"says {amount.number} {amount.unit} as the amount bought"


def _lost_amounts(said: Parse, given: Parse) -> Iterator[str]:
    measured = {(amount.number, amount.unit or amount.next_unit) for amount in _stated(said.amounts, said)}
    measured.add(("1", "pair"))  # "a pair of" says it, and so does a plain plural

    def is_kept(amount: Amount) -> bool:
        return (amount.number, amount.unit) in measured or _read_otherwise(amount, said, given)

    for amounts in ([amount for amount in given.amounts if amount.role == Role.SIZE], given.strengths):
        if amounts and not any(map(is_kept, amounts)):
            yield f"loses the amount {amounts[0].number} {amounts[0].unit}"
    counted = {amount.number for amount in said.amounts if amount.role in (*COUNTING, Role.BARE)}
    counted |= {a.number for a in given.amounts if a.role in COUNTING and _read_otherwise(a, said, given)}
    for claim in given.amounts:
        # "3g sugar yogurt" is not "sugar yogurt".
        if claim.role == Role.CLAIM and claim.next_word in given.lexicon.avoided_forms:
            alone = claim.next_word in said.word_counts and given.word_counts[claim.next_word] == 1
            if alone and claim.number not in said.word_counts:
                yield f"loses the amount {claim.number} {claim.unit} of {claim.next_word}"
    packs, counts = (_numbers(given, role) - {"1", "one"} for role in (Role.PACK, Role.COUNT))
    for number in sorted(packs - counted):
        yield f"loses the amount {number} pack"
    if counts and not counts & counted:
        yield f"loses the amount {min(counts)} count"


def _numbers(parse: Parse, role: Role) -> set[str]:
    return {amount.number for amount in parse.amounts if amount.role == role}
