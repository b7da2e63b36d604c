"""Which of a title's later parts join the name: a flavor, a color or a strength, but no sales talk and no repeat."""

from itertools import islice

from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME
from shelftalk.tasks.voice.systems.rules.parts import LINKS, Part, length, texts, trim
from shelftalk.text.clean import squash
from shelftalk.text.grammar import plural
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind

# Once a name has its noun and this many words, only short parts that tell variants apart join it.
USUAL_WORDS = 11
LONGEST_VARIETY = 4
_MARKS_OF_A_VARIANT = ("size", "small", "medium", "large", "extra large", "used", "renewed")


def later_parts(parse: Parse, name: Part, parts: list[Part], max_words: int, regular: bool) -> tuple[Part, Part]:
    """What they add to the name: that which goes before the noun, and that which follows it."""
    before: Part = []
    after: Part = []
    known = {_key(text) for text in texts(parse, name)}
    words = length(parse, name)
    for part in parts:
        opening = parse.tokens[part[0]].text
        if part[0] in parse.options:  # it always joins, and the name is shortened to make room
            extra = _without_echo(parse, part, name)
            follows = opening in (*ENDS_THE_NAME, "without")
        else:
            extra = _new_words(parse, part, known)
            # The first later part is usually the flavor, and one with a number a strength: both are worth more words.
            matters = part is parts[0] or tells_variants_apart(parse, part)
            spoken = [at for at in extra if parse.tokens[at].kind != Kind.BREAK]
            gets_all_room = matters and length(parse, spoken) <= 2 * LONGEST_VARIETY
            room = max_words if gets_all_room else min(USUAL_WORDS, max_words)
            if not extra or words + length(parse, extra) > room or _is_sales_talk(parse, part, regular):
                continue
            follows = opening in ENDS_THE_NAME or len(extra) > LONGEST_VARIETY + 2 * (not regular)
        (after if follows else before).extend(extra)
        known.update(map(_key, texts(parse, extra)))
        words += length(parse, extra)
    return before, after


def _key(text: str) -> str:
    return plural(squash(text))


def _without_echo(parse: Parse, option: Part, name: Part) -> Part:
    """As of "Milk Chocolate" before "Chocolate Bar". Other repeats stay: they may be what tells variants apart."""
    if not name or parse.tokens[name[0]].kind != Kind.BRAND:
        return option  # only after a brand does it stand right before the name
    opening = list(islice((at for at in name if parse.tokens[at].kind != Kind.BRAND), 1))
    said = texts(parse, option)
    is_echo = len(said) > 1 and said[-1:] == texts(parse, opening) and said[-2] not in (*LINKS, "/", "size")
    return option[:-1] if is_echo else option


def tells_variants_apart(parse: Parse, part: Part) -> bool:
    tokens = (parse.tokens[at] for at in part)
    return any(
        kind == Kind.NUMBER or text in _MARKS_OF_A_VARIANT or text in parse.lexicon.colors for text, kind in tokens
    )


def _is_sales_talk(parse: Parse, part: Part, regular: bool) -> bool:
    said = texts(parse, part)
    if regular and (
        len([text for text in said if text not in LINKS]) > LONGEST_VARIETY
        or said[0] in ("for", "from")
        or parse.claimed.intersection(part)
    ):
        return True
    return any(word in parse.lexicon.marketing for text in said for word in (text, *text.split("-")))


def _new_words(parse: Parse, part: Part, known: set[str]) -> Part:
    def is_repeat(at: int) -> bool:
        text, kind = parse.tokens[at]
        return kind == Kind.WORD and text not in LINKS and _key(text) in known

    if is_repeat(part[-1]) and len(part) <= LONGEST_VARIETY and not tells_variants_apart(parse, part):
        return []  # it names the product again: "Green Beans, Canned Beans"
    return trim(parse, [at for at in part if at in parse.negated or not is_repeat(at)])
