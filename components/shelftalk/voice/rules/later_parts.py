"""Which of a title's later parts join the name: a flavor, a color or a strength, but no sales talk and no repeat."""

from shelftalk.text.amounts import Role
from shelftalk.text.clean import squash
from shelftalk.text.grammar import plural
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind
from shelftalk.voice.rules.head_noun import ENDS_THE_NAME
from shelftalk.voice.rules.parts import LINKS, Part, length, texts, trim

# Once a name has its noun and this many words, only short parts that tell variants apart join it.
USUAL_WORDS = 11
LONGEST_VARIETY = 4
_MARKS_OF_A_VARIANT = ("size", "small", "medium", "large", "extra large", "used", "renewed")


def later_parts(parse: Parse, name: Part, parts: list[Part], max_words: int, regular: bool) -> tuple[Part, Part]:
    """What they add to the name: that which goes before the noun, and that which follows it."""
    before: Part = []
    after: Part = []
    for part in parts:
        chosen = name + before + after
        extra = _new_words(parse, part, chosen)
        # The first later part is usually the flavor, and one with a number a strength: both are worth more words.
        matters = part is parts[0] or tells_variants_apart(parse, part)
        spoken = [at for at in extra if parse.tokens[at].kind != Kind.BREAK]
        room = max_words if matters and length(parse, spoken) <= 2 * LONGEST_VARIETY else min(USUAL_WORDS, max_words)
        if not extra or _is_sales_talk(parse, part, regular) or length(parse, chosen + extra) > room:
            continue
        follows = parse.tokens[part[0]].text in ENDS_THE_NAME or len(extra) > LONGEST_VARIETY + 2 * (not regular)
        (after if follows else before).extend(extra)
    return before, after


def tells_variants_apart(parse: Parse, part: Part) -> bool:
    tokens = (parse.tokens[at] for at in part)
    return any(
        kind == Kind.NUMBER or text in _MARKS_OF_A_VARIANT or text in parse.lexicon.colors for text, kind in tokens
    )


def _is_sales_talk(parse: Parse, part: Part, regular: bool) -> bool:
    said = texts(parse, part)
    claims = {at for amount in parse.amounts if amount.role == Role.CLAIM for at in amount.span}
    if regular and (
        len([text for text in said if text not in LINKS]) > LONGEST_VARIETY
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

    if is_repeat(part[-1]) and len(part) <= LONGEST_VARIETY and not tells_variants_apart(parse, part):
        return []  # it names the product again: "Green Beans, Canned Beans"
    negated = {at for mention in parse.negations for at in mention.span}
    return trim(parse, [at for at in part if at in negated or not is_repeat(at)])
