"""Marks the product's own model, and the one that it is made to fit. Without either, it may be the wrong product."""

from itertools import pairwise

from shelftalk.tasks.voice.length.joining import is_a_year
from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.required import require_first
from shelftalk.tasks.voice.length.tails import Tail, outside_tails
from shelftalk.tasks.voice.length.vocabulary import Vocabulary


def require_models(words: list[Word], tails: list[Tail], noun: int, has_brand: bool, vocabulary: Vocabulary) -> None:
    _require_first_code(words, tails, vocabulary)
    for word, following in pairwise(words):
        following.required |= word.text == "model" and following.joined
    if has_brand and words[noun].text not in vocabulary.lexicon.used_up_forms:
        after_brand = (word for before, word in pairwise(words) if before.sort == Sort.BRAND)
        require_first(word for word in after_brand if word.sort == Sort.OTHER and vocabulary.is_rare(word.text))
    compound = words[max(noun - 1, 0) : noun + 1]
    is_accessory = any(word.text in vocabulary.accessories for word in compound)
    require_first(words[tail.places.start] for tail in tails if _says_what_it_fits(words, tail, is_accessory))


def _require_first_code(words: list[Word], tails: list[Tail], vocabulary: Vocabulary) -> None:
    """With the name before it: "eos 70d"."""
    at = next((at for at in outside_tails(words, tails) if words[at].sort == Sort.CODE), None)
    if at is None:
        return
    code = words[at]
    code.required = True
    if at:
        before = words[at - 1]
        is_a_name = before.sort == Sort.OTHER and before.may_be_a_noun and not vocabulary.is_everyday(before.text)
        code.joined |= is_a_name and before.part == code.part


def _says_what_it_fits(words: list[Word], tail: Tail, is_accessory: bool) -> bool:
    inside = words[tail.places.start : tail.places.stop]
    if inside[0].text == "compatible":
        return True
    if tail.link not in ("for", "fits"):
        return False
    if any(word.sort == Sort.CODE or is_a_year(word.text) for word in inside):
        return True
    return is_accessory and any(word.may_be_a_noun and not word.text.endswith("ing") for word in inside)
