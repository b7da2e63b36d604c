"""How much of a product there is and what it comes in, as `rules` understands it."""

from collections import Counter
from dataclasses import dataclass

from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, Durability, HeadNoun
from shelftalk.tasks.voice.systems.rules.parts import texts
from shelftalk.text.amounts import COUNTING, Amount, Role
from shelftalk.text.grammar import is_plural, plural
from shelftalk.text.numbers import ONE
from shelftalk.text.parse import Parse
from shelftalk.text.reader import FIELD_BREAK
from shelftalk.text.spans import Kind, places_of

_MEASURED_SINGLY = ("bottles", "cans", "cartons", "jars", "tins")
# After the name of an unknown product, these are nearly always its amount. Pounds and liters are as often a capacity.
_PACKAGE_UNITS = ("ounce", "fluid ounce", "gram", "milliliter", "centiliter", "pint")
_MATERIALS = ("glass", "plastic", "resealable", "squeeze", "aluminum")
_LONGEST_COUNT_NOUN = 2  # words, as in ", 18 chicken nuggets"


@dataclass(frozen=True)
class Packaging:
    size: Amount | None
    packs: str  # the outer multipack
    count: str
    count_noun: str  # "capsules" in "60 capsules"
    container: str
    size_is_each: bool  # it is that of one piece, and not of the package
    tokens: frozenset[int]  # the places of all this, which the product's name leaves out


def find_packaging(parse: Parse, head: HeadNoun) -> Packaging:
    counting = [amount for amount in parse.amounts if _counts_the_product(amount, parse, head)]
    sizes = _sizes_bought(parse, head, counting)
    several = [amount for amount in counting if amount.number not in ONE]
    several.sort(key=lambda amount: not amount.unit)  # "18 count" is surer than "4 flavor packs"
    packs = list(dict.fromkeys(amount.number for amount in several if amount.role == Role.PACK))
    counts = packs[1:] + [amount.number for amount in several if amount.number not in packs]
    says_each = any(size.next_word == "each" for size in sizes)

    used = {at for amount in sizes + counting for at in amount.span}
    used |= {at for amount in parse.amounts if amount.role == Role.CLAIM for at in _claim(amount, parse)}
    pieces = set() if says_each else _piece_words(several)
    containers = [at for at in _container_words(parse, used) if at not in pieces and at != head.at]
    if head.durability == Durability.DURABLE and not (sizes or counting):
        containers = []  # "Camera, Case"
    used |= _container_tokens(parse, containers)
    used |= {amount.span.stop for amount in sizes + counting if amount.next_word in ("each", "total")}

    container_words = texts(parse, containers)
    container = parse.container or _first_container(parse, container_words, counting)
    noun = _count_noun(parse, several, used)
    return Packaging(
        size=sizes[0] if sizes else None,
        packs=packs[0] if packs else "",
        count=counts[0] if counts else "",
        count_noun=" ".join(parse.tokens[at].text for at in noun if at not in used),
        container=container,
        size_is_each=says_each or plural(container) in container_words,
        tokens=frozenset(used.union(noun)),
    )


def _sizes_bought(parse: Parse, head: HeadNoun, counting: list[Amount]) -> list[Amount]:
    """The weights and volumes that may say how much there is, the surest first."""
    sizes = [amount for amount in parse.amounts if amount.role == Role.SIZE and _is_bought(amount, parse, head)]
    if len(sizes) < 2:
        return sizes
    # One that stands before a word may be part of the name: "Quarter Pound Patties, 3 lb".
    in_name = {size for size in sizes if _opens_name(size, parse)}
    distinct = {(size.unit, size.number) for size in sizes}
    numbers_by_unit = Counter(unit for unit, _ in distinct)
    if any(numbers_by_unit[size.unit] > 1 for size in in_name):
        sizes = [size for size in sizes if size not in in_name] or sizes
    counting_spans = {parse.span_numbers[amount.span.start] for amount in counting}
    return sorted(sizes, key=lambda size: _certainty(size, counting_spans, parse), reverse=True)


def _piece_words(counting: list[Amount]) -> set[int]:
    """The places of nouns such as "packets" in "0.4 oz, 6 packets".

    The weight may be that of one or of all six, so they are not taken for the container. Cans are measured singly.
    """
    return {amount.span.stop for amount in counting if not amount.unit and amount.next_word not in _MEASURED_SINGLY}


def _container_tokens(parse: Parse, containers: list[int]) -> set[int]:
    """The title's containers with their materials, as in "glass jar", and the container column."""
    materials = {at - 1 for at in containers if parse.tokens[at - 1].text in _MATERIALS}
    column = places_of(Kind.CONTAINER, parse.tokens) if parse.container else []
    return {*containers, *materials, *column}


def _first_container(parse: Parse, container_words: list[str], counting: list[Amount]) -> str:
    """In the singular. A container that stands alone comes before that of "box of 6"."""
    counts = [amount for amount in counting if amount.role == Role.COUNT and amount.follows_container]
    before_counts = [parse.tokens[count.span.start].text for count in counts]
    singulars = parse.lexicon.container_forms
    return next((singulars[word] for word in container_words + before_counts if word in singulars), "")


def _count_noun(parse: Parse, counting: list[Amount], used: set[int]) -> range:
    """The places of the words that say what is counted: "capsules" in ", 60 capsules"."""
    for amount in counting:
        if not amount.unit and amount.span.stop not in used and _stands_alone(amount, parse):
            return _rest_of_part(parse, amount.span.stop)
    return range(0)


def _certainty(size: Amount, counting_spans: set[int], parse: Parse) -> tuple[bool, bool]:
    """First comes the size beside a count, as in "120 g (4 x 30 g)", and then that of the size column."""
    start = size.span.start
    beside_count = parse.span_numbers[start] in counting_spans
    after_title = parse.first_word < start
    return beside_count, after_title and parse.tokens[start - 1] == FIELD_BREAK


def _is_bought(size: Amount, parse: Parse, head: HeadNoun) -> bool:
    """Is it how much there is? Where that is not clear, it stays a feature, which misleads nobody."""
    if size.unit == "pair":
        return True
    describes_something_else = parse.text_before(size.span.start) in ENDS_THE_NAME
    if head.durability == Durability.DURABLE or describes_something_else:
        return bool(parse.container) and size.unit in _PACKAGE_UNITS and not _is_sold_empty(parse, head)
    if head.durability == Durability.USED_UP or parse.container or size.next_word in parse.lexicon.container_forms:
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
        noun = parse.tokens[rest[-1]].text if rest else ""
        ends_in_noun = is_plural(noun) and noun != "servings"
        return _stands_alone(amount, parse) and ends_in_noun and Role.COUNT not in parse.roles
    return amount.role in COUNTING


def _is_part_of_one_thing(amount: Amount, parse: Parse, head: HeadNoun) -> bool:
    """The pieces of a puzzle or a set, and the extras in "with 6 pads"."""
    if amount.role == Role.PACK:
        return False
    before = parse.text_before(amount.span.start)
    if before in ("with", "and", "plus", "includes") or amount.number == "0":
        return True
    if amount.unit == "piece":
        return _counts_pieces_of_a_set(amount, parse)
    if amount.role == Role.LIKELY_COUNT:
        return head.durability != Durability.USED_UP  # "Fairy Lights, 8 Modes"
    is_singular = parse.lexicon.container_forms.get(amount.next_word) == amount.next_word
    is_capacity = not amount.unit and (is_singular or (amount.next_word == "cups" and head.at != amount.span.stop))
    return is_capacity and head.durability == Durability.DURABLE  # "Cake Pan, 10 Cup", "Rice Cooker, 6 Cups"


def _counts_pieces_of_a_set(amount: Amount, parse: Parse) -> bool:
    """The title names a set, or the amount is an adjective inside the name: "Acme 3 Piece Suit"."""
    if not parse.texts.isdisjoint(parse.lexicon.sets):
        return True
    start = amount.span.start
    is_singular = not parse.owners[start].written.lower().rstrip(".").endswith("s")
    return is_singular and bool(parse.text_before(start)) and bool(_rest_of_part(parse, amount.span.stop))


def _stands_alone(amount: Amount, parse: Parse) -> bool:
    """In a short part of its own, after the name: ", 18 nuggets"."""
    start = amount.span.start
    after_name = parse.first_word < start
    short = len(_rest_of_part(parse, amount.span.stop)) <= _LONGEST_COUNT_NOUN
    return after_name and parse.tokens[start - 1].kind == Kind.BREAK and short


def _rest_of_part(parse: Parse, start: int) -> range:
    """The places of the plain words from `start` on, up to the next sign or number."""
    ends = (at for at in range(start, len(parse.tokens)) if parse.tokens[at].kind != Kind.WORD)
    return range(start, next(ends, len(parse.tokens)))


def _claim(amount: Amount, parse: Parse) -> range:
    """The number of "20 gram protein shake" goes; a part such as "20 gram protein per serving" goes whole."""
    start = amount.span.start
    if start and parse.tokens[start - 1].kind == Kind.BREAK:
        return range(start, _rest_of_part(parse, amount.span.stop).stop)
    if amount.next_word == "of" or amount.next_word in parse.lexicon.avoided_forms:
        return range(start, amount.span.stop + 1)  # "sugar" must not stay behind when "3 gram" goes
    return amount.span


def _container_words(parse: Parse, amounts: set[int]) -> list[int]:
    """Words that name the container and not the product: "14 oz can", ", jar", "soda cans"."""
    tokens = parse.tokens
    lexicon = parse.lexicon
    if lexicon.container_forms.keys().isdisjoint(parse.texts):
        return []
    naming = (at for at, token in enumerate(tokens) if token.kind == Kind.WORD and at not in amounts)
    name_start = next(naming, len(tokens))
    found = []
    for at, (text, kind) in enumerate(tokens):
        name = lexicon.container_forms.get(text)
        if kind != Kind.WORD or at in amounts or not at or not name:
            continue
        has_material = at > 1 and tokens[at - 1].text in _MATERIALS
        before = at - 2 if has_material else at - 1
        ends_part = at + 1 == len(tokens) or tokens[at + 1].kind != Kind.WORD
        set_apart = before in amounts or tokens[before].kind == Kind.BREAK
        has_name = name_start < before
        never_product = name not in lexicon.container_products and name != "pack" and bool(amounts)
        if has_name and ends_part and (set_apart or never_product):
            found.append(at)
        elif before in amounts and not ends_part and tokens[at + 1].text == "of":
            found.append(at)  # "14 oz jar of pizza sauce"
    return found
