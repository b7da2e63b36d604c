"""A title's parts: its tokens between two marks of punctuation, less stock numbers and filler."""

import re
from collections.abc import Collection

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.reader import Parse
from shelftalk.text.readings.words import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.text.spans import DASH, Kind

Part = list[int]  # places among a parse's tokens

LINKS = ("and", "by", "for", "from", "in", "of", "plus", "to", "with")
# A shorter code is as often the name that shoppers know a thing by: "e5-2620".
_STOCK_NUMBER = re.compile(r"(?=(?:.*\d){4})\S{9,}|\d{6,}|0\d{3,}")
_LABELS = ("color", "colour", "model", "size", "type")
_LONGEST_FILLER = 3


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
    return [trimmed for part in parts if (trimmed := trim(parse, part))]


def _joins(parse: Parse, at: int, skipped: Collection[int]) -> bool:
    """Is the mark `at` inside a phrase, as in "Size: L" and "150 - 175 mm"?"""
    around = [parse.tokens[place] for place in (at - 1, at + 1) if place < len(parse.tokens) and place not in skipped]
    if len(around) < 2:
        return False
    if parse.tokens[at] == DASH:
        return around[0].kind == around[1].kind == Kind.NUMBER
    return parse.owners[at].written == ":" and around[0].text in _LABELS


def _noise(parse: Parse) -> set[int]:
    said = [token.text for token in parse.tokens]
    found = {at for at, text in enumerate(said) if text in (SOLD_INDIVIDUALLY, SOLD_BY_THE_POUND)}
    found |= {at for at, text in enumerate(said) if at and _STOCK_NUMBER.fullmatch(text)}
    filler = set(parse.lexicon.filler)
    for start in range(len(said)):
        for end in range(start + 1, start + _LONGEST_FILLER + 1):
            if " ".join(said[start:end]) in filler:
                found.update(range(start, end))
    return found


def trim(parse: Parse, part: Part) -> Part:
    """Without a linking word left dangling at its ends, or before another."""
    said = texts(parse, part)
    start, end = 0, len(part)
    while end and said[end - 1] in (*LINKS, "/", "per") and (said[end - 1] != "plus" or end == 1):
        end -= 1
    while start < end and said[start] in ("and", "of", "/"):
        start += 1
    joins = ("and", "by", "for", "from", "of", "to", "with", "/")
    dangling = {at for at in range(start, end - 1) if said[at] in joins and said[at + 1] in joins}
    return [part[at] for at in range(start, end) if at not in dangling]


def texts(parse: Parse, part: Part) -> list[str]:
    return [parse.tokens[at].text for at in part]


def spoken_words(parse: Parse, part: Part) -> list[str]:
    """A slash between two words is "and", unless it is one of several. Between numbers it is silent."""
    said = texts(parse, part)
    last_slash = max((place for place, text in enumerate(said) if text == "/"), default=-1)
    words = []
    for place, at in enumerate(part):
        if said[place] != "/":
            words.append(said[place])
        elif place == last_slash and all(
            parse.tokens[n].kind == Kind.WORD and parse.tokens[n].text[0].isalpha() for n in (at - 1, at + 1)
        ):
            words.append("and")
    return words


def length(parse: Parse, part: Part) -> int:
    return sum(len(text.split()) for text in texts(parse, part))
