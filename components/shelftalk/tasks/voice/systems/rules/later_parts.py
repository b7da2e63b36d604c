"""Which of a title's later parts join the name: a flavor, a color or a strength, but no sales talk and no repeat."""

from typing import NamedTuple

from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME
from shelftalk.tasks.voice.systems.rules.parts import LINKS, Part, texts, trim
from shelftalk.text.clean import squash
from shelftalk.text.grammar import plural
from shelftalk.text.parse import Parse
from shelftalk.text.remembered import remembered
from shelftalk.text.spans import Kind

# Once a name has its noun and this many words, only short parts that tell variants apart join it.
USUAL_WORDS = 11
LONGEST_VARIETY = 4  # tokens of a flavor or a scent
_LONGEST_FEATURE = 6  # tokens that may stand before the noun of other products
_LONGEST_SHORT_PART = 8  # words
_MARKS_OF_A_VARIANT = ("size", "small", "medium", "large", "extra large", "used", "renewed")


class Additions(NamedTuple):
    before_noun: Part
    after_noun: Part


def later_parts(parse: Parse, name: Part, parts: list[Part], max_words: int, consumable: bool) -> Additions:
    """What they add to the name. A `consumable` is a packaged product that is not known to be durable."""
    additions = Additions([], [])
    if not parts:
        return additions
    known = set(map(_comparable, texts(parse, name)))
    words = parse.count_words(name)
    longest_before_noun = LONGEST_VARIETY if consumable else _LONGEST_FEATURE
    for part in parts:
        opening = parse.tokens[part[0]].text
        if part[0] in parse.options:  # it always joins, and the name is shortened to make room
            extra = _without_echo(parse, part, name)
            follows = opening in (*ENDS_THE_NAME, "without")
        else:
            extra = _new_words(parse, part, known)
            # The first later part is usually the flavor, and one with a number a strength: both are worth more words.
            matters = part is parts[0] or tells_variants_apart(parse, part)
            room = max_words if matters and _is_short(parse, extra) else min(USUAL_WORDS, max_words)
            if not extra or words + parse.count_words(extra) > room or _is_sales_talk(parse, part, consumable):
                continue
            follows = opening in ENDS_THE_NAME or len(extra) > longest_before_noun
        if follows:
            additions.after_noun.extend(extra)
        else:
            additions.before_noun.extend(extra)
        known.update(map(_comparable, texts(parse, extra)))
        words += parse.count_words(extra)
    return additions


def _is_short(parse: Parse, part: Part) -> bool:
    spoken = [at for at in part if parse.tokens[at].kind != Kind.BREAK]
    return parse.count_words(spoken) <= _LONGEST_SHORT_PART


@remembered
def _comparable(text: str) -> str:
    """The same for "Tea Bag" and "teabags"."""
    return plural(squash(text))


def _without_echo(parse: Parse, option: Part, name: Part) -> Part:
    """An option loses its last word if the name opens with it: "Milk Chocolate" before "Chocolate Bar".

    Other repeats stay, as they may be what tells variants apart.
    """
    if not name or parse.tokens[name[0]].kind != Kind.BRAND:
        return option  # only after a brand does it stand right before the name
    if len(option) < 2:
        return option
    opening = next((parse.tokens[at].text for at in name if parse.tokens[at].kind != Kind.BRAND), None)
    before_last, last = texts(parse, option[-2:])
    is_echo = last == opening and before_last not in (*LINKS, "/", "size")
    return option[:-1] if is_echo else option


def tells_variants_apart(parse: Parse, part: Part) -> bool:
    tokens = (parse.tokens[at] for at in part)
    return any(
        kind == Kind.NUMBER or text in _MARKS_OF_A_VARIANT or text in parse.lexicon.color_set for text, kind in tokens
    )


def _is_sales_talk(parse: Parse, part: Part, consumable: bool) -> bool:
    said = texts(parse, part)
    if consumable:
        is_long = sum(text not in LINKS for text in said) > LONGEST_VARIETY
        if is_long or said[0] in ("for", "from") or parse.claimed.intersection(part):
            return True
    return not parse.lexicon.marketing_set.isdisjoint([*said, *"-".join(said).split("-")])


def _new_words(parse: Parse, part: Part, known: set[str]) -> Part:
    def is_repeat(at: int) -> bool:
        text, kind = parse.tokens[at]
        return kind == Kind.WORD and text not in LINKS and _comparable(text) in known

    if is_repeat(part[-1]) and len(part) <= LONGEST_VARIETY and not tells_variants_apart(parse, part):
        return []  # it names the product again: "Green Beans, Canned Beans"
    return trim(parse, [at for at in part if at in parse.negated or not is_repeat(at)])
