"""A name's phrases, and how much each one tells."""

from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from shelftalk.tasks.voice.length.joining import is_a_year
from shelftalk.tasks.voice.length.name import LINKS, Sort, Word
from shelftalk.tasks.voice.length.product_noun import Nouns
from shelftalk.tasks.voice.length.tails import Tail
from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.clean import token_words
from shelftalk.text.grammar import plural


class Rank(IntEnum):
    """The lowest goes first."""

    REPEAT = 0
    SALES_TALK = 1
    AFTERTHOUGHT = 2  # the end of a tail that is complete without it
    CONTAINER = 3
    DESCRIPTION = 4
    TAIL = 5
    OTHER = 6
    RARE_WORD = 7
    LATER_MEASURE = 8
    AUDIENCE = 9
    VARIETY = 10
    LINE = 11  # the words after the brand or before a code, which name a product line or a model
    NOUN = 12  # one that may be the product's
    LATER_CODE = 13
    ARTICLE = 14
    MEASURE = 15  # the first one, or a garment's size
    REQUIRED = 16


class Phrase(NamedTuple):
    places: range
    rank: Rank
    needs: int | None = None  # an earlier phrase, without which this one would mislead


def rank_phrases(words: list[Word], tails: list[Tail], nouns: Nouns, vocabulary: Vocabulary) -> list[Phrase]:
    starts = [at for at, word in enumerate(words) if not (at and word.joined)]
    tail_at = {at: tail for tail in tails for at in tail.places}
    phrases: list[Phrase] = []
    for start, end in pairwise([*starts, len(words)]):
        inside = words[start:end]
        tail = tail_at.get(start)
        continues_tail = tail is not None and start > tail.places.start
        if any(word.required for word in inside):
            rank = Rank.REQUIRED
        elif tail:
            rank = Rank.AFTERTHOUGHT if continues_tail else _tail_rank(inside, tail.link, vocabulary)
        elif any(start <= at < end for at in nouns.doubtful):
            rank = Rank.NOUN
        else:
            rank = _rank(inside, vocabulary)
        phrases.append(Phrase(range(start, end), rank, len(phrases) - 1 if continues_tail else None))
    _lower_repeats(phrases, words)
    _raise_first_measure(phrases)
    _raise_product_line(phrases, words, nouns.product)
    _chain_colors(phrases, words, vocabulary)
    return phrases


def _tail_rank(tail: list[Word], link: str, vocabulary: Vocabulary) -> Rank:
    if link == "without" or (link == "in" and any(word.sort == Sort.VARIETY for word in tail)):
        return Rank.VARIETY
    if link == "for" and any(word.text in vocabulary.lists.audiences for word in tail):
        return Rank.AUDIENCE
    return Rank.TAIL


def _rank(phrase: list[Word], vocabulary: Vocabulary) -> Rank:
    sorts = {word.sort for word in phrase}.difference(LINKS)
    texts = [word.text for word in phrase]
    if Sort.CODE in sorts:
        return Rank.LATER_CODE
    if sorts == {Sort.SALES_TALK}:
        return Rank.SALES_TALK
    if sorts <= {Sort.SALES_TALK, Sort.DESCRIPTION} or (len(texts) == 1 and is_a_year(texts[0])):
        return Rank.DESCRIPTION
    if texts[0] == "size" or texts[-1] in vocabulary.lists.sizes:
        return Rank.MEASURE
    if Sort.NUMBER in sorts:
        return Rank.LATER_MEASURE
    if vocabulary.lists.audiences.issuperset(texts):
        return Rank.AUDIENCE
    if Sort.VARIETY in sorts or not vocabulary.varieties.isdisjoint(texts):
        return Rank.VARIETY
    return Rank.RARE_WORD if any(map(vocabulary.is_rare, texts)) else Rank.OTHER


def _lower_repeats(phrases: list[Phrase], words: list[Word]) -> None:
    said = {plural(words[at].text) for phrase in phrases if phrase.rank == Rank.REQUIRED for at in phrase.places}
    for position, phrase in enumerate(phrases):
        texts = [plural(words[at].text) for at in phrase.places]
        if phrase.rank != Rank.REQUIRED and said.issuperset(texts):
            phrases[position] = phrase._replace(rank=Rank.REPEAT)
        elif phrase.rank > Rank.TAIL:
            said.update(texts)


def _raise_first_measure(phrases: list[Phrase]) -> None:
    for position, phrase in enumerate(phrases):
        if phrase.rank == Rank.LATER_MEASURE:
            phrases[position] = phrase._replace(rank=Rank.MEASURE)
            return


def _raise_product_line(phrases: list[Phrase], words: list[Word], noun: int) -> None:
    """The first plain phrase between the brand and the noun, and the one before a model's code."""
    follows_brand = False
    for position, phrase in enumerate(phrases):
        end = phrase.places.stop
        precedes_code = end < len(words) and words[end].sort == Sort.CODE and words[end].required
        if phrase.rank in (Rank.OTHER, Rank.RARE_WORD) and (follows_brand or precedes_code):
            phrases[position] = phrase._replace(rank=Rank.LINE)
            follows_brand = False
        elif phrase.rank == Rank.REQUIRED:
            follows_brand = end <= noun and any(words[at].sort == Sort.BRAND for at in phrase.places)


def _chain_colors(phrases: list[Phrase], words: list[Word], vocabulary: Vocabulary) -> None:
    """The first color is the main one. A later one is not said without it."""
    main_color = None
    for position, phrase in enumerate(phrases):
        texts = (text for at in phrase.places for text in token_words(words[at].text))
        if phrase.rank == Rank.VARIETY and not vocabulary.colors.isdisjoint(texts):
            if main_color is None:
                main_color = position
            elif phrase.needs is None:
                phrases[position] = phrase._replace(needs=main_color)
