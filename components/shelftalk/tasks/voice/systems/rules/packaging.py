"""How much of a product there is and what it comes in, as `rules` understands it."""

from collections import Counter
from dataclasses import dataclass

from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, Goods, HeadNoun
from shelftalk.text.amounts import COUNTING, Amount, Role
from shelftalk.text.grammar import is_plural, plural
from shelftalk.text.reader import FIELD_BREAK, Parse
from shelftalk.text.spans import Kind

_MEASURED_SINGLY = ("bottles", "cans", "cartons", "jars", "tins")
# After the name of an unknown product, these are nearly always its amount. Pounds and liters are as often a capacity.
_PACKAGE_UNITS = ("ounce", "fluid ounce", "gram", "milliliter", "centiliter", "pint")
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


def find_packaging(parse: Parse, head: HeadNoun) -> Packaging:
    sizes = [amount for amount in parse.amounts if amount.role == Role.SIZE and _is_bought(amount, parse, head)]
    # One that stands before a word may be part of the name: "Quarter Pound Patties, 3 lb".
    in_name = {size for size in sizes if _opens_name(size, parse)}
    numbers_by_unit = Counter(unit for unit, _ in {(size.unit, size.number) for size in sizes})
    if any(numbers_by_unit[size.unit] > 1 for size in in_name):
        sizes = [size for size in sizes if size not in in_name] or sizes
    counting = [amount for amount in parse.amounts if _counts_the_product(amount, parse, head)]
    counting_spans = {id(parse.owners[amount.span.start]) for amount in counting}
    sizes.sort(key=lambda size: _certainty(size, counting_spans, parse), reverse=True)
    used = {at for amount in sizes + counting for at in amount.span}
    used |= {at for amount in parse.amounts if amount.role == Role.CLAIM for at in _claim(amount, parse)}
    several = [amount for amount in counting if amount.number not in ("1", "one")]
    several.sort(key=lambda amount: not amount.unit)  # "18 count" is surer than "4 flavor packs"
    packs = list(dict.fromkeys(amount.number for amount in several if amount.role == Role.PACK))
    counts = packs[1:] + [amount.number for amount in several if amount.number not in packs]

    each = any(size.next_word == "each" for size in sizes)
    # "0.4 oz, 6 packets" may weigh one or all six, so the packets stay pieces. Cans are always measured singly.
    pieces = set() if each else {a.span.stop for a in several if not a.unit and a.next_word not in _MEASURED_SINGLY}
    named = [at for at in _container_words(parse, used) if at not in pieces and at != head.at]
    if head.goods == Goods.DURABLE and not (sizes or counting):
        named = []  # "Camera, Case"
    used |= set(named) | {at - 1 for at in named if parse.tokens[at - 1].text in _MATERIALS}
    used |= {at for at, token in enumerate(parse.tokens) if token.kind == Kind.CONTAINER}
    used |= {a.span.stop for a in sizes + counting if a.next_word in ("each", "total")}
    written = [parse.tokens[at].text for at in named]
    opening = [parse.tokens[a.span.start].text for a in counting if a.role == Role.COUNT and len(a.span) == 3]
    forms = parse.lexicon.container_forms
    container = parse.container or next((forms[word] for word in written + opening if word in forms), "")

    noun = next((a for a in several if not a.unit and a.span.stop not in used and _stands_alone(a, parse)), None)
    noun_tokens = _rest_of_part(parse, noun.span.stop) if noun else range(0)
    in_several = any(word == plural(container) for word in written) or each
    return Packaging(
        size=sizes[0] if sizes else None,
        packs=packs[0] if packs else "",
        count=counts[0] if counts else "",
        count_noun=" ".join(parse.tokens[at].text for at in noun_tokens if at not in used),
        container=container,
        size_is_each=in_several,
        tokens=frozenset(used.union(noun_tokens)),
    )


def _certainty(size: Amount, counting_spans: set[int], parse: Parse) -> tuple[bool, bool]:
    """First comes the size beside a count, as in "120 g (4 x 30 g)", and then that of the size column."""
    start = size.span.start
    beside_count = id(parse.owners[start]) in counting_spans
    after_title = parse.first_word < start
    return beside_count, after_title and parse.tokens[start - 1] == FIELD_BREAK


def _is_bought(size: Amount, parse: Parse, head: HeadNoun) -> bool:
    """Is it how much there is? Where that is not clear, it stays a feature, which misleads nobody."""
    if size.unit == "pair":
        return True
    describes_something_else = parse.text_before(size.span.start) in ENDS_THE_NAME
    if head.goods == Goods.DURABLE or describes_something_else:
        return bool(parse.container) and size.unit in _PACKAGE_UNITS and not _is_sold_empty(parse, head)
    if head.goods == Goods.USED_UP or parse.container or size.next_word in parse.lexicon.container_forms:
        return True
    if parse.owners[size.span.start].written.isalpha():
        return True  # a lone "Quart" is the package
    after_name = not _rest_of_part(parse, size.span.stop)
    return size.unit == "fluid ounce" or (after_name and size.unit in _PACKAGE_UNITS)


def _is_sold_empty(parse: Parse, head: HeadNoun) -> bool:
    return head.at is not None and parse.tokens[head.at].text in parse.lexicon.container_forms


def _opens_name(size: Amount, parse: Parse) -> bool:
    following = [parse.tokens[at].text for at in _rest_of_part(parse, size.span.stop)]
    return len(following) > 1 and not any(word in parse.lexicon.container_forms for word in following[:2])


def _counts_the_product(amount: Amount, parse: Parse, head: HeadNoun) -> bool:
    if _is_part_of_one_thing(amount, parse, head):
        return False
    if amount.role == Role.LIKELY_COUNT:
        rest = _rest_of_part(parse, amount.span.stop)
        ends_in_noun = bool(rest) and is_plural(noun := parse.tokens[rest[-1]].text) and noun != "servings"
        return _stands_alone(amount, parse) and ends_in_noun and Role.COUNT not in parse.roles
    return amount.role in COUNTING


def _is_part_of_one_thing(amount: Amount, parse: Parse, head: HeadNoun) -> bool:
    """The pieces of a puzzle or a set, and the extras in "with 6 pads"."""
    if amount.role == Role.PACK:
        return False
    before = parse.text_before(amount.span.start)
    if before in ("with", "and", "plus", "includes") or amount.number == "0":
        return True
    if amount.unit != "piece":
        if amount.role == Role.LIKELY_COUNT:
            return head.goods != Goods.USED_UP  # "Fairy Lights, 8 Modes"
        is_capacity = not amount.unit and parse.lexicon.container_forms.get(amount.next_word) == amount.next_word
        return is_capacity and head.goods == Goods.DURABLE  # "Cake Pan, 10 Cup"
    if not parse.texts.isdisjoint(parse.lexicon.sets):
        return True
    is_adjective = bool(before) and not parse.owners[amount.span.start].written.lower().rstrip(".").endswith("s")
    return is_adjective and bool(_rest_of_part(parse, amount.span.stop))


def _stands_alone(amount: Amount, parse: Parse) -> bool:
    """In a short part of its own, after the name: ", 18 nuggets"."""
    start = amount.span.start
    after_name = parse.first_word < start
    short = len(_rest_of_part(parse, amount.span.stop)) <= 2
    return after_name and parse.tokens[start - 1].kind == Kind.BREAK and short


def _rest_of_part(parse: Parse, start: int) -> range:
    ends = (at for at in range(start, len(parse.tokens)) if parse.tokens[at].kind != Kind.WORD)
    return range(start, next(ends, len(parse.tokens)))


def _claim(amount: Amount, parse: Parse) -> range:
    """The number of "20 gram protein shake" goes; a part such as "20 gram protein per serving" goes whole."""
    start = amount.span.start
    if start and parse.tokens[start - 1].kind == Kind.BREAK:
        return range(start, _rest_of_part(parse, amount.span.stop).stop)
    return range(start, amount.span.stop + (amount.next_word in ("of", *parse.lexicon.avoided_forms)))


def _container_words(parse: Parse, amounts: set[int]) -> list[int]:
    """Words that name the container and not the product: "14 oz can", ", jar", "soda cans"."""
    tokens, lexicon = parse.tokens, parse.lexicon
    naming = (at for at, token in enumerate(tokens) if token.kind == Kind.WORD and at not in amounts)
    name_start = next(naming, len(tokens))
    found = []
    for at, (text, kind) in enumerate(tokens):
        name = lexicon.container_forms.get(text)
        if kind != Kind.WORD or at in amounts or not at or not name:
            continue
        before = at - 1 - (tokens[at - 1].text in _MATERIALS and at > 1)
        ends_part = at + 1 == len(tokens) or tokens[at + 1].kind != Kind.WORD
        set_apart = before in amounts or tokens[before].kind == Kind.BREAK
        has_name = name_start < before
        never_product = name not in lexicon.container_products and name != "pack" and bool(amounts)
        if has_name and ends_part and (set_apart or never_product):
            found.append(at)
        elif before in amounts and not ends_part and tokens[at + 1].text == "of":
            found.append(at)  # "14 oz jar of pizza sauce"
    return found
