"""The part of the fact check that is about numbers and units."""

from collections.abc import Iterator
from itertools import pairwise

from shelftalk.text.amounts import COUNTING, Amount, Role
from shelftalk.text.reading import Reading

# From these weights up, "16 oz, 6 count" is the whole package's weight in 98 of 100 labels.
_PACKAGE_WEIGHT = {"ounce": 7, "gram": 200, "pound": 0.45, "kilogram": 0.2}
_OUTER_CONTAINERS = ("bag", "box", "case", "loaf", "pack", "package", "set", "tray")


def amount_faults(said: Reading, given: Reading) -> list[str]:
    if not said.amounts and not given.amounts:
        return []
    return [*_wrong_amounts(said, given), *_lost_amounts(said, given), *_each_or_all(said, given)]


def _wrong_amounts(said: Reading, given: Reading) -> Iterator[str]:
    for amount in said.amounts:
        sources = [source for source in given.amounts if source.number == amount.number]
        if not sources:
            # The 12 of "b-12" may be said apart from its word.
            if not (amount.role in (Role.BARE, Role.LIKELY_COUNT) and amount.number in given.words()):
                yield f"invents the number {amount.number}"
        elif not any(_supports(source, amount) for source in sources):
            yield f"gives {amount.number} the wrong unit"
        elif _times(amount.number, said) > 1 and _times(amount.number, said) > _times_given(amount.number, given):
            yield f"says {amount.number} more often than the input"
    packs, counts = (_numbers(given, role) for role in (Role.PACK, Role.COUNT))
    said_packs = {amount.number for amount in said.amounts if amount.unit == "pack"}
    if said_packs & (counts - packs) and {a.number for a in said.amounts if a.unit == "count"} & (packs - counts):
        yield "swaps the number of packs and the count"


def _times_given(number: str, given: Reading) -> int:
    return max(_times(number, given), given.words().count(number))


def _times(number: str, reading: Reading) -> int:
    return [amount.number for amount in reading.amounts].count(number)


def _supports(source: Amount, amount: Amount) -> bool:
    if amount.unit and amount.role not in COUNTING:
        return source.unit == amount.unit and not (source.role == Role.CLAIM and amount.role == Role.SIZE)
    if amount.role in COUNTING and source.role in COUNTING:
        return True
    if amount.unit:
        return source.unit == amount.unit
    # A number with no unit is fine before its own word ("a bag of 365 organic rice"), or where it counts nothing.
    unitless = not source.unit or source.role in COUNTING
    same_place = source.next_word == amount.next_word
    return (same_place and (unitless or amount.next_word == "by")) or (
        unitless and amount.role in (Role.BARE, Role.LIKELY_COUNT)
    )


def _lost_amounts(said: Reading, given: Reading) -> Iterator[str]:
    measured = {(amount.number, amount.unit) for amount in said.amounts}
    for amounts in ([amount for amount in given.amounts if amount.role == Role.SIZE], given.strengths):
        if amounts and not any((amount.number, amount.unit) in measured for amount in amounts):
            yield f"loses the amount {amounts[0].number} {amounts[0].unit}"
    counted = {amount.number for amount in said.amounts if amount.role in (*COUNTING, Role.BARE)}
    for claim in given.amounts:
        # "3g sugar yogurt" is not "sugar yogurt".
        if claim.role == Role.CLAIM and claim.next_word in given.lexicon.avoided_forms:
            alone = claim.next_word in said.words() and given.words().count(claim.next_word) == 1
            if alone and claim.number not in said.words():
                yield f"loses the amount {claim.number} {claim.unit} of {claim.next_word}"
    packs, counts = (_numbers(given, role) - {"1", "one"} for role in (Role.PACK, Role.COUNT))
    for number in sorted(packs - counted):
        yield f"loses the amount {number} pack"
    if counts and not counts & counted:
        yield f"loses the amount {min(counts)} count"


def _each_or_all(said: Reading, given: Reading) -> Iterator[str]:
    """Six of 16 ounces is not 16 ounces of six. Only where the input leaves no real doubt is one of them wrong."""
    for first, second in pairwise(said.amounts):
        between = [token.text for token in said.tokens[first.span.stop : second.span.start]]
        if first.unit == "pack" and between == ["of"] and second.role == Role.SIZE:
            if _is_total(second, first.number, given):
                yield f"gives each of {first.number} the weight of them all"
        elif first.role == Role.SIZE and not between and len(second.span) == 3 and _is_each(first, given):
            yield f"gives all {second.number} the size of one"


def _is_each(size: Amount, given: Reading) -> bool:
    forms = given.lexicon.container_forms
    after = {a.next_word for a in given.amounts if (a.number, a.unit) == (size.number, size.unit)}
    return any(word == "each" or forms.get(word, word) != word for word in after)


def _is_total(size: Amount, count: str, given: Reading) -> bool:
    counts = [amount for amount in given.amounts if amount.number == count and amount.role in COUNTING]
    if not counts or any(amount.role == Role.PACK for amount in counts) or _is_each(size, given):
        return False
    if all(amount.unit == "piece" or amount.next_word == "slices" for amount in counts):
        return True
    forms = given.lexicon.container_forms
    in_own_containers = any(forms.get(token.text, "pack") not in _OUTER_CONTAINERS for token in given.tokens)
    return not in_own_containers and size.is_at_least(_PACKAGE_WEIGHT)


def _numbers(reading: Reading, role: Role) -> set[str]:
    return {amount.number for amount in reading.amounts if amount.role == role}
