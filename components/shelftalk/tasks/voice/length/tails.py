"""The phrases that follow a product's noun and open with a preposition: "for dogs", "with a lid"."""

from itertools import pairwise
from typing import NamedTuple

from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.vocabulary import Vocabulary

_LONGEST_MAKER = 3  # words after "by"


class Tail(NamedTuple):
    """Its first words are one phrase. Any later ones only make sense after it."""

    places: range
    link: str  # its preposition


def find_tails(words: list[Word], vocabulary: Vocabulary) -> list[Tail]:
    """Also joins the words of each."""
    lists = vocabulary.lists
    tails = []
    at = 0
    while at < len(words):
        word = words[at]
        if word.sort != Sort.PREPOSITION and (word.joined or word.text not in lists.claims):
            at += 1
            continue
        start = at - 1 if at and words[at - 1].text in lists.lead_ins else at
        word.joined |= start < at
        end = _end_of(words, at, vocabulary)
        _join(words[at:end], vocabulary)
        tails.append(Tail(range(start, end), word.text))
        at = end
    return tails


def outside_tails(words: list[Word], tails: list[Tail]) -> list[int]:
    inside = {at for tail in tails for at in tail.places}
    return [at for at in range(len(words)) if at not in inside]


def _end_of(words: list[Word], start: int, vocabulary: Vocabulary) -> int:
    """It ends with its part of the input, or at the next "for" or "with"."""
    link = words[start].text
    for at in range(start + 2, len(words)):
        word = words[at]
        if word.joined:
            continue
        is_another = word.text in ("for", "with", "without") and words[at - 1].text not in vocabulary.lists.lead_ins
        names_product = " ".join(each.text for each in words[at : at + 2]) in vocabulary.lists.closing_nouns
        if word.part != words[at - 1].part or is_another or (names_product and link != "for"):
            return at
        if link == "by" and (at > start + _LONGEST_MAKER or word.sort != Sort.OTHER):
            return at
    return len(words)


def _join(tail: list[Word], vocabulary: Vocabulary) -> None:
    """A tail may only be cut where it is complete: "for galaxy note 5 edge" is not "for galaxy note 5"."""
    has_a_code = False
    for before, word in pairwise(tail):
        has_a_code = has_a_code or before.sort == Sort.CODE
        is_complete = has_a_code or before.sort == Sort.NOUN or before.text in vocabulary.lists.audiences
        is_an_extra = word.sort in (Sort.SALES_TALK, Sort.DESCRIPTION) or word.text in vocabulary.colors
        is_another_model = word.sort == before.sort == Sort.CODE
        if is_complete and (is_an_extra or is_another_model) and word.text not in vocabulary.lists.model_endings:
            continue
        word.joined = True
