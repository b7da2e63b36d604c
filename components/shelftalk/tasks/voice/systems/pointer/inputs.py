"""The words that the pointer chooses from: every reading of every span, with what is known about each."""

from enum import IntEnum
from typing import NamedTuple

from shelftalk.text.amounts import Role
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.remembered import remembered
from shelftalk.text.spans import Kind, Span, Token

# Where each family of features starts among the network's feature ids. Stored models depend on these.
_KIND = 0  # plus the token's `Kind`
_ROLE = 16  # plus the `Role` of the amount that it is in
_DIETARY = 32  # plus 1 in a claim such as "gluten free"
_REPEATED = 34  # plus 1 if the title had the word before
_READING = 36  # plus a `_Reading`
_CASE = 40  # plus a `_Case`
_BUNDLED = 44  # plus 1 for a bundled product, beside a shop's own
_WORD_LIST = 48  # plus the number of a word list

_PRODUCT_FACTS = (Role.SIZE, Role.PACK, Role.COUNT)


class _Reading(IntEnum):
    """Which reading of its span a word comes from."""

    ONLY = 0
    LIKELIEST = 1
    OTHER = 2


class _Case(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2
    MIXED = 3


class InputWord(NamedTuple):
    token: Token
    span: Span
    span_number: int  # tells apart two spans that are written alike
    features: tuple[int, ...]
    is_fact: bool  # a long title gives these up last


def likeliest_words(parse: Parse) -> list[InputWord]:
    """One reading of each span, which is all that a pointer without a plan reads."""
    roles = {at: amount.role for amount in parse.amounts for at in amount.span}
    dietary = {at for mention in parse.dietary for at in mention.span}
    facts = dietary | {at for at, role in roles.items() if role in _PRODUCT_FACTS}
    facts |= {at for amount in parse.strengths for at in amount.span}
    seen: set[str] = set()
    words = []
    for at, (token, span) in enumerate(zip(parse.tokens, parse.owners, strict=True)):
        repeated = token.text in seen
        features = (_KIND + token.kind, _ROLE + roles.get(at, 0), _DIETARY + (at in dietary), _REPEATED + repeated)
        is_fact = at in facts or token.kind in (Kind.BRAND, Kind.CONTAINER)
        words.append(InputWord(token, span, parse.span_numbers[at], features, is_fact))
        seen.add(token.text)
    return words


def all_words(parse: Parse, *, bundled: bool = False) -> list[InputWord]:
    """Each span's likeliest reading, and behind it the words that its other readings add."""
    likeliest = iter(likeliest_words(parse))
    words = []
    for number, span in enumerate(parse.spans):
        of_span = (_CASE + _case(span.written), _BUNDLED + bundled)
        reading = _Reading.LIKELIEST if len(span.readings) > 1 else _Reading.ONLY
        for _ in span.readings[0]:
            word = next(likeliest)
            more = (_READING + reading, _WORD_LIST + _word_list(word.token.text, parse.lexicon))
            words.append(InputWord(word.token, span, number, word.features + of_span + more, word.is_fact))
        for token in _added_by_other_readings(span):
            features = (_KIND + token.kind, _ROLE, _DIETARY, _REPEATED, *of_span, _READING + _Reading.OTHER, _WORD_LIST)
            words.append(InputWord(token, span, number, features, is_fact=False))
    return words


def _added_by_other_readings(span: Span) -> list[Token]:
    if len(span.readings) == 1:
        return []
    others = dict.fromkeys(token for reading in span.readings[1:] for token in reading)
    return [token for token in others if token.kind != Kind.BREAK and token not in span.readings[0]]


@remembered
def _case(written: str) -> _Case:
    """The encoder reads lower case, but capitals mark brands and codes."""
    if written == written.lower():
        return _Case.LOWER
    if written.istitle():
        return _Case.TITLE
    return _Case.UPPER if written.isupper() else _Case.MIXED


def _word_list(text: str, lexicon: Lexicon) -> int:
    """The number of the first list that has it, counted from 1. It is 0 for a word in none."""
    lists = (lexicon.pair_forms, lexicon.durable_forms, lexicon.used_up_forms, lexicon.color_set)
    for number, words in enumerate(lists, start=1):
        if text in words:
            return number
    return 0
