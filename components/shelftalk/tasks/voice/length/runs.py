"""Joins words that the word lists say little about, once it is known which words are required."""

from itertools import groupby, pairwise

from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.vocabulary import Vocabulary

_LONGEST_RUN = 3  # words that are one phrase. A longer run is cut into pairs.


def join_runs(words: list[Word], doubtful_nouns: list[int], vocabulary: Vocabulary) -> None:
    """Plain words in a row are often a compound, such as "firm ground". Half of one would puzzle or mislead."""
    free = _outside_required_phrases(words)
    for at in doubtful_nouns:
        free[at] = False

    def run_of(at: int) -> int | None:
        word = words[at]
        is_plain = word.may_be_a_noun and not word.text.endswith("ing") and word.text not in vocabulary.varieties
        return word.part if is_plain and free[at] else None

    for part, places in groupby(range(len(words)), run_of):
        run = list(places)
        if part is not None:
            for at in run[1:] if len(run) <= _LONGEST_RUN else run[1::2]:
                words[at].joined = True
    for before, at in pairwise(range(len(words))):
        if free[before] and free[at] and words[before].part == words[at].part:
            words[at].joined |= _describes(words[before], words[at], vocabulary)


def _describes(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """A watch with a "gold dial" is no gold watch."""
    is_a_wearer = before.text in vocabulary.lists.audiences or before.text in vocabulary.lists.sizes
    return before.sort == Sort.VARIETY and word.sort == Sort.NOUN and not is_a_wearer


def _outside_required_phrases(words: list[Word]) -> list[bool]:
    free: list[bool] = []
    start = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or not words[end].joined:
            free += [not any(word.required for word in words[start:end])] * (end - start)
            start = end
    return free


def keep_numbers_apart(words: list[Word], follows_a_count: bool) -> None:
    """No cut may bring two numbers together so that they sound like one: "20 ... 5 inch"."""
    number_is_next = False  # with no required word before it
    for at in reversed(range(len(words))):
        word = words[at]
        before = words[at - 1].text if at else ""
        is_round = before.isdigit() and before.endswith("0")
        if word.text[0].isdigit() and not word.joined:
            number_is_next = True
        elif word.required:
            number_is_next = False
        elif number_is_next and is_round:
            word.joined = True
        elif number_is_next and not at and follows_a_count:
            word.required = True
