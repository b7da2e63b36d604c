"""The words that the pointer chooses from: every reading of every span, with what is known about each."""

from typing import NamedTuple

from shelftalk.text.amounts import Role
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind, Span, Token

# Where each family of features starts among the network's feature ids. Stored models depend on these.
_KIND, _ROLE, _DIETARY, _REPEATED, _READING, _CASE, _BUNDLED, _WORD_LIST = 0, 16, 32, 34, 36, 40, 44, 48
_PRODUCT_FACTS = (Role.SIZE, Role.PACK, Role.COUNT)


class Word(NamedTuple):
    token: Token
    span: Span
    features: tuple[int, ...]
    is_fact: bool  # a long title gives these up last


def likeliest_words(parse: Parse) -> list[Word]:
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
        words.append(Word(token, span, features, at in facts or token.kind in (Kind.BRAND, Kind.CONTAINER)))
        seen.add(token.text)
    return words


def all_words(parse: Parse, *, bundled: bool = False) -> list[Word]:
    """Each span's likeliest reading, and behind it the words that its other readings add."""
    likeliest = iter(likeliest_words(parse))
    words = []
    for span in parse.spans:
        shared = (_CASE + _case(span.written), _BUNDLED + bundled)
        for _ in span.readings[0]:
            word = next(likeliest)
            more = (_READING + (len(span.readings) > 1), _WORD_LIST + _word_list(word.token.text, parse.lexicon))
            words.append(word._replace(features=(*word.features, *shared, *more)))
        for token in _added_by_other_readings(span):
            features = (_KIND + token.kind, _ROLE, _DIETARY, _REPEATED, *shared, _READING + 2, _WORD_LIST)
            words.append(Word(token, span, features, is_fact=False))
    return words


def _added_by_other_readings(span: Span) -> list[Token]:
    others = dict.fromkeys(token for reading in span.readings[1:] for token in reading)
    return [token for token in others if token.kind != Kind.BREAK and token not in span.readings[0]]


def _case(written: str) -> int:
    """The encoder reads lower case, but capitals mark brands and codes."""
    return 0 if written == written.lower() else 1 if written.istitle() else 2 if written.isupper() else 3


def _word_list(text: str, lexicon: Lexicon) -> int:
    """The first list that has it, from 1."""
    lists = (lexicon.pair_forms, lexicon.durable_forms, lexicon.used_up_forms, lexicon.colors)
    return next((number for number, words in enumerate(lists, start=1) if text in words), 0)
