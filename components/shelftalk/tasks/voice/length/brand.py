"""Marks the words that may be the brand, in a title whose row has none."""

from shelftalk.tasks.voice.brands import likely_brand
from shelftalk.tasks.voice.length.name import LINKS, Sort, Word, mark
from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

_BRAND_ENDS_WITHIN = 4  # words


def require_likely_brand(words: list[Word], given: Parse, vocabulary: Vocabulary) -> None:
    """The input's first word, and the next ones unless they are clearly something else."""
    guesses = likely_brand(given)
    opening = next((text for text, kind in given.tokens if kind == Kind.WORD), "")
    wanted = {guess.split()[0] for guess in guesses} or {opening}
    start = next((at for at, word in enumerate(words) if word.text in wanted), None)
    if start is None or words[start].is_a_link:
        return
    first = words[start]
    following = [word for word in words[start + 1 : start + _BRAND_ENDS_WITHIN] if word.part == first.part]
    length = len(guesses[0].split()) if guesses else 1
    if following and _may_be_one_brand(first, following[0], vocabulary):
        length = max(length, 2)
    for position, word in enumerate(following, start=2):
        if word.sort in (Sort.NUMBER, Sort.CODE, Sort.PREPOSITION):
            break
        if word.text in vocabulary.lists.brand_endings:
            length = max(length, position)
    if guesses or length > 1 or first.sort == Sort.NOUN:
        places = range(start, min(start + length, len(words)))
        mark(words, places)
        for at in places:
            words[at].required = True
            if words[at].sort not in (Sort.NOUN, *LINKS):  # some titles open with their noun
                words[at].sort = Sort.BRAND


def _may_be_one_brand(first: Word, second: Word, vocabulary: Vocabulary) -> bool:
    """An everyday word is seldom a brand by itself: "best choice", "dr pepper"."""
    audiences = vocabulary.lists.audiences
    if second.sort in (*LINKS, Sort.NUMBER, Sort.CODE) or first.text in audiences or second.text in audiences:
        return False
    if first.sort == Sort.SALES_TALK and second.sort in (Sort.SALES_TALK, Sort.DESCRIPTION, Sort.VARIETY):
        return False
    return second.sort == Sort.OTHER or vocabulary.is_everyday(first.text) or len(first.text) <= 2
