"""A name with all its facts, within a number of words."""

from shelftalk.tasks.voice.systems.rules.later_parts import LONGEST_VARIETY, USUAL_WORDS, tells_variants_apart
from shelftalk.tasks.voice.systems.rules.parts import Part, length, texts, trim
from shelftalk.tasks.voice.systems.rules.placing import noun_start
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind

_LONG_NAME = 16  # words, from which it loses its list of uses


def fit_name(parse: Parse, chosen: Part, kept: set[int], max_words: int) -> Part:
    """With the diet words and the strength, and then without as many of its last other words as `max_words` needs."""
    missing = _missing_facts(parse, chosen)
    place = max((place + 1 for place, at in enumerate(chosen) if parse.tokens[at].kind == Kind.BRAND), default=0)
    place = place or noun_start(parse, chosen)
    chosen = chosen[:place] + missing + chosen[place:]
    if length(parse, chosen) <= min(max_words, _LONG_NAME):
        return chosen
    variants = {at for at in chosen if tells_variants_apart(parse, [at])}
    chosen = _without_uses(parse, chosen, kept | variants | _facts(parse))
    kept = kept | set(chosen[:1]) | _facts(parse)
    spare = sorted((at for at in chosen if at not in kept), key=lambda at: at not in variants)
    too_many = length(parse, chosen) - max_words
    dropped = set()
    while spare and too_many > 0:
        at = spare.pop()
        dropped.add(at)
        too_many -= length(parse, [at])
    return trim(parse, [at for at in chosen if at not in dropped])


def _facts(parse: Parse) -> set[int]:
    mentions = [mention.span for mention in parse.dietary + parse.negations]
    return {at for span in mentions + [amount.span for amount in parse.amounts if amount.unit] for at in span}


def _without_uses(parse: Parse, name: Part, kept: set[int]) -> Part:
    """A late "for" opens a list of uses. Its first words stay, as they may say what the product fits."""
    said = texts(parse, name)
    start = next((place for place, text in enumerate(said) if place >= USUAL_WORDS and text == "for"), len(name))
    return [at for place, at in enumerate(name) if place <= start + LONGEST_VARIETY or at in kept]


def _missing_facts(parse: Parse, chosen: Part) -> Part:
    """The diet words and the strength, where the parts that held them were dropped."""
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
