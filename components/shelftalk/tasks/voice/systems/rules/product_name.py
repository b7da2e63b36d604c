"""The part of a rule-made title that names the product: brand first, flavor before the noun, no sales talk."""

from collections.abc import Collection
from typing import NamedTuple

from shelftalk.tasks.voice.brands import trademarked
from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, Goods, HeadNoun
from shelftalk.tasks.voice.systems.rules.later_parts import LONGEST_VARIETY, later_parts
from shelftalk.tasks.voice.systems.rules.parts import LINKS, Part, split_parts, texts
from shelftalk.tasks.voice.systems.rules.placing import closing_measure, noun_start, safe_place
from shelftalk.tasks.voice.systems.rules.shortening import fit_name
from shelftalk.text.grammar import is_plural
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind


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
    if regular and not brand and len(name) <= 2 and parts and len(parts[0]) > 1 and parts[0][0] not in parse.options:
        brand, name = name, parts.pop(0)  # "Quaker, Instant Oatmeal"
    if head.at is None or any(head.at in part for part in parts):
        while parts and parts[0][0] not in parse.options and _noun_is_later(parse, name, parts[0], head, regular):
            name += parts.pop(0)
    noun = _noun(parse, name or brand, head)
    before, after = later_parts(parse, brand + name, parts, max_words, regular)
    measure = [] if regular else closing_measure(parse, name)
    name, before = name[: len(name) - len(measure)], measure + before
    if brand:
        chosen = brand + before + name + after
    elif (cut := noun_start(parse, name) if regular else safe_place(parse, name, head)) is not None:
        chosen = name[:cut] + before + name[cut:] + after
    else:
        chosen = name + sorted(before + after)
    kept = {*brand, noun, *parse.options}
    if head.at is not None:
        kept |= {head.at - 1, head.at}  # "cat food"
    return Name(fit_name(parse, chosen, kept, max_words), noun)


def _without_brand_words(parse: Parse, name: Part, brand: Part) -> Part:
    """As in "Birchall Great Rift" of the brand "Birchall Tea"."""
    brand_words = set(texts(parse, brand))
    while len(name) > 1 and parse.tokens[name[0]].text in brand_words and brand[-1] + 1 != name[0]:
        name = name[1:]
    return name


def _noun_is_later(parse: Parse, name: Part, following: Part, head: HeadNoun, regular: bool) -> bool:
    """Does the noun only come after a comma, as in "Classic Non-GMO, Kosher Penne Pasta"?"""
    if head.at is None:  # a few words alone are as often the brand, or a slogan
        return not regular and len(name) <= LONGEST_VARIETY < len(following)
    if head.at < following[0]:
        return False
    if not regular:
        return True
    stops_short = len(name) <= 2 and not is_plural(parse.tokens[name[-1]].text)
    return stops_short and head.at == following[-1] and 2 <= len(following) <= 5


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
