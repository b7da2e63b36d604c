"""Where in a name its features can go."""

from itertools import takewhile

from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, HeadNoun
from shelftalk.tasks.voice.systems.rules.parts import LINKS, Part, texts
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind

_LEAD_TO_A_NUMBER = ("by", "x", "number", "over", "under", "max", "minus")


def closing_measure(parse: Parse, name: Part) -> Part:
    """As in "Acrylic Sheet 4ft x 6ft". After "for" or "with" it is another thing's."""
    if not name or parse.tokens[name[-1]].kind != Kind.UNIT or set(texts(parse, name)) & {*LINKS, "size"} - {"by"}:
        return []
    measure = [at for at in name if parse.owners[at] is parse.owners[name[-1]]]
    rest = name[: -len(measure)]
    stands_apart = (
        rest and parse.tokens[rest[-1]].kind == Kind.WORD and parse.tokens[rest[-1]].text not in _LEAD_TO_A_NUMBER
    )
    return measure if stands_apart else []


def safe_place(parse: Parse, name: Part, head: HeadNoun) -> int | None:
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
    if place == 2:  # the word before the noun may end the brand, or open a compound: "Acme Stock Pot"
        return None
    has_modifier = place > 2 and written[place - 1].isalpha() and written[place - 2].lower() not in LINKS
    return place - has_modifier


def noun_start(parse: Parse, name: Part) -> int:
    """With no brand known, a name's first two words are the likeliest brand, and its last two the noun."""
    said = texts(parse, name)
    end = next((place for place, text in enumerate(said) if place > 2 and text in ENDS_THE_NAME), len(name))
    start = end - 2 if end > 3 else end
    # Never inside "mac and cheese", "gluten free" or "500 milligram".
    spans = [mention.span for mention in parse.dietary + parse.negations] + [a.span for a in parse.amounts]
    inside = {at for span in spans for at in span[1:]}
    while start < len(name) and (
        {said[start - 1], said[start]} & {*LINKS, "the", "/"}
        or name[start] in inside
        or parse.tokens[name[start - 1]].kind == Kind.NUMBER
    ):
        start += 1
    return start
