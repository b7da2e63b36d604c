"""A name with all its facts, within a number of words."""

from shelftalk.tasks.voice.own_words import within_limit
from shelftalk.tasks.voice.systems.rules.later_parts import LONGEST_VARIETY, USUAL_WORDS, tells_variants_apart
from shelftalk.tasks.voice.systems.rules.parts import Part, texts, trim
from shelftalk.tasks.voice.systems.rules.placing import noun_start
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

_LONG_NAME = 16  # words, from which it loses its list of uses


def fit_name(parse: Parse, chosen: Part, kept: set[int], max_words: int) -> Part:
    """Adds the facts that `chosen` lacks, and drops its last words until it fits. The places `kept` always stay."""
    chosen = _with_missing_facts(parse, chosen)
    if parse.count_words(chosen) <= min(max_words, _LONG_NAME):
        return chosen
    kept = kept | _facts(parse)
    variants = {at for at in chosen if tells_variants_apart(parse, [at])}
    chosen = _without_uses(parse, chosen, kept | variants)
    kept |= set(chosen[:1])
    spare = [at for at in chosen if at not in kept]
    spare.sort(key=lambda at: at not in variants)  # so that sizes and colors go last
    return trim(parse, within_limit(parse, chosen, spare, max_words))


def _with_missing_facts(parse: Parse, chosen: Part) -> Part:
    """They go after the brand, or else before the noun."""
    missing = _missing_facts(parse, chosen)
    if not missing:
        return chosen
    brand = [position for position, at in enumerate(chosen) if parse.tokens[at].kind == Kind.BRAND]
    cut = brand[-1] + 1 if brand else noun_start(parse, chosen)
    return chosen[:cut] + missing + chosen[cut:]


def _facts(parse: Parse) -> set[int]:
    measures = [amount.span for amount in parse.amounts if amount.unit]
    return {at for span in parse.mention_spans + measures for at in span}


def _without_uses(parse: Parse, name: Part, kept: set[int]) -> Part:
    """A late "for" opens a list of uses. Its first words stay, as they may say what the product fits."""
    said = texts(parse, name)
    start = said.index("for", USUAL_WORDS) if "for" in said[USUAL_WORDS:] else len(name)
    return [at for position, at in enumerate(name) if position <= start + LONGEST_VARIETY or at in kept]


def _missing_facts(parse: Parse, chosen: Part) -> Part:
    """The diet words and the strength, where the parts that held them were dropped."""
    if not parse.dietary and not parse.strengths:
        return []
    places = set(chosen)
    said = {mention.fact for mention in parse.dietary if places.issuperset(mention.span)}
    missing: Part = []
    for mention in parse.dietary:
        if mention.fact not in said:
            said.add(mention.fact)
            missing += mention.span
    if parse.strengths and not any(places.issuperset(strength.span) for strength in parse.strengths):
        missing += parse.strengths[0].span
    return missing
