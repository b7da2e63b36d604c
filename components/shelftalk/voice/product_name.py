"""The part of a rule-made title that names the product: brand first, flavor before the noun, no sales talk."""

import re
from collections.abc import Collection

from shelftalk.text.amounts import Role
from shelftalk.text.clean import TRADEMARK, squash
from shelftalk.text.grammar import is_plural, plural
from shelftalk.text.normalize import Kind
from shelftalk.text.reading import Reading
from shelftalk.text.rewrites import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.voice.brands import trademarked

Part = list[int]  # tokens between two marks of punctuation

_USUAL_WORDS = 11  # later parts join only while the name is shorter than this
_LONGEST_EXTRA = 4
_STOCK_NUMBER = re.compile(r"(?=(?:.*\d){4})(?=.*[a-z])\S{6,}|\d{6,}|0\d+")
_LINKS = ("and", "by", "for", "from", "in", "of", "plus", "to", "with")


def product_name(reading: Reading, said_elsewhere: Collection[int], max_words: int) -> list[str]:
    """`said_elsewhere` are the tokens of amounts and containers."""
    tokens = reading.tokens
    brand = [at for at, token in enumerate(tokens) if token.kind == Kind.BRAND] or list(trademarked(reading))
    parts = _parts(reading, {*said_elsewhere, *brand})
    name = parts.pop(0) if parts else []
    if brand:
        # "Birchall Great Rift" of the brand "Birchall Tea".
        while len(name) > 1 and tokens[name[0]].text in {tokens[at].text for at in brand} and brand[-1] + 1 != name[0]:
            name = name[1:]
    elif len(name) <= 2 and parts and len(parts[0]) > 1:
        brand, name = name, parts.pop(0)  # "Quaker, Instant Oatmeal"
    if parts and _stops_short(reading, name, parts[0]):
        name += parts.pop(0)
    name = _trim(reading, _shorten(reading, name, max_words - _length(reading, brand)))
    before: Part = []
    after: Part = []
    for part in parts:
        chosen = brand + before + name + after
        # The first later part is usually the flavor, and one with a number a strength: both are worth more words.
        matters = part is parts[0] or any(tokens[at].kind == Kind.NUMBER for at in part)
        extra = _extra(reading, part, chosen, max_words if matters else min(_USUAL_WORDS, max_words))
        (after if tokens[part[0]].text == "with" else before).extend(extra)
    before = _missing_facts(reading, brand + before + name + after) + before
    while _length(reading, brand + before + name + after) > max_words and len(name) > 1:
        name = _trim(reading, name[:-1])
        before = _missing_facts(reading, brand + before + name + after) + before
    # With no brand known, a name's first two words are the likeliest brand and its last two the noun.
    cut = 0 if brand else _noun_start(reading, name)
    return [_text(reading, at) for at in brand + name[:cut] + before + name[cut:] + after]


def _parts(reading: Reading, left_out: set[int]) -> list[Part]:
    tokens = reading.tokens
    parts: list[Part] = [[]]
    for at, (text, kind) in enumerate(tokens):
        beside = {at - 1, at + 1} - left_out
        joins_words = text == "/" and sum(0 <= n < len(tokens) and tokens[n].kind == Kind.WORD for n in beside) == 2
        if joins_words or (kind != Kind.BREAK and at not in left_out):
            if text not in (SOLD_INDIVIDUALLY, SOLD_BY_THE_POUND) and not (at and _STOCK_NUMBER.fullmatch(text)):
                parts[-1].append(at)
        elif kind == Kind.BREAK and text != TRADEMARK:
            parts.append([])
    return [trimmed for part in parts if (trimmed := _trim(reading, part))]


def _stops_short(reading: Reading, name: Part, following: Part) -> bool:
    """Does the noun only come after the comma, as in "Classic Non-GMO, Kosher Penne Pasta"?"""

    def ends_in_noun(part: Part) -> bool:
        last = reading.tokens[part[-1]].text
        return is_plural(last) or last in reading.lexicon.mass_nouns

    return 0 < len(name) <= 2 and 2 <= len(following) <= 5 and ends_in_noun(following) and not ends_in_noun(name)


def _extra(reading: Reading, part: Part, chosen: Part, max_words: int) -> Part:
    """What a later part adds: a flavor, a color or a strength, but no list of uses and no repeat."""
    texts = [reading.tokens[at].text for at in part]
    claims = {at for amount in reading.amounts if amount.role == Role.CLAIM for at in amount.span}
    if len(part) > _LONGEST_EXTRA or texts[0] in ("for", "from") or claims.intersection(part):
        return []
    if any(word in reading.lexicon.marketing for text in texts for word in (text, *text.split("-"))):
        return []
    known = {plural(squash(reading.tokens[at].text)) for at in chosen}
    negated = {at for mention in reading.negations for at in mention.span}
    if plural(squash(texts[-1])) in known and reading.tokens[part[-1]].kind == Kind.WORD:
        return []  # it names the product again: "Green Beans, Canned Beans"
    kept = negated | {at for at in part if reading.tokens[at].kind != Kind.WORD or reading.tokens[at].text in _LINKS}
    new = _trim(reading, [at for at in part if at in kept or plural(squash(reading.tokens[at].text)) not in known])
    return new if _length(reading, chosen + new) <= max_words else []


def _missing_facts(reading: Reading, chosen: Part) -> Part:
    """The diet words and the strength, where the parts that held them were dropped."""
    said = {mention.fact for mention in reading.dietary if set(mention.span) <= set(chosen)}
    missing: Part = []
    for mention in reading.dietary:
        if mention.fact not in said:
            said.add(mention.fact)
            missing += mention.span
    if reading.strengths and not any(set(strength.span) <= set(chosen) for strength in reading.strengths):
        missing += reading.strengths[0].span
    return missing


def _shorten(reading: Reading, name: Part, max_words: int) -> Part:
    """A long name ends before its "for" or "with"."""
    if _length(reading, name) > min(_USUAL_WORDS, max_words):
        links = [place for place, at in enumerate(name) if place > 3 and reading.tokens[at].text in ("for", "with")]
        return name[: links[0]] if links else name
    return name


def _noun_start(reading: Reading, name: Part) -> int:
    texts = [reading.tokens[at].text for at in name]
    end = next((place for place, text in enumerate(texts) if place > 2 and text in ("for", "with")), len(name))
    start = end - 2 if end > 3 else end
    # Never inside "mac and cheese", "gluten free" or "500 milligram".
    spans = [mention.span for mention in reading.dietary + reading.negations] + [a.span for a in reading.amounts]
    while start < len(name) and (
        {texts[start - 1], texts[start]} & {*_LINKS, "the", "/"} or any(name[start] in span[1:] for span in spans)
    ):
        start += 1
    return start


def _trim(reading: Reading, part: Part) -> Part:
    """Without a linking word left dangling at either end."""
    texts = [reading.tokens[at].text for at in part]
    start, end = 0, len(part)
    while end and texts[end - 1] in (*_LINKS, "/", "per"):
        end -= 1
    while start < end and texts[start] in ("and", "of", "/"):
        start += 1
    return part[start:end]


def _text(reading: Reading, at: int) -> str:
    return "and" if reading.tokens[at].text == "/" else reading.tokens[at].text


def _length(reading: Reading, part: Part) -> int:
    return sum(len(reading.tokens[at].text.split()) for at in part)
