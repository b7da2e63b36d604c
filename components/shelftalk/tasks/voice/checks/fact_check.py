"""Does each word of a spoken title trace back to a reading of its input, and is all that matters there?

Each check compares `said`, the parse of the spoken title, with `given`, the parse of the input.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise, product

from shelftalk.tasks.voice.brands import likely_brand
from shelftalk.tasks.voice.checks.amount_check import amount_faults
from shelftalk.text.amounts import COUNTING
from shelftalk.text.brands import brand_key
from shelftalk.text.clean import loose_words, token_words
from shelftalk.text.diet import Mention
from shelftalk.text.grammar import plural
from shelftalk.text.parse import Parse
from shelftalk.text.patterns import LETTER
from shelftalk.text.reader import Reader
from shelftalk.text.spans import Kind

MAX_WORDS = 22
_LONGEST_COMPOUND = 3  # words that may be written as one
_ARTICLES = ("a", "an")
_LINKS = ("and", "by", "for", "from", "of", "to", "with")
# Two words that may not stand in a row. An empty one is the title's start or end.
_DANGLING = {("", "and"), ("", "of"), *product(_ARTICLES, ["of"]), *product(_LINKS, [*_LINKS, ""])}
_IMPLIED_CONTAINERS = {"canned": ("can", "cans"), "bottled": ("bottle", "bottles"), "boxed": ("box", "boxes")}


def faults(title: str, given: Parse, reader: Reader) -> list[str]:
    """Why `title` may not stand for the product read as `given`. Empty if it may."""
    if title not in given.faults:
        given.faults[title] = _find_faults(reader.read_spoken(title, given), given)
        given.unchecked.pop(title, None)  # thousands of kept parses would slow the garbage collector
    return list(given.faults[title])


def check_ahead(titles: Sequence[str], given: Sequence[Parse], reader: Reader) -> None:
    """Works out the `faults` of many products' titles. A step at a time is faster than a title at a time."""
    unchecked = [(title, parse) for title, parse in zip(titles, given, strict=True) if title not in parse.faults]
    for title, parse in unchecked:
        reader.read_spoken(title, parse)
    for title, parse in unchecked:
        faults(title, parse, reader)


def _find_faults(said: Parse, given: Parse) -> list[str]:
    if not said.tokens:
        return ["says nothing"]
    return list(dict.fromkeys([fault for check in _CHECKS for fault in check(said, given)]))


def _lost_brand(said: Parse, given: Parse) -> Iterator[str]:
    if given.brand:
        if not said.brand:
            yield f"loses the brand {given.brand}"
    elif guesses := likely_brand(given):
        written = [span.written for span in said.spans]
        if guesses[0] in written:  # as in most titles
            return
        title = brand_key(" ".join(written))
        if not any(brand_key(guess).removesuffix("s") in title for guess in guesses):
            yield f"loses '{guesses[0]}', which may be the brand"


def _unsupported_words(said: Parse, given: Parse) -> Iterator[str]:
    lexicon = given.lexicon
    spoken = list(chain.from_iterable(map(token_words, said.texts_of(Kind.WORD))))
    new = set(spoken).difference(given.words(), lexicon.function_word_set)
    if not new:  # as in most titles
        return
    allowed = _implied_words(given).union(map(plural, given.words()))
    if all(word in allowed or plural(word) in allowed for word in new):  # as in most of the others
        return
    allowed |= _other_forms(given)
    supported: set[int] = set()
    for at in range(len(spoken)):
        for end in range(at + 1, at + _LONGEST_COMPOUND + 1):
            run = "".join(spoken[at:end])
            if run in allowed or plural(run) in allowed:
                supported.update(range(at, end))
    for at, word in enumerate(spoken):
        if at not in supported:
            what = "container" if word in lexicon.container_forms else "word"
            yield f"invents the {what} '{word}'"


def _other_forms(given: Parse) -> set[str]:
    """The input's own words, in all the forms that a title may have them in."""
    words = given.words()
    # Runs of words too, so that "tea bags" supports "teabags".
    allowed = {"".join(words[at : at + n]) for at in range(len(words)) for n in range(1, _LONGEST_COMPOUND + 1)}
    allowed.update(word for text in given.offered for word in token_words(text))
    # And pieces of a code, so that "T30" supports "t 30".
    allowed.update(letters for word in words if not word.isalpha() for letters in re.findall(LETTER + "+", word))
    return allowed.union(map(plural, allowed))


def _implied_words(given: Parse) -> set[str]:
    """The words that a title may have although the input lacks them."""
    lexicon = given.lexicon
    words = given.words()
    allowed = set(lexicon.function_word_set)
    allowed.update(form for word, forms in _IMPLIED_CONTAINERS.items() if word in words for form in forms)
    for mention in given.diet_words:
        allowed.update(loose_words(mention.fact))
    if not lexicon.pair_forms.isdisjoint([*words, *given.texts]):
        allowed.add("pair")
    if given.negations:
        allowed.update(("no", "non", "free", "without"))  # what they negate is checked apart
    if any(amount.role in COUNTING for amount in given.amounts + given.other_amounts):
        allowed.update(("pack", "packs"))
    return allowed


def _changed_diet(said: Parse, given: Parse) -> Iterator[str]:
    if given.diet_words:
        for fact in sorted(_facts(given.diet_words) - _facts(said.diet_words)):
            yield f"loses the word '{fact}'"
    denied = _facts(given.negations)
    said_denied = _facts(said.negations)
    if denied == said_denied:
        return
    # "no bake" may go, but "bake" may not stay behind alone.
    affirmed = set(said.words()) - set(given.words(skip=given.negated))
    for thing in sorted(denied - said_denied):
        if thing in given.lexicon.avoided or (thing in affirmed and not _free_is_a_name(thing, said, given)):
            yield f"loses the negation of '{thing}'"
    for thing in sorted(said_denied - denied):
        if thing in given.lexicon.avoided or not _negated_in_a_name(thing, said):
            yield f"invents a negation of '{thing}'"


def _facts(mentions: list[Mention]) -> set[str]:
    return {mention.fact for mention in mentions}


def _free_is_a_name(thing: str, said: Parse, given: Parse) -> bool:
    """Is it "Nike Free" or "with free battery", where the word before is there by chance?"""
    opens_title = given.words()[:2] == [thing, "free"]
    follows_brand = opens_title and said.word_counts["free"] == given.word_counts["free"]
    return follows_brand or thing in given.lexicon.function_words


def _negated_in_a_name(thing: str, said: Parse) -> bool:
    """Is it "coke zero cherry" or "all free clear", where the word before or after is there by chance?"""
    spans = [mention.span for mention in said.negations if mention.fact == thing]
    return all(said.tokens[span[0]].text == "zero" or said.tokens[span[-1]].text == "free" for span in spans)


def _lost_option(said: Parse, given: Parse) -> Iterator[str]:
    """A variant without its color or flavor is another variant too."""
    if not given.options:
        return
    title = "".join(word for span in said.spans for word in loose_words(span.written))
    for at in sorted(given.options):
        token = given.tokens[at]
        readings = given.owners[at].readings
        is_plain = token.kind == Kind.WORD and len(readings) == 1 and token.text not in given.lexicon.function_words
        if is_plain and "".join(token_words(token.text)).removesuffix("s") not in title:
            yield f"loses the option '{token.text}'"


def _lost_product(said: Parse, given: Parse) -> Iterator[str]:
    # A brand of several words may be the whole name: "diet coke".
    if not _names_a_product(said) and _names_a_product(given) and " " not in said.brand:
        yield "does not name the product"


def _names_a_product(parse: Parse) -> bool:
    lexicon = parse.lexicon
    words = parse.texts_of(Kind.WORD)
    return any(word not in lexicon.function_word_set and word not in lexicon.container_forms for word in words)


def _broken_phrase(said: Parse, given: Parse) -> Iterator[str]:
    """Linking words that link nothing, as in "an of 6" and "tea for with". Those of the input may be a name's."""
    texts = ["", *[token.text for token in said.tokens if token.kind != Kind.BREAK], ""]
    broken = [pair for pair in pairwise(texts) if pair in _DANGLING]
    if not broken:
        return
    written = set(pairwise(["", *given.token_texts, ""]))
    for first, second in broken:
        phrase = f"{first} {second}".strip()
        if (first, second) not in written and phrase not in given.brand:
            yield f"is no phrase at '{phrase}'"


_CHECKS: tuple[Callable[[Parse, Parse], Iterable[str]], ...] = (
    amount_faults,
    _lost_brand,
    _unsupported_words,
    _changed_diet,
    _lost_option,
    _lost_product,
    _broken_phrase,
)
