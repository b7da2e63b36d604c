"""The last resort: a product's own words, in their own order."""

from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS
from shelftalk.text.amounts import Role
from shelftalk.text.clean import WORD, one_line
from shelftalk.text.grammar import plural
from shelftalk.text.reader import Parse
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
    facts |= {at for mention in parse.dietary + parse.negations for at in mention.span}
    facts |= {at for at in said if tokens[at].kind in (Kind.BRAND, Kind.CONTAINER)}
    facts |= parse.options
    spare = [at for at in said[_NAMING_WORDS:] if at not in facts]
    too_many = sum(len(tokens[at].text.split()) for at in said) - MAX_WORDS
    dropped = set()
    while spare and too_many > 0:
        dropped.add(at := spare.pop())
        too_many -= len(tokens[at].text.split())
    return " ".join(tokens[at].text for at in said if at not in dropped)


def as_written(*texts: str) -> str:
    """For another language, whose units and signs we cannot say. Only words that hold no number give way."""
    words = [word.strip(",;:()[]|") for word in one_line(" ".join(texts)).lower().split()]
    words = [word for word in words if WORD.search(word) or word in ("%", "&", "+")]
    numbered = {at + step for at, word in enumerate(words) if any(map(str.isdigit, word)) for step in (0, 1)}
    spare = [at for at in range(_NAMING_WORDS, len(words)) if at not in numbered]
    dropped = set(spare[::-1][: max(len(words) - MAX_WORDS, 0)])
    return " ".join(word for at, word in enumerate(words) if at not in dropped)
