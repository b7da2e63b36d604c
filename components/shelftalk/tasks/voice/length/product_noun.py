"""Finds the words that say what a product is. Where there is doubt, it finds too many."""

from typing import NamedTuple

from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.tails import Tail, outside_tails
from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.grammar import is_plural

_LONGEST_ENDING = 2  # unlisted words that may follow a listed noun in one compound
_STUFFED_FROM = 3  # groups of nouns in one part of a title
_LONG_TAIL = 5  # words


class Nouns(NamedTuple):
    """By their places in the name."""

    product: int
    doubtful: list[int]  # any of these may be the product's noun instead


def require_noun(words: list[Word], tails: list[Tail], is_counted: bool, vocabulary: Vocabulary) -> Nouns:
    """Marks the noun as required, with its compound. The product `is_counted` in "a box of 6"."""
    main = outside_tails(words, tails)
    listed = [at for at in main if words[at].sort == Sort.NOUN and not _is_a_modifier(words, at, vocabulary)]
    unlisted = [at for at in main if words[at].may_be_a_noun and not _is_a_modifier(words, at, vocabulary)]
    candidates = _in_first_part(words, listed or unlisted or main or [len(words) - 1])
    noun = candidates[-1]
    _require_compound(words, noun)
    _require_nouns_in_tails(words, tails, bool(listed), vocabulary)
    doubtful = []
    if listed:
        heads = _heads(words, candidates)
        if len(heads) >= _STUFFED_FROM:  # "ski goggles snow glasses winter eyewear": the first is the likeliest
            _require_compound(words, heads[0])
            doubtful.append(heads[1])
        else:
            if is_plural(words[heads[0]].text):  # "baby wipes cucumber and green tea": the last noun is a scent
                _require_compound(words, heads[0])
            doubtful.append(heads[0])
            _require_unlisted_noun(words, noun, unlisted)
    # A spoken title should end in its noun, wherever the input has it.
    if listed and listed[-1] == main[-1] != noun:
        last = listed[-1]
        if (is_counted and is_plural(words[last].text)) or words[noun].text in vocabulary.varieties:
            _require_compound(words, last)
            return Nouns(last, doubtful)
        doubtful.append(last)
    return Nouns(noun, doubtful)


def _is_a_modifier(words: list[Word], at: int, vocabulary: Vocabulary) -> bool:
    """As in "sugar free", "long sleeve" and "3 door"."""
    word = words[at]
    if at + 1 < len(words) and words[at + 1].joined:
        following = words[at + 1]
        if following.text == "not" or (following.text in vocabulary.lists.suffixes and following.sort != Sort.NOUN):
            return True
    if not word.joined:
        return False
    before = words[at - 1]
    is_counted = before.sort == Sort.NUMBER and word.text in vocabulary.lists.counted
    is_a_cut = word.text in ("sleeve", "sleeves") and before.text in ("cap", "full", "half", "long", "short")
    return is_counted or is_a_cut or before.text in ("no", "non", "zero", "added")


def _in_first_part(words: list[Word], places: list[int]) -> list[int]:
    """Later parts of the input are more often a flavor or a use. But a first part may be only the brand."""
    beyond_brand = [at for at in places if not words[at].required] or places
    first_part = min(words[at].part for at in beyond_brand)
    return [at for at in beyond_brand if words[at].part == first_part]


def _heads(words: list[Word], nouns: list[int]) -> list[int]:
    """The last noun of each group. A plural ends a group, as it seldom describes another noun.

    The likeliest head is first: one that is plural or ends a compound, as a noun alone often describes a later one.
    """
    places = set(nouns)
    heads = [at for at in nouns if at + 1 not in places or is_plural(words[at].text)]
    return sorted(heads, key=lambda at: not (at - 1 in places or is_plural(words[at].text)))


def _require_unlisted_noun(words: list[Word], noun: int, unlisted: list[int]) -> None:
    """The word lists lack many nouns, and one of them may follow: "camera rain poncho"."""
    later = [at for at in unlisted if at > noun and words[at].part == words[noun].part]
    if later:
        words[later[-1]].required = True
    if 0 < len(later) <= _LONGEST_ENDING and later[-1] == noun + len(later):
        for at in later:
            words[at].joined = True


def _require_nouns_in_tails(
    words: list[Word], tails: list[Tail], has_listed_noun: bool, vocabulary: Vocabulary
) -> None:
    """The product may be in what looks like a tail: "sweet with heat mustard", "tile on mesh mosaic wall sticker"."""
    lexicon = vocabulary.lexicon
    for tail in tails:
        nouns = [at for at in tail.places if words[at].sort == Sort.NOUN]
        last = words[tail.places[-1]]
        is_packaging = last.text in lexicon.used_up_forms or last.text in lexicon.container_forms  # "in olive oil"
        is_long = tail.link in ("at", "in", "on") and len(tail.places) >= _LONG_TAIL
        ends_in_a_product = is_long and last.sort == Sort.NOUN and not is_packaging
        if ends_in_a_product or (nouns and not has_listed_noun):
            words[nouns[-1]].required = True
            return


def _require_compound(words: list[Word], noun: int) -> None:
    """The word before a noun may change what it is: "phone case", "shower curtain"."""
    word = words[noun]
    word.required = True
    if noun and words[noun - 1].may_be_a_noun and words[noun - 1].part == word.part:
        word.joined = True
        if word.text in ("kit", "set") and words[noun - 1].text not in ("kit", "set"):  # "brake pad set"
            _require_compound(words, noun - 1)
