"""A name's phrases, and how much each one tells."""

from enum import IntEnum
from typing import NamedTuple

from shelftalk.tasks.voice.length.joining import is_a_year
from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.tails import Tail
from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.grammar import plural


class Rank(IntEnum):
    """The lowest goes first."""

    REPEAT = 0
    SALES_TALK = 1
    AFTERTHOUGHT = 2  # what follows a tail
    CONTAINER = 3
    DESCRIPTION = 4
    TAIL = 5
    OTHER = 6
    AUDIENCE = 7
    VARIETY = 8
    LINE = 9  # the words after the brand, which name a product line or a model
    ARTICLE = 10
    MEASURE = 11
    CODE = 12
    REQUIRED = 13


class Phrase(NamedTuple):
    places: range
    rank: Rank
    needs_previous: bool  # it makes no sense without the phrase before it


def rank_phrases(words: list[Word], tails: list[Tail], noun: int, vocabulary: Vocabulary) -> list[Phrase]:
    starts = [at for at, word in enumerate(words) if not (at and word.joined)]
    spans = [range(start, end) for start, end in zip(starts, [*starts[1:], len(words)], strict=True)]
    tail_at = {at: tail for tail in tails for at in tail.places}
    said = {plural(words[at].text) for span in spans if _is_required(words, span) for at in span}
    phrases = []
    follows_brand = False
    for span in spans:
        inside = words[span.start : span.stop]
        tail = tail_at.get(span.start)
        is_in_a_tail = tail is not None and span.start > tail.places.start
        if _is_required(words, span):
            rank = Rank.REQUIRED
        elif said.issuperset(plural(word.text) for word in inside):
            rank = Rank.REPEAT
        elif is_in_a_tail:
            rank = Rank.AFTERTHOUGHT
        elif tail:
            rank = _tail_rank(inside, tail.link, vocabulary)
        else:
            rank = _rank(inside, follows_brand, vocabulary)
        if not tail and rank > Rank.DESCRIPTION:
            said.update(plural(word.text) for word in inside)
        phrases.append(Phrase(span, rank, is_in_a_tail))
        has_brand = any(word.sort == Sort.BRAND for word in inside)
        follows_brand = (has_brand and noun not in span) or (follows_brand and rank not in (Rank.LINE, Rank.REQUIRED))
    return phrases


def _is_required(words: list[Word], span: range) -> bool:
    return any(words[at].required for at in span)


def _tail_rank(tail: list[Word], link: str, vocabulary: Vocabulary) -> Rank:
    if link == "without":
        return Rank.MEASURE
    if link == "for" and any(word.text in vocabulary.lists.audiences for word in tail):
        return Rank.AUDIENCE
    if any(word.sort == Sort.VARIETY for word in tail) and link == "in":
        return Rank.VARIETY  # "in white"
    return Rank.TAIL


def _rank(phrase: list[Word], follows_brand: bool, vocabulary: Vocabulary) -> Rank:
    sorts = {word.sort for word in phrase} - {Sort.LINK}
    texts = [word.text for word in phrase]
    if Sort.CODE in sorts:
        return Rank.CODE
    if sorts == {Sort.SALES_TALK}:
        return Rank.SALES_TALK
    if sorts <= {Sort.SALES_TALK, Sort.DESCRIPTION} or (len(texts) == 1 and is_a_year(texts[0])):
        return Rank.DESCRIPTION
    if Sort.NUMBER in sorts or texts[0] == "size" or texts[-1] in vocabulary.lists.sizes:
        return Rank.MEASURE
    if vocabulary.lists.audiences.issuperset(texts):
        return Rank.AUDIENCE
    if Sort.VARIETY in sorts or not vocabulary.varieties.isdisjoint(texts):
        return Rank.VARIETY
    return Rank.LINE if follows_brand else Rank.OTHER
