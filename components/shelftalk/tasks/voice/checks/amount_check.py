"""The part of the fact check that is about numbers and units.

`said` is the parse of the spoken title, and `given` that of the input.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from shelftalk.tasks.voice.checks.each_or_all import each_or_all
from shelftalk.text.amounts import COUNTING, Amount, Role, amounts_bought
from shelftalk.text.numbers import ONE
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind, Token, places_of, spoken

_BETWEEN_NUMBERS = ("and", "or", "by", "/")
_ENDING_DIGITS = re.compile(r"\d+(?:\.\d+)?(?!\w)")  # the 12 of "b12"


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
    stated = _stated(said.amounts, said)
    return [
        *_wrong_amounts(stated, said, given),
        *_swapped_counts(said, given),
        *_lost_measures(stated, said, given),
        *_lost_claims(said, given),
        *_lost_counts(said, given),
        *_false_amounts(said, given),
        *each_or_all(said, given),
    ]


def _stated(amounts: Iterable[Amount], parse: Parse) -> list[_Stated]:
    next_units = _next_units(parse.tokens)
    stated = [
        _Stated(amount.number, amount.unit, amount.role, amount.next_word, next_units.get(amount.span.stop, ""))
        for amount in amounts
    ]
    return list(dict.fromkeys(stated))


def _next_units(tokens: Sequence[Token]) -> dict[int, str]:
    """Each unit, by its own place and by those of the row of numbers that leads up to it."""
    units: dict[int, str] = {}
    for at in places_of(Kind.UNIT, tokens):
        unit = units[at] = tokens[at].text
        while at and (tokens[at - 1].kind == Kind.NUMBER or tokens[at - 1].text in _BETWEEN_NUMBERS):
            at -= 1
            units[at] = unit
    return units


def _wrong_amounts(stated: list[_Stated], said: Parse, given: Parse) -> Iterator[str]:
    sources_of = defaultdict(list)
    for source in _stated(given.amounts + given.other_amounts, given):
        sources_of[source.number].append(source)
    said_numbers = _numbers_stated(said)
    are_distinct = len(set(said_numbers)) == len(said_numbers)
    if are_distinct and all(_supports_any(sources_of[amount.number], amount) for amount in stated):
        return  # as for most titles
    times_said = Counter(said_numbers)
    times_given = Counter(_numbers_stated(given))
    times_in_words = _times_in_words(said, given)
    ranges = _ranges_of_neighbors(given)
    for amount in stated:
        sources = sources_of[amount.number]
        # The 12 of "b-12" or "b12" may be said apart, in place of its word, but not as a measure or a count.
        in_words = 0 if amount.unit or amount.role in (Role.PACK, Role.COUNT) else times_in_words[amount.number]
        if not sources and not in_words:
            if (amount.number, amount.unit) not in ranges:
                yield f"invents the number {amount.number}"
        elif not in_words and not _supports_any(sources, amount):
            yield f"gives {amount.number} the wrong unit"
        elif times_said[amount.number] > max(1, times_given[amount.number] + in_words):
            yield f"says {amount.number} more often than the input"


def _swapped_counts(said: Parse, given: Parse) -> Iterator[str]:
    """As in "a 20 pack of 3 count" for "20 ct, Pack of 3"."""
    if Role.PACK not in given.roles or Role.COUNT not in given.roles:
        return
    packs = _numbers(given, Role.PACK)
    counts = _numbers(given, Role.COUNT)
    said_packs = {amount.number for amount in said.amounts if amount.unit == "pack"}
    said_counts = {amount.number for amount in said.amounts if amount.unit == "count"}
    if said_packs & (counts - packs) and said_counts & (packs - counts):
        yield "swaps the number of packs and the count"


def _times_in_words(said: Parse, given: Parse) -> Counter[str]:
    """The numbers inside the words of the input that are not said whole."""
    names = (text for text, kind in given.tokens if kind in (Kind.WORD, Kind.BRAND) and text not in said.texts)
    return Counter(_ENDING_DIGITS.findall(" ".join(names)))


def _ranges_of_neighbors(given: Parse) -> set[tuple[str, str]]:
    """The ranges that two amounts side by side may be said as: ("120 to 180", "centimeter") for "120/180 cm"."""
    neighbors = ((low, high) for low, high in pairwise(given.amounts) if high.span.start - low.span.stop <= 1)
    return {(f"{low.number} to {high.number}", high.unit) for low, high in neighbors}


def _numbers_stated(parse: Parse) -> list[str]:
    """Each number as often as it is stated, alone or as an end of a range."""
    return [number for amount in parse.amounts for number in {amount.number, *amount.number.split(" to ")}]


def _supports_any(sources: list[_Stated], said: _Stated) -> bool:
    """May one of the input's amounts `sources` be said as `said`, which has the same number?"""
    supports = _supports_unit if said.unit else _supports_bare_number
    return any(supports(source, said) for source in sources)


def _supports_unit(source: _Stated, said: _Stated) -> bool:
    if not source.unit and said.unit == source.next_unit and said.next_word == "by":
        return True  # "4 inch by 6 inch" for "4 and 6 inch"
    if said.role in COUNTING:
        return source.role in COUNTING or source.unit == said.unit  # "6 pack" for "6 count"
    makes_a_claim_the_size = source.role == Role.CLAIM and said.role == Role.SIZE
    return source.unit == said.unit and not makes_a_claim_the_size


def _supports_bare_number(source: _Stated, said: _Stated) -> bool:
    if said.role in COUNTING and source.role in COUNTING:
        return True  # "a box of 6" for "6 count"
    if source.unit and source.unit == said.next_unit:
        return True  # "6 and 12 volt" for "6 volt and 12 volt"
    if source.unit and source.role in COUNTING and said.next_word[:1].isdigit():
        return False  # "4 40 millimeter" no longer says what the 4 counts
    before_same_word = source.next_word == said.next_word
    if source.unit and source.role not in COUNTING:
        return before_same_word and said.next_word == "by"  # only a side may lose its unit
    # A number with no unit is fine before its own word ("a bag of 365 organic rice"), or where it counts nothing.
    return before_same_word or said.role in (Role.BARE, Role.LIKELY_COUNT)


def _read_otherwise(amount: Amount, said: Parse, given: Parse) -> bool:
    """Does the title say another reading of its span, as "36g" for "36 gram"?"""
    at = next(at for at in amount.span if given.tokens[at].kind == Kind.NUMBER)
    others = (spoken(reading) for reading in given.owners[at].readings[1:])
    return any(other and f" {other} " in f" {said.spoken} " for other in others)


def _false_amounts(said: Parse, given: Parse) -> Iterator[str]:
    """A limit or a dose, said as how much the shopper gets: "300 pounds of" a ladder."""
    if Role.MEASURE not in given.roles:
        return
    roles = defaultdict(set)
    for amount in given.amounts:
        roles[amount.number, amount.unit].add(amount.role)
    for amount in amounts_bought(said.tokens, said.amounts, said.lexicon):
        is_only_a_measure = roles[amount.number, amount.unit] == {Role.MEASURE}
        if is_only_a_measure and amount.role == Role.SIZE and amount.next_word == "of":
            yield f"says {amount.number} {amount.unit} as the amount bought"


def _lost_measures(stated: list[_Stated], said: Parse, given: Parse) -> Iterator[str]:
    """A title must keep one of the input's sizes, and one of its strengths."""
    measured = {(amount.number, amount.unit or amount.next_unit) for amount in stated}
    measured.add(("1", "pair"))  # "a pair of" says it, and so does a plain plural

    def is_kept(amount: Amount) -> bool:
        return (amount.number, amount.unit) in measured or _read_otherwise(amount, said, given)

    sizes = [amount for amount in given.amounts if amount.role == Role.SIZE]
    for amounts in (sizes, given.strengths):
        if amounts and not any(map(is_kept, amounts)):
            yield f"loses the amount {amounts[0].number} {amounts[0].unit}"


def _lost_claims(said: Parse, given: Parse) -> Iterator[str]:
    """A claim may go, but not its number alone: "3g sugar yogurt" is not "sugar yogurt"."""
    for claim in given.amounts:
        if claim.role == Role.CLAIM and claim.next_word in given.lexicon.avoided_forms:
            word_stays = claim.next_word in said.word_counts and given.word_counts[claim.next_word] == 1
            if word_stays and claim.number not in said.word_counts:
                yield f"loses the amount {claim.number} {claim.unit} of {claim.next_word}"


def _lost_counts(said: Parse, given: Parse) -> Iterator[str]:
    """A title must keep every number of packs, and one of the counts."""
    if given.roles.isdisjoint(COUNTING):
        return
    kept = {amount.number for amount in said.amounts if amount.role in (*COUNTING, Role.BARE)}
    for amount in given.amounts:
        if amount.role in COUNTING and _read_otherwise(amount, said, given):
            kept.add(amount.number)
    packs = _numbers(given, Role.PACK).difference(ONE)
    counts = _numbers(given, Role.COUNT).difference(ONE)
    for number in sorted(packs - kept):
        yield f"loses the amount {number} pack"
    if counts and counts.isdisjoint(kept):
        yield f"loses the amount {min(counts)} count"


def _numbers(parse: Parse, role: Role) -> set[str]:
    return {amount.number for amount in parse.amounts if amount.role == role}
