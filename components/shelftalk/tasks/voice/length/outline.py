"""Reads a spoken title into what cutting needs: its opening, and the ranked phrases of its name."""

from collections.abc import Collection
from typing import NamedTuple

from shelftalk.tasks.voice.length.brand import require_likely_brand
from shelftalk.tasks.voice.length.joining import NEGATORS, join_words
from shelftalk.tasks.voice.length.models import require_models
from shelftalk.tasks.voice.length.name import Sort, Word, read_name
from shelftalk.tasks.voice.length.opening import Opening, find_opening, shorter_opening
from shelftalk.tasks.voice.length.product_noun import require_noun
from shelftalk.tasks.voice.length.quantities import find_quantities
from shelftalk.tasks.voice.length.ranking import Phrase, rank_phrases
from shelftalk.tasks.voice.length.required import kept_places, require_facts
from shelftalk.tasks.voice.length.runs import join_runs, keep_numbers_apart
from shelftalk.tasks.voice.length.tails import find_tails
from shelftalk.tasks.voice.length.vocabulary import vocabulary_of
from shelftalk.text.brands import find_brand
from shelftalk.text.grammar import plural
from shelftalk.text.parse import Parse


class Outline(NamedTuple):
    opening: list[str]  # "a 14 ounce jar of"
    short_opening: list[str]  # "14 ounces of"
    name: list[str]  # the other words
    phrases: list[Phrase]  # of the name
    may_open_with_a_number: bool  # the name, after a cut


def outline_of(title: str, given: Parse, keep: Collection[str], cautious: bool) -> Outline:
    """`given` is the input. A `cautious` outline requires the whole opening, every number and every negation."""
    vocabulary = vocabulary_of(given.lexicon)
    texts = title.lower().split()
    brand = _brand_places(" ".join(texts), given.brand)
    opening = find_opening(texts, brand.start if brand else len(texts), given, vocabulary)
    start = len(opening.words)
    ends_in_a_count = bool(start) and opening.words[-1].isdigit()

    name = texts[start:]
    brand = range(brand.start - start, brand.stop - start)
    words = read_name(name, find_quantities(name, vocabulary), brand, given, vocabulary)
    if not given.brand:
        require_likely_brand(words, given, vocabulary)
    join_words(words, vocabulary)
    tails = find_tails(words, vocabulary)

    nouns = require_noun(words, tails, ends_in_a_count or "count" in opening.words, vocabulary)
    require_models(words, tails, nouns.product, bool(given.brand), vocabulary)
    require_facts(words, tails, opening, given, vocabulary)
    wanted = kept_places(texts, keep)
    for at, word in enumerate(words, start):
        word.required |= at in wanted or (cautious and _is_risky(word))
    join_runs(words, nouns.doubtful, vocabulary)
    keep_numbers_apart(words, ends_in_a_count)

    may_open_with_a_number = _may_open_with_a_number(words)
    short = shorter_opening(opening, _counted_noun(words, nouns.product, opening, given), may_open_with_a_number, given)
    wanted_in_opening = {plural(texts[at]) for at in wanted if at < start}
    if cautious or not wanted_in_opening.issubset(map(plural, short)):
        short = opening.words
    phrases = rank_phrases(words, tails, nouns, vocabulary)
    as_written = title.split()
    return Outline(as_written[:start], short, as_written[start:], phrases, may_open_with_a_number)


def _brand_places(title: str, brand: str) -> range:
    found = find_brand(title, brand)
    if found is None:
        return range(0)
    start, end = found
    return range(title.count(" ", 0, start), title.count(" ", 0, end) + 1)


def _counted_noun(words: list[Word], noun: int, opening: Opening, given: Parse) -> str:
    """In "a pair of ski goggles winter eyewear", it is the goggles that are a pair."""
    pairs = (word.text for word in words if word.required and word.text in given.lexicon.pair_forms)
    return next(pairs, words[noun].text) if "pair" in opening.words else words[noun].text


def _is_risky(word: Word) -> bool:
    return word.sort in (Sort.NUMBER, Sort.CODE) or word.text in NEGATORS or "free" in word.text


def _may_open_with_a_number(words: list[Word]) -> bool:
    for at, word in enumerate(words):
        starts_a_phrase = not (at and word.joined)
        if starts_a_phrase and (word.text[0].isdigit() or word.quantity):
            return True
        if word.required:
            break
    return False
