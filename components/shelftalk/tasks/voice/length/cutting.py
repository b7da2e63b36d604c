"""Cuts the least telling phrases from a spoken title."""

from collections.abc import Collection
from typing import NamedTuple

from shelftalk.tasks.voice.length.joining import join_words
from shelftalk.tasks.voice.length.name import Sort, Word, read_name
from shelftalk.tasks.voice.length.opening import ARTICLES, find_opening, shorter_opening
from shelftalk.tasks.voice.length.product_noun import require_noun
from shelftalk.tasks.voice.length.quantities import find_quantities
from shelftalk.tasks.voice.length.ranking import Phrase, Rank, rank_phrases
from shelftalk.tasks.voice.length.required import kept_places, require_facts, require_models
from shelftalk.tasks.voice.length.tails import find_tails
from shelftalk.tasks.voice.length.vocabulary import vocabulary_of
from shelftalk.text.brands import find_brand
from shelftalk.text.grammar import article
from shelftalk.text.parse import Parse


class Cut(NamedTuple):
    text: str
    lost: list[Rank]  # of each phrase that is gone


class Outline(NamedTuple):
    """A title, ready to be cut."""

    opening: list[str]
    short_opening: list[str]
    name: list[str]
    phrases: list[Phrase]


def cut(title: str, given: Parse, max_words: int, keep: Collection[str], cautious: bool) -> Cut:
    """The result is longer than `max_words` if its required phrases are. `cautious` keeps every number too."""
    outline = _outline(title, given, keep, cautious)
    kept = _required(outline.phrases)
    room = max_words - len(outline.short_opening) - sum(len(outline.phrases[at].places) for at in kept)
    opening = outline.short_opening
    # The article is the last word to go, and only where that saves a measure, a code or the fit.
    if len(opening) == 1 and opening[0] in ARTICLES and room >= -1 and not _opens_with_a_number(outline):
        opening = []
        room += 1
    has_lost_a_fact = False
    for rank, ranked in _by_rank(outline.phrases):
        if rank == Rank.ARTICLE and len(opening) < len(outline.short_opening) and room > 0:
            opening = outline.short_opening
            room -= 1
        if rank == Rank.CONTAINER and len(outline.opening) - len(opening) <= room:
            room -= len(outline.opening) - len(opening)
            opening = outline.opening
        if rank <= Rank.AFTERTHOUGHT and has_lost_a_fact:
            break  # spare room is no reason to say sales talk in place of a fact
        for at in ranked:
            phrase = outline.phrases[at]
            if len(phrase.places) <= room and (at - 1 in kept or not phrase.needs_previous):
                kept.add(at)
                room -= len(phrase.places)
            elif rank > Rank.AFTERTHOUGHT:
                has_lost_a_fact = True
    name = [outline.name[place] for at in sorted(kept) for place in outline.phrases[at].places]
    if len(opening) == 1 and opening[0] in ARTICLES and name[0] != outline.name[0]:
        opening = [article(" ".join(name))]
    lost = [phrase.rank for at, phrase in enumerate(outline.phrases) if at not in kept]
    return Cut(" ".join(opening + name), lost)


def _outline(title: str, given: Parse, keep: Collection[str], cautious: bool) -> Outline:
    vocabulary = vocabulary_of(given.lexicon)
    said = title.split()
    texts = title.lower().split()
    brand = _brand_places(" ".join(texts), given.brand)
    quantities = find_quantities(texts, vocabulary)
    opening = find_opening(texts, quantities, given, brand.start if brand else len(texts))
    start = len(opening.words)
    quantities = find_quantities(texts[start:], vocabulary)
    brand = range(brand.start - start, brand.stop - start)
    words = read_name(texts[start:], quantities, brand, given, vocabulary)
    join_words(words, vocabulary)
    tails = find_tails(words, vocabulary)
    noun = require_noun(words, tails, vocabulary)
    require_models(words, tails, noun, vocabulary)
    require_facts(words, opening, given, vocabulary)
    wanted = kept_places(texts, keep)
    for at, word in enumerate(words, start):
        word.required |= at in wanted or (cautious and _is_risky(word))
    short_opening = shorter_opening(opening, words[noun].text, _first_word(words), given)
    if cautious or not all(_says(short_opening, texts[at]) for at in wanted if at < start):
        short_opening = opening.words
    return Outline(opening.words, short_opening, said[start:], rank_phrases(words, tails, noun, vocabulary))


def _says(opening: list[str], word: str) -> bool:
    return word in opening or f"{word}s" in opening


def _first_word(words: list[Word]) -> str:
    for word in words:
        if word.required or word.sort in (Sort.NUMBER, Sort.CODE):
            return word.text
    return words[0].text


def _is_risky(word: Word) -> bool:
    return word.sort in (Sort.NUMBER, Sort.CODE) or word.text in ("no", "non", "not", "without", "zero", "free")


def _brand_places(title: str, brand: str) -> range:
    found = find_brand(title, brand)
    if found is None:
        return range(0)
    start, end = found
    return range(title.count(" ", 0, start), title.count(" ", 0, end) + 1)


def _opens_with_a_number(outline: Outline) -> bool:
    """Without its article, "a 4 port hub" would sound like four of them."""
    for phrase in outline.phrases:
        if outline.name[phrase.places.start][0].isdigit():
            return True
        if phrase.rank == Rank.REQUIRED:
            break
    return False


def _required(phrases: list[Phrase]) -> set[int]:
    kept = set()
    is_needed = False
    for at in reversed(range(len(phrases))):
        if is_needed or phrases[at].rank == Rank.REQUIRED:
            kept.add(at)
            is_needed = phrases[at].needs_previous
    return kept


def _by_rank(phrases: list[Phrase]) -> list[tuple[Rank, list[int]]]:
    """The phrases that may go, the most telling first."""
    required = _required(phrases)
    ranked: dict[Rank, list[int]] = {rank: [] for rank in reversed(Rank)}
    for at, phrase in enumerate(phrases):
        if at not in required:
            ranked[phrase.rank].append(at)
    return list(ranked.items())
