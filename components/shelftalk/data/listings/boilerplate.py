"""Shops' names and slogans, found by how they recur at the ends of titles across many products.

"Digital Camera" and "Black" end many titles too. But they also stand in the middle of titles, other sellers of the
same product use them, and no sign sets them off.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from shelftalk.data.listings.edges import LONGEST_PHRASE, Edge, edges, phrase_of, placed_words
from shelftalk.data.listings.tokens import has_digit, key
from shelftalk.text.clean import one_line
from shelftalk.text.word_frequencies import frequencies

_STRONG_SIGN = re.compile(r"[|•»@]|::|\bat\b", re.IGNORECASE)  # shops use these for little but their name
_DASH = re.compile(r"[-–—~]")  # also comes before a color or a flavor
_FEWEST_PRODUCTS = 3
_FEWEST_WITNESSES = 5
_SHORTEST_NAME_WITH_A_NUMBER = 6  # characters, as in "4wheels". A shorter word is an amount: "32gb".
_SHORTEST_COINED_WORD = 4  # letters
# Zipf values: 3 is once in a million words.
_COMMON = 3.0
_PLAIN = 3.8
_LANGUAGES = ("en", "de", "fr", "es", "it")
_MOST_ELSEWHERE = 0.1  # of the products that end in it
_MOST_OTHER_SELLERS = 0.15  # of a product's other listings


class _Sighting(NamedTuple):
    product: int  # its index
    title: str
    edge: Edge


@dataclass
class _Uses:
    """How one phrase is used across the file. The sets of numbers hold the indexes of products."""

    products: set[int] = field(default_factory=set)  # that have it at an end of a title
    after_strong_sign: set[int] = field(default_factory=set)
    after_dash: set[int] = field(default_factory=set)
    elsewhere: set[int] = field(default_factory=set)  # that have it in the middle of a title
    openings: set[str] = field(default_factory=set)  # the first words of those titles
    tells_variants_apart: bool = False  # two products' titles differ only in it, as with "- Red" and "- Blue"
    other_listings: int = 0  # of the products that have it
    other_listings_with_it: int = 0

    @property
    def is_mostly_set_off(self) -> bool:
        return len(self.after_strong_sign | self.after_dash) >= len(self.products) / 2


def learn_boilerplate(products: Sequence[Sequence[str]]) -> frozenset[str]:
    """From each product's titles. A phrase is given as the keys of its words."""
    if len(products) < _FEWEST_PRODUCTS:
        return frozenset()
    titles = [sorted(set(map(one_line, product))) for product in products]
    recurring = _recurring_edges(titles)
    _count_other_uses(recurring, titles)
    return frozenset(phrase for phrase, uses in recurring.items() if _is_boilerplate(phrase, uses))


def boilerplate_in(titles: Sequence[str], learned: frozenset[str]) -> frozenset[str]:
    """The learned phrases that one product's titles have."""
    if not learned:
        return learned
    spaced = [f" {phrase_of(placed_words(one_line(title)))} " for title in set(titles)]
    words = {word for title in spaced for word in title.split()}
    by_first_word = _by_first_word(learned)
    possible = (phrase for word in words for phrase in by_first_word.get(word, ()))
    return frozenset(phrase for phrase in possible if any(f" {phrase} " in title for title in spaced))


@lru_cache(maxsize=1)
def _by_first_word(phrases: frozenset[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for phrase in phrases:
        found[phrase.partition(" ")[0]].append(phrase)
    return found


def _recurring_edges(products: Sequence[Sequence[str]]) -> dict[str, _Uses]:
    sightings = _sightings(products)
    of_variants = _phrases_of_variants(sightings)
    recurring: dict[str, _Uses] = {}
    for phrase, seen in sightings.items():
        if len({each.product for each in seen}) < _FEWEST_PRODUCTS:
            continue
        uses = _uses(seen)
        uses.tells_variants_apart = phrase in of_variants
        # Most are ruled out here, which saves looking for them in every title.
        if uses.is_mostly_set_off or " " not in phrase:
            recurring[phrase] = uses
    return recurring


def _sightings(products: Sequence[Sequence[str]]) -> dict[str, list[_Sighting]]:
    """Of each phrase at an end of a title."""
    found = defaultdict(list)
    for product, titles in enumerate(products):
        for title in titles:
            for edge in edges(title, followed=False):
                # A number is a model or an amount, unless it is a part of a name such as "4wheels".
                if not any(word.isdigit() for word in edge.phrase.split()):
                    found[edge.phrase].append(_Sighting(product, title, edge))
    return found


def _phrases_of_variants(sightings: dict[str, list[_Sighting]]) -> set[str]:
    """The phrases in which the titles of different products differ, where they are otherwise the same."""
    by_rest_of_title = defaultdict(list)
    for sighting in chain.from_iterable(sightings.values()):
        _, title, edge = sighting
        if edge.sign.strip():
            by_rest_of_title[key(title[: edge.start] + title[edge.end :])].append(sighting)
    found: set[str] = set()
    for alike in by_rest_of_title.values():
        phrases = {each.edge.phrase for each in alike}
        if len(phrases) > 1 and len({each.product for each in alike}) > 1:
            found |= phrases
    return found


def _uses(sightings: Sequence[_Sighting]) -> _Uses:
    uses = _Uses()
    for product, title, edge in sightings:
        uses.products.add(product)
        rest = title[: edge.start] or title[edge.end :]
        uses.openings.add(key(rest.split()[0]))
        if _STRONG_SIGN.search(edge.sign):
            uses.after_strong_sign.add(product)
        elif edge.start and _DASH.search(edge.sign):  # a title that opens with "Acme - " opens with its brand
            uses.after_dash.add(product)
    return uses


def _count_other_uses(recurring: dict[str, _Uses], products: Sequence[Sequence[str]]) -> None:
    first_words = {phrase.split()[0] for phrase in recurring}
    for product, titles in enumerate(products):
        # For each phrase, the texts before it. One shop's listings for several countries have the same, and count once.
        holders: dict[str, set[str]] = defaultdict(set)
        for title in titles:
            words = placed_words(title)
            starts = (at for at, word in enumerate(words) if word.key in first_words)
            spans = (words[first : first + size] for first in starts for size in range(1, LONGEST_PHRASE + 1))
            held = set(map(phrase_of, spans)) & recurring.keys()
            whole = phrase_of(words)
            for phrase in held:
                holders[phrase].add(whole.partition(phrase)[0])
            for phrase in held - {edge.phrase for edge in edges(title)}:
                recurring[phrase].elsewhere.add(product)
        for phrase, openings in holders.items():
            recurring[phrase].other_listings += len(titles) - 1
            recurring[phrase].other_listings_with_it += len(openings) - 1


def _is_boilerplate(phrase: str, uses: _Uses) -> bool:
    count = len(uses.products)
    words = phrase.split()
    has_an_amount = any(word[0].isdigit() and len(word) < _SHORTEST_NAME_WITH_A_NUMBER for word in words)
    if has_an_amount or len(uses.elsewhere) > _MOST_ELSEWHERE * count:
        return False
    coined = any(map(_is_coined, words))
    if uses.tells_variants_apart and not coined:
        return False
    if len(uses.after_strong_sign) >= count / 2:
        return True
    # Among one brand's products, it may be the name of a range.
    if len(uses.openings) < 2 or any(map(has_digit, words)):
        return False
    only_its_own = uses.other_listings_with_it <= _MOST_OTHER_SELLERS * uses.other_listings
    others_lack_it = uses.other_listings >= _FEWEST_WITNESSES and only_its_own
    if not uses.is_mostly_set_off:
        return others_lack_it and coined and len(words) == 1
    # After a dash, it is the brand if the titles open with none: "Sliced Peaches - Harrow Lane".
    have_brands = sum(not _is_plain(word) for word in uses.openings) >= len(uses.openings) / 2
    is_a_name = coined or (len(words) > 1 and count >= _FEWEST_WITNESSES)
    return is_a_name and (others_lack_it or (have_brands and only_its_own))


def _is_coined(word: str) -> bool:
    """A made-up name is common in no language. Several are asked, as sellers abroad write "blau" and "noir"."""
    if not word.isalpha() or len(word) < _SHORTEST_COINED_WORD:
        return False
    return not any(word in frequencies(language, _COMMON) for language in _LANGUAGES)


def _is_plain(word: str) -> bool:
    """Too common to be taken for a brand."""
    return word in frequencies("en", _PLAIN)
