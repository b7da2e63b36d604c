"""The phrases that follow a product's noun and open with a preposition: "for dogs", "with a lid"."""

from typing import NamedTuple

from shelftalk.tasks.voice.length.name import PREPOSITIONS, Sort, Word
from shelftalk.tasks.voice.length.vocabulary import Vocabulary

# Before a preposition, these belong to its phrase: "made with", "safe for".
_LEAD_INS = frozenset(
    [
        "best",
        "compatible",
        "designed",
        "enriched",
        "fit",
        "formulated",
        "fortified",
        "good",
        "great",
        "ideal",
        "infused",
        "made",
        "packed",
        "perfect",
        "ready",
        "replacement",
        "safe",
        "sized",
        "suitable",
        "sweetened",
        "topped",
        "up",
    ]
)
_CLAIMS = ("helps", "promotes", "provides", "reduces", "relieves", "supports", "contains", "prevents", "protects")


class Tail(NamedTuple):
    """Its first words are one phrase. Any later ones only make sense after it."""

    places: range
    link: str  # its preposition


def find_tails(words: list[Word], vocabulary: Vocabulary) -> list[Tail]:
    """Also joins the words of each."""
    tails = []
    at = 0
    while at < len(words):
        if not _opens_a_tail(words[at]):
            at += 1
            continue
        start = at - 1 if at and _leads_in(words[at - 1], words[at]) else at
        words[at].joined |= start < at
        end = _end_of(words, at, vocabulary)
        _join(words[at:end], vocabulary)
        tails.append(Tail(range(start, end), words[at].text))
        at = end
    return tails


def _opens_a_tail(word: Word) -> bool:
    return (word.sort == Sort.LINK and word.text in PREPOSITIONS) or (word.text in _CLAIMS and not word.joined)


def _leads_in(before: Word, link: Word) -> bool:
    return before.text in _LEAD_INS and before.part == link.part


def _end_of(words: list[Word], start: int, vocabulary: Vocabulary) -> int:
    """It ends with its part of the input, or at the next "for" or "with"."""
    for at in range(start + 2, len(words)):
        word = words[at]
        if word.joined:
            continue
        is_another = word.text in ("for", "with", "without") and words[at - 1].text not in _LEAD_INS | {"use"}
        names_product = " ".join(each.text for each in words[at : at + 2]) in vocabulary.lists.closing_nouns
        if word.part != words[at - 1].part or is_another or (names_product and words[start].text != "for"):
            return at
    return len(words)


def _join(tail: list[Word], vocabulary: Vocabulary) -> None:
    """A tail may only be cut where it is complete: "for galaxy note 5 edge" is not "for galaxy note 5"."""
    has_a_code = False
    for before, word in zip(tail, tail[1:], strict=False):
        has_a_code = has_a_code or before.sort == Sort.CODE
        is_complete = has_a_code or before.sort == Sort.NOUN or before.text in vocabulary.lists.audiences
        is_an_extra = word.sort in (Sort.SALES_TALK, Sort.DESCRIPTION) or word.text in vocabulary.colors
        is_another_model = word.sort == before.sort == Sort.CODE
        if is_complete and (is_an_extra or is_another_model) and word.text not in vocabulary.lists.model_endings:
            continue
        word.joined = True
