"""Finds the words that say what a product is. Where there is doubt, it finds too many."""

from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.tails import Tail
from shelftalk.tasks.voice.length.vocabulary import Vocabulary

_LONGEST_COMPOUND = 3  # words: "toilet paper holder"


def require_noun(words: list[Word], tails: list[Tail], vocabulary: Vocabulary) -> int:
    """Marks the noun as required, with its whole compound. Returns its place."""
    in_tails = {at for tail in tails for at in tail.places}
    main = [at for at in range(len(words)) if at not in in_tails]
    listed = [at for at in main if words[at].sort == Sort.NOUN and not _is_a_modifier(words, at, vocabulary)]
    if listed:
        noun = _last_of_first_part(words, listed)
    else:
        _require_tail_with_a_noun(words, tails)
        candidates = [at for at in main if words[at].may_be_a_noun] or main or [len(words) - 1]
        noun = _last_of_first_part(words, candidates)
    _require_compound(words, noun)
    # The word lists lack many nouns, and one of them may follow: "camera rain hood".
    later = [at for at in main if at > noun and words[at].part == words[noun].part and words[at].may_be_a_noun]
    if later and not _is_a_modifier(words, later[-1], vocabulary):
        words[later[-1]].required = True
        if len(later) < _LONGEST_COMPOUND and later[-1] == noun + len(later):
            for at in later:
                words[at].joined = True
    return noun


def _is_a_modifier(words: list[Word], at: int, vocabulary: Vocabulary) -> bool:
    """As in "sugar free", "long sleeve" and "3 door"."""
    word = words[at]
    if at + 1 < len(words) and words[at + 1].joined and words[at + 1].text in vocabulary.lists.suffixes:
        return words[at + 1].sort != Sort.NOUN
    if not word.joined:
        return False
    before = words[at - 1]
    is_counted = before.sort == Sort.NUMBER and word.text in vocabulary.lists.counted
    return is_counted or before.text in ("no", "non", "zero", "added") or _is_a_cut(before.text, word.text)


def _is_a_cut(before: str, word: str) -> bool:
    return word in ("sleeve", "sleeves") and before in ("cap", "full", "half", "long", "short")


def _last_of_first_part(words: list[Word], places: list[int]) -> int:
    """Later parts of the input are more often a flavor or a use. But a first part may be only the brand."""
    beyond_brand = [at for at in places if not _is_in_brand(words, at)] or places
    first_part = min(words[at].part for at in beyond_brand)
    return max(at for at in beyond_brand if words[at].part == first_part)


def _is_in_brand(words: list[Word], at: int) -> bool:
    return words[at].required or (words[at].joined and words[at - 1].required)


def _require_tail_with_a_noun(words: list[Word], tails: list[Tail]) -> None:
    """In "sweet with heat mustard", the product is in what looks like a tail."""
    for tail in tails:
        nouns = [at for at in tail.places if words[at].sort == Sort.NOUN]
        if nouns:
            words[nouns[-1]].required = True
            return


def _require_compound(words: list[Word], noun: int) -> None:
    """The word before the noun may change what it is, and so may a listed noun before that one."""
    words[noun].required = True
    for at in range(noun, max(noun - _LONGEST_COMPOUND + 1, 0), -1):
        before = words[at - 1]
        belongs = before.sort == Sort.NOUN or (before.may_be_a_noun and at == noun)
        if not belongs or before.part != words[at].part:
            break
        words[at].joined = True
