"""The last resort: a product's own words, in their own order."""

from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS
from shelftalk.text.amounts import Role
from shelftalk.text.clean import WORD, one_line
from shelftalk.text.grammar import plural
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

_NAMING_WORDS = 6  # at the start of a title, which always stay


def own_words(parse: Parse) -> str:
    """With the units spelled out. A long title loses words from its end, but no fact."""
    tokens = parse.tokens
    texts = {token.text for token in tokens if token.kind != Kind.CONTAINER}
    names_container = not texts.isdisjoint((parse.container, plural(parse.container)))
    silent = (Kind.BREAK, Kind.CONTAINER) if names_container else (Kind.BREAK,)
    said = [at for at, token in enumerate(tokens) if token.kind not in silent]
    facts = {at for amount in parse.amounts if amount.role != Role.BARE for at in amount.span}
    facts |= {at for span in parse.mention_spans for at in span}
    facts |= {at for at in said if tokens[at].kind in (Kind.BRAND, Kind.CONTAINER)}
    facts |= parse.options
    spare = [at for at in said[_NAMING_WORDS:] if at not in facts]
    return " ".join(tokens[at].text for at in within_limit(parse, said, spare, MAX_WORDS))


def within_limit(parse: Parse, places: list[int], spare: list[int], max_words: int) -> list[int]:
    """Drops the `spare` tokens from `places`, the last first, until `max_words` words are left or none is spare."""
    too_many = parse.count_words(places) - max_words
    dropped = set()
    for at in reversed(spare):
        if too_many <= 0:
            break
        dropped.add(at)
        too_many -= parse.count_words([at])
    return [at for at in places if at not in dropped]


def as_written(*texts: str) -> str:
    """For another language, whose units and signs we cannot say. A long title loses words, but none of an amount."""
    words = [word.strip(",;:()[]|") for word in one_line(" ".join(texts)).lower().split()]
    words = [word for word in words if WORD.search(word) or word in ("%", "&", "+")]
    numbers = {at for at, word in enumerate(words) if any(map(str.isdigit, word))}
    units = {at + 1 for at in numbers}  # probably
    spare = [at for at in range(_NAMING_WORDS, len(words)) if at not in numbers and at not in units]
    too_many = max(len(words) - MAX_WORDS, 0)
    dropped = set(spare[::-1][:too_many])
    return " ".join(word for at, word in enumerate(words) if at not in dropped)
