"""The product's name in a spoken title, and what is known about each of its words."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from shelftalk.tasks.voice.length.quantities import Quantity
from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.clean import TRADEMARK, token_words
from shelftalk.text.grammar import plural
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

_JOINERS = ("and", "or", "n", "of", "plus", "x", "&", "+")
# These open a phrase about the product, such as "for dogs".
_PREPOSITIONS = ("at", "by", "fits", "for", "from", "in", "includes", "including", "on", "to", "with", "without")
_ADJECTIVE_ENDINGS = ("able", "ed", "ful", "ible", "less", "ly", "ous")


class Sort(Enum):
    BRAND = auto()
    JOINER = auto()  # "and"
    PREPOSITION = auto()  # "with"
    NUMBER = auto()  # or another word of a quantity
    CODE = auto()  # "d610"
    NOUN = auto()  # one that names products
    VARIETY = auto()  # "blue", "men's"
    DESCRIPTION = auto()  # "portable"
    SALES_TALK = auto()  # "amazing"
    OTHER = auto()


LINKS = (Sort.JOINER, Sort.PREPOSITION)


@dataclass(slots=True)
class Word:
    text: str
    sort: Sort
    part: int = 0  # of the input. A new one starts at a mark of punctuation, a "for" or a "with".
    joined: bool = False  # to the word before: they stay or go together
    required: bool = False
    quantity: Quantity | None = None  # that it starts

    @property
    def is_a_link(self) -> bool:
        return self.sort in LINKS

    @property
    def may_be_a_noun(self) -> bool:
        is_adjective = self.text.endswith(_ADJECTIVE_ENDINGS)
        return self.sort == Sort.NOUN or (self.sort == Sort.OTHER and not is_adjective and len(self.text) > 2)


def read_name(
    texts: list[str], quantities: list[Quantity], brand: range, given: Parse, vocabulary: Vocabulary
) -> list[Word]:
    """`brand` is empty if the row has no brand."""
    words = [Word(text, _sort_of(text, vocabulary)) for text in texts]
    _find_parts(words, given)
    for compound in vocabulary.compounds.find(texts):
        _mark_compound(words, compound, vocabulary)
    for quantity in quantities:
        if not (words[quantity.places.start].joined or quantity.places.start in brand):
            words[quantity.places.start].quantity = quantity
            mark(words, quantity.places, Sort.NUMBER)
    _settle_colors(words, vocabulary)
    _settle_links(words, vocabulary)
    if brand:
        mark(words, brand, Sort.BRAND)
        words[brand.start].required = True
    return words


def mark(words: list[Word], places: range, sort: Sort | None = None) -> None:
    """Makes one phrase of these words."""
    for at in places:
        words[at].joined |= at > places.start
        words[at].part = words[places.start].part
        words[at].sort = sort or words[at].sort


def _sort_of(text: str, vocabulary: Vocabulary) -> Sort:
    if text in _JOINERS:
        return Sort.JOINER
    if text in _PREPOSITIONS:
        return Sort.PREPOSITION
    if text in vocabulary.nouns or text.rpartition("-")[2] in vocabulary.lexicon.durable_forms:
        return Sort.NOUN
    if text in vocabulary.lists.devices:
        return Sort.CODE
    if text in vocabulary.sales_talk:
        return Sort.SALES_TALK
    if text in vocabulary.varieties or ("-" in text and not vocabulary.colors.isdisjoint(token_words(text))):
        return Sort.VARIETY
    if text in vocabulary.descriptions:
        return Sort.DESCRIPTION
    if text.isalpha() or text in vocabulary.lists.specs or not any(map(str.isdigit, text)):
        return Sort.OTHER
    number, _, thing = text.partition("-")
    counts_a_feature = number.isdigit() and thing.isalpha() and len(thing) > 2  # "2-handle"
    return Sort.OTHER if counts_a_feature else Sort.CODE


def _find_parts(words: list[Word], given: Parse) -> None:
    """Each word gets the part of the input that it is from. A word that is not there joins its neighbor."""
    written: list[tuple[str, int]] = []
    part = 0
    for text, kind in given.tokens:
        if text in ("for", "with") or (kind == Kind.BREAK and text not in ("/", TRADEMARK)):
            part += 1
        if kind != Kind.BREAK:
            written += [(plural(word), part) for word in text.split()]
    unused = defaultdict(list)  # each word's places in the input, the first last
    for at in reversed(range(len(written))):
        unused[written[at][0]].append(at)
    at = -1
    for word in words:
        key = plural(word.text)
        if at + 1 < len(written) and written[at + 1][0] == key:
            at += 1
        elif unused[key] and word.text != "and":
            at = unused[key].pop() if len(unused[key]) > 1 else unused[key][0]
        word.part = written[at][1] if at >= 0 else 0


def _mark_compound(words: list[Word], places: range, vocabulary: Vocabulary) -> None:
    phrase = " ".join(words[at].text for at in places)
    last = words[places[-1]]
    if phrase in vocabulary.sales_talk:
        mark(words, places, Sort.SALES_TALK)
    elif phrase in vocabulary.descriptions:
        mark(words, places, Sort.DESCRIPTION)
    elif phrase in vocabulary.varieties and last.sort != Sort.NOUN:
        mark(words, places, Sort.VARIETY)
    elif words[places.start].part == last.part:
        mark(words, places)
        for at in places:
            if words[at].sort in (*LINKS, Sort.SALES_TALK, Sort.DESCRIPTION):
                words[at].sort = Sort.OTHER


def _settle_colors(words: list[Word], vocabulary: Vocabulary) -> None:
    """A color joins its shade: "light blue", where "light" names no product."""
    for before, word in pairwise(words):
        has_a_shade = before.text in vocabulary.colors or before.text in vocabulary.lists.shades
        if has_a_shade and word.text in vocabulary.colors and word.sort == Sort.VARIETY and before.part == word.part:
            word.joined = True
            if not before.joined:
                before.sort = Sort.VARIETY


def _settle_links(words: list[Word], vocabulary: Vocabulary) -> None:
    """These join two things, and open no phrase: "m12 by 40 millimeter", "usb to hdmi"."""
    for word, following in pairwise(words):
        joins_sides = word.text == "by" and following.sort in (Sort.NUMBER, Sort.CODE)
        joins_ends = word.text == "to" and following.text not in vocabulary.lists.verbs
        if word.sort == Sort.PREPOSITION and (joins_sides or joins_ends):
            word.sort = Sort.JOINER
