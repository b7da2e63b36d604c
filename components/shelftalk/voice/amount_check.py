"""The part of the fact check that is about numbers and units."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from shelftalk.text.amounts import COUNTING, Amount, Role, amounts_bought
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind, spoken

# From these weights up, "16 oz, 6 count" is the whole package's weight in 98 of 100 labels.
_PACKAGE_WEIGHT = {"ounce": 7, "gram": 200, "pound": 0.45, "kilogram": 0.2}
_BETWEEN_NUMBERS = ("and", "or", "by", "/")
_ENDING_DIGITS = re.compile(r"\d+(?:\.\d+)?(?!\w)")
_OUTER_CONTAINERS = ("bag", "box", "case", "loaf", "pack", "package", "set", "tray")


def amount_faults(said: Parse, given: Parse) -> list[str]:
    if not said.amounts and not given.amounts:
        return []
    return [
        *_wrong_amounts(said, given),
        *_lost_amounts(said, given),
        *_false_amounts(said, given),
        *_each_or_all(said, given),
    ]


def _wrong_amounts(said: Parse, given: Parse) -> Iterator[str]:
    for amount in said.amounts:
        sources = [source for source in given.amounts + given.other_amounts if source.number == amount.number]
        in_words = _times_in_words(amount, said, given)
        times = _times(amount.number, said)
        if not sources and not in_words:
            if not _joins_neighbors(amount, given):
                yield f"invents the number {amount.number}"
        elif not in_words and not any(_supports(source, amount, said, given) for source in sources):
            yield f"gives {amount.number} the wrong unit"
        elif times > 1 and times > _times(amount.number, given) + in_words:
            yield f"says {amount.number} more often than the input"
    packs, counts = (_numbers(given, role) for role in (Role.PACK, Role.COUNT))
    said_packs = {amount.number for amount in said.amounts if amount.unit == "pack"}
    if said_packs & (counts - packs) and {a.number for a in said.amounts if a.unit == "count"} & (packs - counts):
        yield "swaps the number of packs and the count"


def _times_in_words(amount: Amount, said: Parse, given: Parse) -> int:
    """The 12 of "b-12" or "b12" may be said apart, in place of its word, but not as a measure or a count."""
    if amount.unit or amount.role in (Role.PACK, Role.COUNT):
        return 0
    whole = {token.text for token in said.tokens}
    names = (text for text, kind in given.tokens if kind in (Kind.WORD, Kind.BRAND) and text not in whole)
    return sum(_ENDING_DIGITS.findall(name).count(amount.number) for name in names)


def _joins_neighbors(amount: Amount, given: Parse) -> bool:
    """Is it "120 to 180 centimeter" for "120/180 cm"?"""
    return any(
        (f"{low.number} to {high.number}", high.unit) == (amount.number, amount.unit)
        and high.span.start - low.span.stop <= 1
        for low, high in pairwise(given.amounts)
    )


def _times(number: str, parse: Parse) -> int:
    """Alone, or as the end of a range."""
    return sum(number == amount.number or number in amount.number.split(" to ") for amount in parse.amounts)


def _supports(source: Amount, amount: Amount, said: Parse, given: Parse) -> bool:
    if amount.unit and not source.unit and amount.unit == _next_unit(source, given) and amount.next_word == "by":
        return True
    if amount.unit and amount.role not in COUNTING:
        return source.unit == amount.unit and not (source.role == Role.CLAIM and amount.role == Role.SIZE)
    if amount.role in COUNTING and source.role in COUNTING:
        return True
    if amount.unit:
        return source.unit == amount.unit
    if source.unit and source.unit == _next_unit(amount, said):
        return True
    if source.unit and source.role in COUNTING and amount.next_word[:1].isdigit():
        return False  # "4 40 millimeter" no longer says what the 4 counts
    # A number with no unit is fine before its own word ("a bag of 365 organic rice"), or where it counts nothing.
    unitless = not source.unit or source.role in COUNTING
    same_place = source.next_word == amount.next_word
    return (same_place and (unitless or amount.next_word == "by")) or (
        unitless and amount.role in (Role.BARE, Role.LIKELY_COUNT)
    )


def _next_unit(amount: Amount, parse: Parse) -> str:
    """In "6 and 12 volt", the volt is the 6's too."""
    rest = parse.tokens[amount.span.stop :]
    first = next(dropwhile(lambda token: token.kind == Kind.NUMBER or token.text in _BETWEEN_NUMBERS, rest), None)
    return first.text if first and first.kind == Kind.UNIT else ""


def _read_otherwise(amount: Amount, said: Parse, given: Parse) -> bool:
    """Does the title say another reading of its span, as "36g" for "36 gram"?"""
    at = next(at for at in amount.span if given.tokens[at].kind == Kind.NUMBER)
    others = (spoken(reading) for reading in given.owners[at].readings[1:])
    return any(other and f" {other} " in f" {spoken(tuple(said.tokens))} " for other in others)


def _false_amounts(said: Parse, given: Parse) -> Iterator[str]:
    """A limit or a dose, said as how much the shopper gets: "300 pounds of" a ladder."""
    for amount in amounts_bought(said.tokens, said.amounts, said.lexicon):
        roles = {each.role for each in given.amounts if (each.number, each.unit) == (amount.number, amount.unit)}
        if amount.role == Role.SIZE and roles == {Role.MEASURE} and amount.next_word == "of":
            yield f"says {amount.number} {amount.unit} as the amount bought"


def _lost_amounts(said: Parse, given: Parse) -> Iterator[str]:
    measured = {(amount.number, amount.unit or _next_unit(amount, said)) for amount in said.amounts}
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
            alone = claim.next_word in said.words() and given.words().count(claim.next_word) == 1
            if alone and claim.number not in said.words():
                yield f"loses the amount {claim.number} {claim.unit} of {claim.next_word}"
    packs, counts = (_numbers(given, role) - {"1", "one"} for role in (Role.PACK, Role.COUNT))
    for number in sorted(packs - counted):
        yield f"loses the amount {number} pack"
    if counts and not counts & counted:
        yield f"loses the amount {min(counts)} count"


def _each_or_all(said: Parse, given: Parse) -> Iterator[str]:
    """Six of 16 ounces is not 16 ounces of six. Only where the input leaves no real doubt is one of them wrong."""
    for first, second in pairwise(said.amounts):
        between = [token.text for token in said.tokens[first.span.stop : second.span.start]]
        if first.unit == "pack" and between == ["of"] and second.role == Role.SIZE:
            if _is_total(second, first.number, given) or _has_another_size(first, second, given):
                yield f"gives each of {first.number} the weight of them all"
        elif first.role == Role.SIZE and not between and len(second.span) == 3 and _is_each(first, given):
            yield f"gives all {second.number} the size of one"


def _has_another_size(packs: Amount, size: Amount, given: Parse) -> bool:
    """Does the input say "4 x 30 g" where the title has "a 4 pack of 120 gram"?"""
    for span in given.spans:
        tokens = [token.text for token in span.readings[0] if token.kind != Kind.BREAK]
        if len(tokens) == 4 and tokens[:2] == [packs.number, "pack"] and tokens[3] == size.unit:
            return tokens[2] != size.number
    return False


def _is_each(size: Amount, given: Parse) -> bool:
    forms = given.lexicon.container_forms
    after = {a.next_word for a in given.amounts if (a.number, a.unit) == (size.number, size.unit)}
    return any(word == "each" or forms.get(word, word) != word for word in after)


def _is_total(size: Amount, count: str, given: Parse) -> bool:
    counts = [amount for amount in given.amounts if amount.number == count and amount.role in COUNTING]
    if not counts or any(amount.role == Role.PACK for amount in counts) or _is_each(size, given):
        return False
    if size.unit in _PACKAGE_WEIGHT and all(a.unit == "piece" or a.next_word == "slices" for a in counts):
        return True
    forms = given.lexicon.container_forms
    in_own_containers = any(forms.get(token.text, "pack") not in _OUTER_CONTAINERS for token in given.tokens)
    return not in_own_containers and size.is_at_least(_PACKAGE_WEIGHT)


def _numbers(parse: Parse, role: Role) -> set[str]:
    return {amount.number for amount in parse.amounts if amount.role == role}
