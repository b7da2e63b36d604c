"""Does a spoken title say only what its input says, and all of it that matters?"""

from collections.abc import Iterator
from itertools import pairwise

from shelftalk.text.amounts import COUNTING, Amount, Role
from shelftalk.text.clean import TRADEMARK, loose_words
from shelftalk.text.grammar import plural
from shelftalk.text.normalize import Kind
from shelftalk.text.reading import Reader, Reading, brand_key

_LONGEST_COMPOUND = 3
_IMPLIED_CONTAINERS = {"canned": ("can", "cans"), "bottled": ("bottle", "bottles"), "boxed": ("box", "boxes")}


def faults(title: str, given: Reading, reader: Reader) -> list[str]:
    """Why `title` may not stand for the product read as `given`. Empty if it may."""
    said = reader.read_spoken(title, given)
    if not said.tokens:
        return ["says nothing"]
    found = [
        *_wrong_amounts(said, given),
        *_lost_amounts(said, given),
        *_lost_brand(title, said, given),
        *_unsupported_words(said, given),
        *_changed_diet(said, given),
        *_lost_product(said, given),
    ]
    return list(dict.fromkeys(found))


def _wrong_amounts(said: Reading, given: Reading) -> Iterator[str]:
    for amount in said.amounts:
        sources = [source for source in given.amounts if source.number == amount.number]
        if not sources:
            # The 12 of "b-12" may be said apart from its word.
            if not (amount.role in (Role.BARE, Role.LIKELY_COUNT) and amount.number in _words(given)):
                yield f"invents the number {amount.number}"
        elif not any(_supports(source, amount) for source in sources):
            yield f"gives {amount.number} the wrong unit"
    packs, counts = (_numbers(given, role) for role in (Role.PACK, Role.COUNT))
    said_packs = {amount.number for amount in said.amounts if amount.unit == "pack"}
    if said_packs & (counts - packs) and {a.number for a in said.amounts if a.unit == "count"} & (packs - counts):
        yield "swaps the number of packs and the count"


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
    sizes = [(amount.number, amount.unit) for amount in given.amounts if amount.role == Role.SIZE]
    if sizes and not any((amount.number, amount.unit) in sizes for amount in said.amounts):
        yield f"loses the amount {' '.join(sizes[0])}"
    counted = {amount.number for amount in said.amounts if amount.role in (*COUNTING, Role.BARE)}
    packs, counts = (_numbers(given, role) - {"1", "one"} for role in (Role.PACK, Role.COUNT))
    for number in sorted(packs - counted):
        yield f"loses the amount {number} pack"
    if counts and not counts & counted:
        yield f"loses the amount {min(counts)} count"


def _lost_brand(title: str, said: Reading, given: Reading) -> Iterator[str]:
    if given.brand:
        if not said.brand:
            yield f"loses the brand {given.brand}"
    elif (guess := likely_brand(given)) and brand_key(guess).removesuffix("s") not in brand_key(title):
        yield f"loses '{guess}', which may be the brand"


def likely_brand(given: Reading) -> str:
    """With no brand column: a last part with a trademark sign ("Rice - 1lb - Acme™"), or else the first word."""
    marked = trademarked(given)
    if marked:
        return " ".join(given.tokens[at].text for at in marked)
    in_amounts = {at for amount in given.amounts if amount.unit or amount.role == Role.PACK for at in amount.span}
    skipped = given.lexicon.openers + given.lexicon.function_words
    words = (t.text for at, t in enumerate(given.tokens) if at not in in_amounts and t.kind == Kind.WORD)
    return next((word for word in words if word not in skipped), "")


def trademarked(given: Reading) -> range:
    """The tokens of a short later part of the title that ends in a trademark sign."""
    breaks = [at for at, token in enumerate(given.tokens) if token.kind == Kind.BREAK]
    for before, after in reversed(list(pairwise(breaks))):
        inside = range(before + 1, after)
        if (given.tokens[before].text, given.tokens[after].text) == ("-", TRADEMARK) and len(inside) <= 4:
            ends_title = after + 1 == len(given.tokens) or given.tokens[after + 1].kind != Kind.WORD
            if ends_title and all(given.tokens[at].kind == Kind.WORD for at in inside):
                return inside
    return range(0)


def _unsupported_words(said: Reading, given: Reading) -> Iterator[str]:
    lexicon = given.lexicon
    words = _words(given)
    # Runs of words too, so that "tea bags" supports "teabags".
    known = {"".join(words[at : at + n]) for at in range(len(words)) for n in range(1, _LONGEST_COMPOUND + 1)}
    known |= {plural(word) for word in known}
    known.update(lexicon.function_words)
    known.update(form for word in words for form in _IMPLIED_CONTAINERS.get(word, ()))
    for mention in given.diet_words:
        known.update(loose_words(mention.fact))
    if any(amount.role in COUNTING for amount in given.amounts):
        known.update(("pack", "packs"))
    spoken = [word for token in said.tokens if token.kind == Kind.WORD for word in loose_words(token.text)]
    supported: set[int] = set()
    for at in range(len(spoken)):
        for end in range(at + 1, at + _LONGEST_COMPOUND + 1):
            run = "".join(spoken[at:end])
            if run in known or plural(run) in known:
                supported.update(range(at, end))
    for at, word in enumerate(spoken):
        if at not in supported:
            yield f"invents the {'container' if word in lexicon.container_forms else 'word'} '{word}'"


def _changed_diet(said: Reading, given: Reading) -> Iterator[str]:
    for fact in sorted({m.fact for m in given.diet_words} - {m.fact for m in said.diet_words}):
        yield f"loses the diet word '{fact}'"
    denied, said_denied = ({mention.fact for mention in reading.negations} for reading in (given, said))
    # "no bake" may go, but "bake" may not stay behind alone.
    affirmed = set(_words(said)) - set(_words(given, skip={at for m in given.negations for at in m.span}))
    for thing in sorted(denied - said_denied):
        if thing in given.lexicon.avoided or thing in affirmed:
            yield f"loses the negation of '{thing}'"
    for thing in sorted(said_denied - denied):
        if thing in given.lexicon.avoided or not _negated_in_a_name(thing, said):
            yield f"invents a negation of '{thing}'"


def _negated_in_a_name(thing: str, said: Reading) -> bool:
    """Is it "coke zero cherry" or "all free clear", where the word before or after is there by chance?"""
    spans = [mention.span for mention in said.negations if mention.fact == thing]
    return all(said.tokens[span[0]].text == "zero" or said.tokens[span[-1]].text == "free" for span in spans)


def _lost_product(said: Reading, given: Reading) -> Iterator[str]:
    # A brand of several words may be the whole name: "diet coke".
    if _naming_words(given) and not _naming_words(said) and " " not in said.brand:
        yield "does not name the product"


def _naming_words(reading: Reading) -> list[str]:
    lexicon = reading.lexicon
    words = (token.text for token in reading.tokens if token.kind == Kind.WORD)
    return [word for word in words if word not in lexicon.function_words and word not in lexicon.container_forms]


def _numbers(reading: Reading, role: Role) -> set[str]:
    return {amount.number for amount in reading.amounts if amount.role == role}


def _words(reading: Reading, skip: set[int] | None = None) -> list[str]:
    return [word for at, t in enumerate(reading.tokens) if at not in (skip or ()) for word in loose_words(t.text)]
