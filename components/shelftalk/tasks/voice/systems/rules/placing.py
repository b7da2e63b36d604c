"""Where in a name its features can go. A "position" is an index into the name, and not into the parse's tokens."""

from itertools import takewhile

from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, HeadNoun
from shelftalk.tasks.voice.systems.rules.parts import LINKS, Part, texts
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

_LEAD_TO_A_NUMBER = ("by", "x", "number", "over", "under", "max", "minus")
# With no brand known, a name's first two words are the likeliest brand, and its last two the noun.
LIKELY_BRAND_WORDS = 2
_LIKELY_NOUN_WORDS = 2


def closing_measure(parse: Parse, name: Part) -> Part:
    """The measure that ends a name, as in "Acrylic Sheet 4ft x 6ft". After "for" or "with" it is another thing's."""
    if not name or parse.tokens[name[-1]].kind != Kind.UNIT:
        return []
    if any(text in (*LINKS, "size") and text != "by" for text in texts(parse, name)):
        return []
    measure = [at for at in name if parse.span_numbers[at] == parse.span_numbers[name[-1]]]
    rest = name[: -len(measure)]
    if not rest:
        return []
    before = parse.tokens[rest[-1]]
    stands_apart = before.kind == Kind.WORD and before.text not in _LEAD_TO_A_NUMBER
    return measure if stands_apart else []


def safe_position(parse: Parse, name: Part, head: HeadNoun) -> int | None:
    """Where features can go without cutting a brand or a model's name in two, if there is such a place."""
    written = [parse.owners[at].written for at in name]
    capitals = len(list(takewhile(lambda word: word.isalpha() and word.isupper(), written)))
    if 0 < capitals < len(name) and written[capitals].istitle():
        return capitals  # "HELMVIK Corner desk"
    if (name and name[0] == head.at) or " ".join(written).isupper():
        return 0
    if head.at not in name:
        return None
    noun = name.index(head.at)
    if noun < LIKELY_BRAND_WORDS:
        return noun
    if noun == LIKELY_BRAND_WORDS:  # the word before may end the brand, or open a compound: "Acme Stock Pot"
        return None
    is_measure = written[noun - 1].lower() in (*parse.lexicon.spoken_measures, "speed")
    ends_a_number = is_measure and parse.tokens[name[noun - 2]].kind == Kind.NUMBER  # "12 Speed Blender"
    has_modifier = written[noun - 1].isalpha() and written[noun - 2].lower() not in LINKS and not ends_a_number
    return noun - 1 if has_modifier else noun


def noun_start(parse: Parse, name: Part) -> int:
    """The position at which the noun probably starts, in a name whose brand is not known."""
    said = texts(parse, name)
    ends = (position for position in range(LIKELY_BRAND_WORDS + 1, len(name)) if said[position] in ENDS_THE_NAME)
    end = next(ends, len(name))
    has_brand_and_noun = end >= LIKELY_BRAND_WORDS + _LIKELY_NOUN_WORDS
    start = end - _LIKELY_NOUN_WORDS if has_brand_and_noun else end
    spans = parse.mention_spans + [amount.span for amount in parse.amounts]
    inside_a_fact = {at for span in spans for at in span[1:]}

    def cuts_a_phrase(position: int) -> bool:
        """Such as "mac and cheese", "gluten free" or "500 milligram"."""
        beside_a_link = not {said[position - 1], said[position]}.isdisjoint((*LINKS, "the", "/"))
        after_a_number = parse.tokens[name[position - 1]].kind == Kind.NUMBER
        return beside_a_link or after_a_number or name[position] in inside_a_fact

    while start < len(name) and cuts_a_phrase(start):
        start += 1
    return start
