"""The part of a rule-made title that names the product: brand first, flavor before the noun, no sales talk."""

from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from shelftalk.text.amounts import Role
from shelftalk.text.clean import squash
from shelftalk.text.grammar import is_plural, plural
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind
from shelftalk.voice.brands import trademarked
from shelftalk.voice.rules.head_noun import ENDS_THE_NAME, Goods, HeadNoun
from shelftalk.voice.rules.parts import LINKS, Part, length, split_parts, texts, trim

# Once a name has its noun and this many words, only short parts that tell variants apart join it.
_USUAL_WORDS = 11
_LONGEST_VARIETY = 4
_LONG_NAME = 16
_MARKS_OF_A_VARIANT = ("size", "small", "medium", "large", "extra large", "used", "renewed")


class Name(NamedTuple):
    tokens: Part
    noun: int  # among the parse's tokens; -1 if the name is empty


def product_name(parse: Parse, head: HeadNoun, said_elsewhere: Collection[int], max_words: int, packaged: bool) -> Name:
    """`said_elsewhere` are the tokens of amounts and containers. A `packaged` product has a size or a container."""
    brand = [at for at, token in enumerate(parse.tokens) if token.kind == Kind.BRAND] or list(trademarked(parse))
    parts = split_parts(parse, {*said_elsewhere, *brand})
    name = _without_brand_words(parse, parts.pop(0), brand) if parts else []
    # The titles of packaged goods have a fixed form: the name, its variety, and then sales talk.
    regular = packaged and head.goods != Goods.DURABLE
    if regular and not brand and len(name) <= 2 and parts and len(parts[0]) > 1:
        brand, name = name, parts.pop(0)  # "Quaker, Instant Oatmeal"
    while parts and _noun_is_later(parse, name, parts, head, regular):
        name += parts.pop(0)
    noun = _noun(parse, name or brand, head)
    before, after = _later_parts(parse, brand + name, parts, max_words, regular)
    measure = [] if regular else _closing_measure(parse, name)
    name, before = name[: len(name) - len(measure)], measure + before
    cut = 0 if brand else _noun_start(parse, name) if regular else _safe_place(parse, name, head)
    if cut is None:
        cut, before, after = 0, [], sorted(before + after)
    chosen = brand + name[:cut] + before + name[cut:] + after
    kept = {*brand, noun, *(() if head.at is None else (head.at - 1, head.at))}
    return Name(_fit(parse, chosen, kept, max_words), noun)


def _closing_measure(parse: Parse, name: Part) -> Part:
    """As in "Acrylic Sheet 4ft x 6ft". After "for" or "with" it is another thing's."""
    if not name or parse.tokens[name[-1]].kind != Kind.UNIT or set(texts(parse, name)) & {*LINKS, "size"} - {"by"}:
        return []
    measure = [at for at in name if parse.owners[at] is parse.owners[name[-1]]]
    rest = name[: -len(measure)]
    stands_apart = rest and parse.tokens[rest[-1]].kind == Kind.WORD and parse.tokens[rest[-1]].text not in ("by", "x")
    return measure if stands_apart else []


def _safe_place(parse: Parse, name: Part, head: HeadNoun) -> int | None:
    """Where features can go without cutting a brand or a model's name in two, if there is such a place."""
    written = [parse.owners[at].written for at in name]
    capitals = len(list(takewhile(lambda word: word.isalpha() and word.isupper(), written)))
    if 0 < capitals < len(name) and written[capitals].istitle():
        return capitals  # "HELMVIK Corner desk"
    if (name and name[0] == head.at) or " ".join(written).isupper():
        return 0
    if head.at not in name:
        return None
    place = name.index(head.at)
    has_modifier = place > 2 and written[place - 1].isalpha() and written[place - 2].lower() not in LINKS
    return place - has_modifier


def _without_brand_words(parse: Parse, name: Part, brand: Part) -> Part:
    """As in "Birchall Great Rift" of the brand "Birchall Tea"."""
    while len(name) > 1 and parse.tokens[name[0]].text in texts(parse, brand) and brand[-1] + 1 != name[0]:
        name = name[1:]
    return name


def _noun_is_later(parse: Parse, name: Part, parts: list[Part], head: HeadNoun, regular: bool) -> bool:
    """Does the noun only come after a comma, as in "Classic Non-GMO, Kosher Penne Pasta"?"""
    if head.at is None:  # a few words alone are as often the brand, or a slogan
        return not regular and len(name) <= _LONGEST_VARIETY < len(parts[0])
    if not any(head.at in part for part in parts):
        return False
    if not regular:
        return True
    stops_short = len(name) <= 2 and not is_plural(parse.tokens[name[-1]].text)
    return stops_short and head.at == parts[0][-1] and 2 <= len(parts[0]) <= 5


def _noun(parse: Parse, name: Part, head: HeadNoun) -> int:
    """The last word before any "for" or "with", measures aside: "diapers" in "diapers size 4"."""
    said = texts(parse, name)
    end = next((place for place, text in enumerate(said) if place and text in ENDS_THE_NAME), len(said))
    skipped = (*parse.lexicon.colors, *LINKS, "size")
    plain = [at for at in name[:end] if parse.tokens[at].kind == Kind.WORD and parse.tokens[at].text not in skipped]
    last = (plain or name or [-1])[-1]
    if head.goods == Goods.DURABLE and head.at in name and is_plural(parse.tokens[head.at].text):
        return head.at  # "shoes su16"
    return last


def _later_parts(parse: Parse, name: Part, parts: list[Part], max_words: int, regular: bool) -> tuple[Part, Part]:
    """What they add to the name: that which goes before the noun, and that which follows it."""
    before: Part = []
    after: Part = []
    for part in parts:
        chosen = name + before + after
        extra = _new_words(parse, part, chosen)
        # The first later part is usually the flavor, and one with a number a strength: both are worth more words.
        matters = part is parts[0] or _tells_variants_apart(parse, part)
        spoken = [at for at in extra if parse.tokens[at].kind != Kind.BREAK]
        room = max_words if matters and length(parse, spoken) <= 2 * _LONGEST_VARIETY else min(_USUAL_WORDS, max_words)
        if not extra or _is_sales_talk(parse, part, regular) or length(parse, chosen + extra) > room:
            continue
        follows = parse.tokens[part[0]].text in ENDS_THE_NAME or len(extra) > _LONGEST_VARIETY + 2 * (not regular)
        (after if follows else before).extend(extra)
    return before, after


def _tells_variants_apart(parse: Parse, part: Part) -> bool:
    tokens = (parse.tokens[at] for at in part)
    return any(
        kind == Kind.NUMBER or text in _MARKS_OF_A_VARIANT or text in parse.lexicon.colors for text, kind in tokens
    )


def _is_sales_talk(parse: Parse, part: Part, regular: bool) -> bool:
    said = texts(parse, part)
    claims = {at for amount in parse.amounts if amount.role == Role.CLAIM for at in amount.span}
    if regular and (
        len([text for text in said if text not in LINKS]) > _LONGEST_VARIETY
        or said[0] in ("for", "from")
        or claims.intersection(part)
    ):
        return True
    return any(word in parse.lexicon.marketing for text in said for word in (text, *text.split("-")))


def _new_words(parse: Parse, part: Part, chosen: Part) -> Part:
    known = {plural(squash(text)) for text in texts(parse, chosen)}

    def is_repeat(at: int) -> bool:
        text, kind = parse.tokens[at]
        return kind == Kind.WORD and text not in LINKS and plural(squash(text)) in known

    if is_repeat(part[-1]) and len(part) <= _LONGEST_VARIETY and not _tells_variants_apart(parse, part):
        return []  # it names the product again: "Green Beans, Canned Beans"
    negated = {at for mention in parse.negations for at in mention.span}
    return trim(parse, [at for at in part if at in negated or not is_repeat(at)])


def _fit(parse: Parse, chosen: Part, kept: set[int], max_words: int) -> Part:
    """With the diet words and the strength, and then without as many of its last other words as `max_words` needs."""
    missing = _missing_facts(parse, chosen)
    place = max((place + 1 for place, at in enumerate(chosen) if parse.tokens[at].kind == Kind.BRAND), default=0)
    place = place or _noun_start(parse, chosen)
    chosen = chosen[:place] + missing + chosen[place:]
    if length(parse, chosen) <= min(max_words, _LONG_NAME):
        return chosen
    variants = [at for at in chosen if _tells_variants_apart(parse, [at])]
    chosen = _without_uses(parse, chosen, kept | set(variants) | _facts(parse))
    kept = kept | set(chosen[:1]) | _facts(parse)
    spare = sorted((at for at in chosen if at not in kept), key=lambda at: at not in variants)
    while spare and length(parse, chosen) > max_words:
        chosen.remove(spare.pop())
    return trim(parse, chosen)


def _facts(parse: Parse) -> set[int]:
    mentions = [mention.span for mention in parse.dietary + parse.negations]
    return {at for span in mentions + [amount.span for amount in parse.amounts if amount.unit] for at in span}


def _without_uses(parse: Parse, name: Part, kept: set[int]) -> Part:
    """A late "for" opens a list of uses. Its first words stay, as they may say what the product fits."""
    said = texts(parse, name)
    start = next((place for place, text in enumerate(said) if place >= _USUAL_WORDS and text == "for"), len(name))
    return [at for place, at in enumerate(name) if place <= start + _LONGEST_VARIETY or at in kept]


def _missing_facts(parse: Parse, chosen: Part) -> Part:
    """The diet words and the strength, where the parts that held them were dropped."""
    said = {mention.fact for mention in parse.dietary if set(mention.span) <= set(chosen)}
    missing: Part = []
    for mention in parse.dietary:
        if mention.fact not in said:
            said.add(mention.fact)
            missing += mention.span
    if parse.strengths and not any(set(strength.span) <= set(chosen) for strength in parse.strengths):
        missing += parse.strengths[0].span
    return missing


def _noun_start(parse: Parse, name: Part) -> int:
    """With no brand known, a name's first two words are the likeliest brand, and its last two the noun."""
    said = texts(parse, name)
    end = next((place for place, text in enumerate(said) if place > 2 and text in ENDS_THE_NAME), len(name))
    start = end - 2 if end > 3 else end
    # Never inside "mac and cheese", "gluten free" or "500 milligram".
    spans = [mention.span for mention in parse.dietary + parse.negations] + [a.span for a in parse.amounts]
    while start < len(name) and (
        {said[start - 1], said[start]} & {*LINKS, "the", "/"}
        or any(name[start] in span[1:] for span in spans)
        or parse.tokens[name[start - 1]].kind == Kind.NUMBER
    ):
        start += 1
    return start
