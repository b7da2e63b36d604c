"""Shortens a written title by dropping what states no fact. What stays is written exactly as it was."""

import re
from collections.abc import Sequence

from shelftalk.data.listings.tokens import has_digit
from shelftalk.text.clean import loose_words
from shelftalk.text.lexicon import Lexicon

_NAME_WORDS = 8  # a title opens with its brand and the product's name
_AFTER_A_NUMBER = 2  # words, which may be its unit or a part of a model's name: "Galaxy S21 Ultra"
_ENDS_A_PART = re.compile(r"[,;|]$|^[-–—/]+$")
_SIGNS_AT_THE_END = re.compile(r"(?:[,;|]| [-–—/&+|]+)+$")  # but not the sign of "Galaxy S9+"
# The words after these belong to them: "not for children".
_NEGATIONS = frozenset(("free", "no", "non", "not", "without"))
_BEFORE_WHAT_IT_FITS = frozenset(("compatible", "fit", "fits", "for"))


def shortened_to(most_characters: int, title: str, keep: Sequence[str], lexicon: Lexicon) -> str:
    """Whole parts go first, from the end, and then the plain words that end a part. Empty if that is not enough.

    `keep` has phrases that must stay.
    """
    if len(title) <= most_characters:
        return title
    words = title.split()
    is_needed = _needed(words, keep, lexicon)
    parts = _parts(words)
    plain_parts = [part for part in parts if not any(is_needed[at] for at in part)]
    plain_endings = [_plain_ending(part, is_needed) for part in parts]

    dropped: set[int] = set()
    for places in (*reversed(plain_parts), *reversed(plain_endings)):
        dropped.update(places)
        shorter = _without(dropped, words, parts, lexicon)
        if len(shorter) <= most_characters:
            return shorter
    return ""


def _parts(words: Sequence[str]) -> list[list[int]]:
    """The places of the words of each part, such as one between two commas. A comma in brackets ends no part."""
    parts: list[list[int]] = [[]]
    open_brackets = 0
    for at, word in enumerate(words):
        parts[-1].append(at)
        open_brackets += word.count("(") - word.count(")")
        if open_brackets <= 0 and _ENDS_A_PART.search(word):
            parts.append([])
    return [part for part in parts if part]


def _plain_ending(part: Sequence[int], is_needed: Sequence[bool]) -> list[int]:
    last_needed = max((at for at in part if is_needed[at]), default=-1)
    return [at for at in part if at > last_needed]


def _needed(words: Sequence[str], keep: Sequence[str], lexicon: Lexicon) -> list[bool]:
    facts = {word for phrase in (*keep, *lexicon.diet_forms) for word in loose_words(phrase)}
    facts |= {*lexicon.colors, *lexicon.terms.finishes, *lexicon.terms.attributes}
    is_needed = [False] * len(words)
    for part in _parts(words):
        names_what_it_fits = False
        for index, at in enumerate(part):
            forms = set(loose_words(words[at]))
            names_what_it_fits = names_what_it_fits or not forms.isdisjoint(_BEFORE_WHAT_IT_FITS)
            if has_digit(words[at]) or not forms.isdisjoint(_NEGATIONS):
                for near in part[index : index + _AFTER_A_NUMBER + 1]:
                    is_needed[near] = True
            is_the_kind = part[0] == 0 and not forms.isdisjoint(lexicon.kind_forms)
            if at < _NAME_WORDS or is_the_kind or names_what_it_fits or not forms.isdisjoint(facts):
                is_needed[at] = True
    return is_needed


def _without(dropped: set[int], words: Sequence[str], parts: Sequence[Sequence[int]], lexicon: Lexicon) -> str:
    texts = []
    for part in parts:
        kept = [words[at] for at in part if at not in dropped]
        if kept and len(kept) < len(part):
            texts.append(_closed(kept, lexicon) + ",")
        elif kept:
            texts.append(" ".join(kept))
    return _SIGNS_AT_THE_END.sub("", " ".join(texts))


def _closed(words: list[str], lexicon: Lexicon) -> str:
    """The start of a part, without a word such as "with" that now leads nowhere, and with its bracket closed."""
    while len(words) > 1 and words[-1].lower() in lexicon.linking_words and not has_digit(words[-2]):
        words = words[:-1]
    text = _SIGNS_AT_THE_END.sub("", " ".join(words))
    return text + ")" * (text.count("(") - text.count(")"))
