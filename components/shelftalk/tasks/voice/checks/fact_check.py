"""Does each word of a spoken title trace back to a reading of its input, and is all that matters there?"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from shelftalk.tasks.voice.brands import likely_brand
from shelftalk.tasks.voice.checks.amount_check import amount_faults
from shelftalk.text.amounts import COUNTING
from shelftalk.text.brands import brand_key
from shelftalk.text.clean import loose_words, token_words
from shelftalk.text.grammar import plural
from shelftalk.text.reader import Parse, Reader
from shelftalk.text.spans import Kind
from shelftalk.text.units import LETTER

MAX_WORDS = 22
_LONGEST_COMPOUND = 3
_ARTICLES = ("a", "an")
_LINKS = ("and", "by", "for", "from", "of", "to", "with")
_IMPLIED_CONTAINERS = {"canned": ("can", "cans"), "bottled": ("bottle", "bottles"), "boxed": ("box", "boxes")}


def faults(title: str, given: Parse, reader: Reader) -> list[str]:
    """Why `title` may not stand for the product read as `given`. Empty if it may."""
    if title not in given.faults:
        given.faults[title] = _find_faults(title, given, reader)
    return list(given.faults[title])


def _find_faults(title: str, given: Parse, reader: Reader) -> list[str]:
    said = reader.read_spoken(title, given)
    if not said.tokens:
        return ["says nothing"]
    return list(dict.fromkeys(fault for check in _CHECKS for fault in check(said, given)))


def _lost_brand(said: Parse, given: Parse) -> Iterator[str]:
    if given.brand:
        if not said.brand:
            yield f"loses the brand {given.brand}"
    elif guesses := likely_brand(given):
        title = brand_key(" ".join(span.written for span in said.spans))
        if not any(brand_key(guess).removesuffix("s") in title for guess in guesses):
            yield f"loses '{guesses[0]}', which may be the brand"


def _unsupported_words(said: Parse, given: Parse) -> Iterator[str]:
    lexicon = given.lexicon
    words = given.words()
    spoken = [word for token in said.tokens if token.kind == Kind.WORD for word in token_words(token.text)]
    if not set(spoken).difference(words, lexicon.function_words):  # as in most titles
        return
    # Runs of words too, so that "tea bags" supports "teabags".
    known = {"".join(words[at : at + n]) for at in range(len(words)) for n in range(1, _LONGEST_COMPOUND + 1)}
    known.update(word for text in given.offered for word in token_words(text))
    # And pieces of a code, so that "T30" supports "t 30".
    known.update(letters for word in words if not word.isalpha() for letters in re.findall(LETTER + "+", word))
    known |= {plural(word) for word in known}
    if not lexicon.pair_forms.isdisjoint([*words, *(token.text for token in given.tokens)]):
        known.add("pair")
    known.update(lexicon.function_words)
    known.update(form for word in words for form in _IMPLIED_CONTAINERS.get(word, ()))
    for mention in given.diet_words:
        known.update(loose_words(mention.fact))
    if given.negations:
        known.update(("no", "non", "free", "without"))  # what they negate is checked apart
    if any(amount.role in COUNTING for amount in given.amounts + given.other_amounts):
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


def _changed_diet(said: Parse, given: Parse) -> Iterator[str]:
    for fact in sorted({m.fact for m in given.diet_words} - {m.fact for m in said.diet_words}):
        yield f"loses the word '{fact}'"
    denied, said_denied = ({mention.fact for mention in parse.negations} for parse in (given, said))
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


def _free_is_a_name(thing: str, said: Parse, given: Parse) -> bool:
    """Is it "Nike Free" or "with free battery", where the word before is there by chance?"""
    opens_title = thing == next(iter(given.word_counts)) and given.words()[1:2] == ["free"]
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
        token, readings = given.tokens[at], given.owners[at].readings
        is_plain = token.kind == Kind.WORD and len(readings) == 1 and token.text not in given.lexicon.function_words
        if is_plain and "".join(token_words(token.text)).removesuffix("s") not in title:
            yield f"loses the option '{token.text}'"


def _lost_product(said: Parse, given: Parse) -> Iterator[str]:
    # A brand of several words may be the whole name: "diet coke".
    if _naming_words(given) and not _naming_words(said) and " " not in said.brand:
        yield "does not name the product"


def _naming_words(parse: Parse) -> list[str]:
    lexicon = parse.lexicon
    words = (token.text for token in parse.tokens if token.kind == Kind.WORD)
    return [word for word in words if word not in lexicon.function_words and word not in lexicon.container_forms]


def _broken_phrase(said: Parse, given: Parse) -> Iterator[str]:
    """Linking words that link nothing, as in "an of 6" and "tea for with". Those of the input may be a name's."""
    texts = ["", *(token.text for token in said.tokens if token.kind != Kind.BREAK), ""]
    written = set(pairwise(["", *(token.text for token in given.tokens), ""]))
    broken = [pair for pair in pairwise(texts) if _dangles(*pair)]
    for first, second in broken:
        if (first, second) not in written and f"{first} {second}".strip() not in given.brand:
            yield f"is no phrase at '{f'{first} {second}'.strip()}'"


def _dangles(first: str, second: str) -> bool:
    if not first:
        return second in ("and", "of")
    if first in _ARTICLES:
        return second == "of"
    return first in _LINKS and (second in _LINKS or not second)


_CHECKS: tuple[Callable[[Parse, Parse], Iterable[str]], ...] = (
    amount_faults,
    _lost_brand,
    _unsupported_words,
    _changed_diet,
    _lost_option,
    _lost_product,
    _broken_phrase,
)
