"""How much of a product there is and what it comes in, as `rules` understands it."""

from dataclasses import dataclass

from shelftalk.text.amounts import COUNTING, Amount, Role
from shelftalk.text.grammar import is_plural, plural
from shelftalk.text.normalize import Kind
from shelftalk.text.reading import Reading

_MEASURED_SINGLY = ("bottles", "cans", "cartons", "jars", "tins")
_MATERIALS = ("glass", "plastic", "resealable", "squeeze", "aluminum")


@dataclass(frozen=True)
class Packaging:
    size: Amount | None
    packs: str  # the outer multipack
    count: str
    count_noun: str  # "capsules" in "60 capsules"
    container: str
    size_is_each: bool
    tokens: frozenset[int]  # all that was used up


def find_packaging(reading: Reading) -> Packaging:
    sizes = [amount for amount in reading.amounts if amount.role == Role.SIZE]
    # One that stands before a word may be part of the name: "Quarter Pound Patties, 3 lb".
    in_name = [size for size in sizes if _opens_name(size, reading)]
    if any(size.unit == other.unit and size.number != other.number for size in in_name for other in sizes):
        sizes = [size for size in sizes if size not in in_name] or sizes
    counting = [amount for amount in reading.amounts if _counts_the_product(amount, reading)]
    used = {at for amount in sizes + counting for at in amount.span}
    used |= {at for amount in reading.amounts if amount.role == Role.CLAIM for at in _claim(amount, reading)}
    several = [amount for amount in counting if amount.number not in ("1", "one")]
    packs = list(dict.fromkeys(amount.number for amount in several if amount.role == Role.PACK))
    counts = packs[1:] + [amount.number for amount in several if amount.number not in packs]

    each = any(size.next_word == "each" for size in sizes)
    # "0.4 oz, 6 packets" may weigh one or all six, so the packets stay pieces. Cans are always measured singly.
    pieces = [] if each else [a.span.stop for a in several if not a.unit and a.next_word not in _MEASURED_SINGLY]
    named = [at for at in _container_words(reading, used) if at not in pieces]
    used |= set(named) | {at - 1 for at in named if reading.tokens[at - 1].text in _MATERIALS}
    used |= {at for at, token in enumerate(reading.tokens) if token.kind == Kind.CONTAINER}
    used |= {a.span.stop for a in sizes + counting if a.next_word in ("each", "total")}
    written = [reading.tokens[at].text for at in named]
    opening = [reading.tokens[a.span.start].text for a in counting if a.role == Role.COUNT and len(a.span) == 3]
    forms = reading.lexicon.container_forms
    container = reading.container or next((forms[word] for word in written + opening if word in forms), "")

    noun = next((a for a in several if not a.unit and a.span.stop not in used and _stands_alone(a, reading)), None)
    noun_tokens = _rest_of_part(reading, noun.span.stop) if noun else range(0)
    in_several = any(word == plural(container) for word in written) or each
    return Packaging(
        size=sizes[0] if sizes else None,
        packs=packs[0] if packs else "",
        count=counts[0] if counts else "",
        count_noun=" ".join(reading.tokens[at].text for at in noun_tokens if at not in used),
        container=container,
        size_is_each=in_several,
        tokens=frozenset(used.union(noun_tokens)),
    )


def _opens_name(size: Amount, reading: Reading) -> bool:
    following = [reading.tokens[at].text for at in _rest_of_part(reading, size.span.stop)]
    return len(following) > 1 and not any(word in reading.lexicon.container_forms for word in following[:2])


def _counts_the_product(amount: Amount, reading: Reading) -> bool:
    if amount.role == Role.LIKELY_COUNT:
        rest = _rest_of_part(reading, amount.span.stop)
        ends_in_noun = bool(rest) and is_plural(noun := reading.tokens[rest[-1]].text) and noun != "servings"
        return (
            _stands_alone(amount, reading) and ends_in_noun and not any(a.role == Role.COUNT for a in reading.amounts)
        )
    return amount.role in COUNTING


def _stands_alone(amount: Amount, reading: Reading) -> bool:
    """In a short part of its own, after the name: ", 18 nuggets"."""
    start = amount.span.start
    after_name = any(token.kind == Kind.WORD for token in reading.tokens[:start])
    short = len(_rest_of_part(reading, amount.span.stop)) <= 2
    return after_name and reading.tokens[start - 1].kind == Kind.BREAK and short


def _rest_of_part(reading: Reading, start: int) -> range:
    ends = (at for at in range(start, len(reading.tokens)) if reading.tokens[at].kind != Kind.WORD)
    return range(start, next(ends, len(reading.tokens)))


def _claim(amount: Amount, reading: Reading) -> range:
    """The number of "20 gram protein shake" goes; a part such as "20 gram protein per serving" goes whole."""
    start = amount.span.start
    if start and reading.tokens[start - 1].kind == Kind.BREAK:
        return range(start, _rest_of_part(reading, amount.span.stop).stop)
    return range(start, amount.span.stop + (amount.next_word in ("of", *reading.lexicon.avoided_forms)))


def _container_words(reading: Reading, amounts: set[int]) -> list[int]:
    """Words that name the container and not the product: "14 oz can", ", jar", "soda cans"."""
    tokens, lexicon = reading.tokens, reading.lexicon
    found = []
    for at, (text, kind) in enumerate(tokens):
        name = lexicon.container_forms.get(text)
        if kind != Kind.WORD or at in amounts or not at or not name:
            continue
        before = at - 1 - (tokens[at - 1].text in _MATERIALS and at > 1)
        ends_part = at + 1 == len(tokens) or tokens[at + 1].kind != Kind.WORD
        set_apart = before in amounts or tokens[before].kind == Kind.BREAK
        has_name = any(token.kind == Kind.WORD and place not in amounts for place, token in enumerate(tokens[:before]))
        never_product = name not in lexicon.container_products and name != "pack" and bool(amounts)
        if has_name and ends_part and (set_apart or never_product):
            found.append(at)
        elif before in amounts and not ends_part and tokens[at + 1].text == "of":
            found.append(at)  # "14 oz jar of pizza sauce"
    return found
