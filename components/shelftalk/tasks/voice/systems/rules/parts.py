"""A title's parts: its tokens between two marks of punctuation, less stock numbers and filler."""

import re
from collections.abc import Collection

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.parse import Parse
from shelftalk.text.readings.words import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.text.spans import DASH, Kind, Token

Part = list[int]  # places among a parse's tokens

# The words that join two phrases.
LINKS = ("and", "by", "for", "from", "in", "of", "plus", "to", "with")
_MAY_DANGLE = frozenset((*LINKS, "/", "per"))
_NEVER_TWO_IN_A_ROW = ("and", "by", "for", "from", "of", "to", "with", "/")
# Nine characters with four digits, or six digits, or four that start with 0.
# A shorter code is as often the name that shoppers know a thing by: "e5-2620".
_STOCK_NUMBER = re.compile(r"(?=(?:.*\d){4})\S{9,}|\d{6,}|0\d{3,}")
_LABELS = ("color", "colour", "model", "size", "type")
_LONGEST_FILLER = 3  # tokens


def split_parts(parse: Parse, left_out: Collection[int]) -> list[Part]:
    tokens = parse.tokens
    skipped = {*left_out, *_noise(parse)}
    parts: list[Part] = [[]]
    for at, (text, kind) in enumerate(tokens):
        if kind != Kind.BREAK:
            if at not in skipped:
                parts[-1].append(at)
        elif text == "/" and skipped.isdisjoint((at - 1, at + 1)) and at + 1 < len(tokens):
            parts[-1].append(at)  # "Black/White", "80/20"
        elif text != TRADEMARK and not _joins(parse, at, skipped):
            parts.append([])
    trimmed = [trim(parse, part) for part in parts if part]
    return [part for part in trimmed if part]


def _joins(parse: Parse, at: int, skipped: Collection[int]) -> bool:
    """Is the mark `at` inside a phrase, as in "Size: L" and "150 - 175 mm"?"""
    if parse.tokens[at] != DASH and parse.owners[at].written != ":":
        return False
    around = [parse.tokens[place] for place in (at - 1, at + 1) if place < len(parse.tokens) and place not in skipped]
    if len(around) < 2:
        return False
    before, after = around
    if parse.tokens[at] == DASH:
        return before.kind == after.kind == Kind.NUMBER
    return before.text in _LABELS


def _noise(parse: Parse) -> set[int]:
    """The places of stock numbers, of filler, and of the phrases that the title's shape says by itself."""
    said = parse.token_texts
    found = {at for at, text in enumerate(said) if text in (SOLD_INDIVIDUALLY, SOLD_BY_THE_POUND)}
    found |= {at for at, text in enumerate(said) if at and not text.isalpha() and _STOCK_NUMBER.fullmatch(text)}
    openings = parse.lexicon.filler_openings
    for start in [at for at, text in enumerate(said) if text in openings]:
        for end in range(start + 1, start + _LONGEST_FILLER + 1):
            if " ".join(said[start:end]) in parse.lexicon.filler:
                found.update(range(start, end))
    return found


def trim(parse: Parse, part: Part) -> Part:
    """Without a linking word left dangling at its ends, or before another."""
    said = texts(parse, part)
    if _MAY_DANGLE.isdisjoint(said):
        return part
    end = len(part)
    while end and said[end - 1] in _MAY_DANGLE:
        if said[end - 1] == "plus" and end > 1:  # it may end a name: "iPhone 8 Plus"
            break
        end -= 1
    start = 0
    while start < end and said[start] in ("and", "of", "/"):
        start += 1
    links = {at for at in range(start, end) if said[at] in _NEVER_TWO_IN_A_ROW}
    return [part[at] for at in range(start, end) if not (at in links and at + 1 in links)]


def texts(parse: Parse, part: Part) -> list[str]:
    return [parse.token_texts[at] for at in part]


def spoken_words(parse: Parse, part: Part) -> list[str]:
    """A slash between two words is "and", unless it is one of several. Between numbers it is silent."""
    said = texts(parse, part)
    if "/" not in said:
        return said
    last_slash = max(place for place, text in enumerate(said) if text == "/")
    words = []
    for place, at in enumerate(part):
        if said[place] != "/":
            words.append(said[place])
        elif place == last_slash and _is_plain_word(parse.tokens[at - 1]) and _is_plain_word(parse.tokens[at + 1]):
            words.append("and")
    return words


def _is_plain_word(token: Token) -> bool:
    return token.kind == Kind.WORD and token.text[0].isalpha()
