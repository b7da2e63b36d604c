"""Does a spoken title say only what its input says, and all of it that matters?"""

from collections.abc import Iterator

from shelftalk.text.amounts import COUNTING
from shelftalk.text.clean import loose_words, token_words
from shelftalk.text.grammar import plural
from shelftalk.text.normalize import Kind
from shelftalk.text.reading import Reader, Reading, brand_key
from shelftalk.voice.amount_check import amount_faults
from shelftalk.voice.brands import likely_brand

_LONGEST_COMPOUND = 3
_IMPLIED_CONTAINERS = {"canned": ("can", "cans"), "bottled": ("bottle", "bottles"), "boxed": ("box", "boxes")}


def faults(title: str, given: Reading, reader: Reader) -> list[str]:
    """Why `title` may not stand for the product read as `given`. Empty if it may."""
    if title not in given.faults:
        given.faults[title] = _find_faults(title, given, reader)
    return list(given.faults[title])


def _find_faults(title: str, given: Reading, reader: Reader) -> list[str]:
    said = reader.read_spoken(title, given)
    if not said.tokens:
        return ["says nothing"]
    found = [
        *amount_faults(said, given),
        *_lost_brand(title, said, given),
        *_unsupported_words(said, given),
        *_changed_diet(said, given),
        *_lost_product(said, given),
    ]
    return list(dict.fromkeys(found))


def _lost_brand(title: str, said: Reading, given: Reading) -> Iterator[str]:
    if given.brand:
        if not said.brand:
            yield f"loses the brand {given.brand}"
    elif (guess := likely_brand(given)) and brand_key(guess).removesuffix("s") not in brand_key(title):
        yield f"loses '{guess}', which may be the brand"


def _unsupported_words(said: Reading, given: Reading) -> Iterator[str]:
    lexicon = given.lexicon
    words = given.words()
    spoken = [word for token in said.tokens if token.kind == Kind.WORD for word in token_words(token.text)]
    if not set(spoken).difference(words, lexicon.function_words):  # as in most titles
        return
    # Runs of words too, so that "tea bags" supports "teabags".
    known = {"".join(words[at : at + n]) for at in range(len(words)) for n in range(1, _LONGEST_COMPOUND + 1)}
    known |= {plural(word) for word in known}
    known.update(lexicon.function_words)
    known.update(form for word in words for form in _IMPLIED_CONTAINERS.get(word, ()))
    for mention in given.diet_words:
        known.update(loose_words(mention.fact))
    if given.negations:
        known.update(("no", "non", "free", "without"))  # what they negate is checked apart
    if any(amount.role in COUNTING for amount in given.amounts):
        known.update(("pack", "packs"))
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
    if denied == said_denied:
        return
    # "no bake" may go, but "bake" may not stay behind alone.
    affirmed = set(said.words()) - set(given.words(skip={at for m in given.negations for at in m.span}))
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
