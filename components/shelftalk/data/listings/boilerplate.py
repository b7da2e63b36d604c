"""Shops' names and slogans, found by how they recur at the ends of titles across many products.

"Digital Camera" and "Black" end many titles too. But they also stand in the middle of titles, other sellers of the
same product use them, and no sign sets them off.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from shelftalk.data.listings.tokens import has_digit, key
from shelftalk.text.clean import one_line
from shelftalk.text.word_frequencies import frequencies

_WORD = re.compile(r"[^\s|]+")
_STRONG_SIGN = re.compile(r"[|•»@]|::|\bat\b", re.IGNORECASE)  # shops use these for little but their name
_DASH = re.compile(r"[-–—~]")  # also comes before a color or a flavor
_LONGEST = 5  # words
_AFTER_A_NAME = 2  # words, such as its country
_FEWEST_PRODUCTS = 3
_FEWEST_WITNESSES = 5
_COMMON, _PLAIN = 3.0, 3.8  # Zipf values: 3 is once in a million words
_LANGUAGES = ("en", "de", "fr", "es", "it")
_MOST_ELSEWHERE = 0.1  # of the products that end in it
_MOST_OTHER_SELLERS = 0.15  # of a product's other listings


class Word(NamedTuple):
    key: str
    start: int
    end: int


class Edge(NamedTuple):
    """A phrase that opens or ends a title, and the part of the title that goes if it is boilerplate."""

    phrase: str
    start: int
    end: int
    sign: str  # between it and the rest


@dataclass
class _Uses:
    """Each set holds the products' places."""

    products: set[int] = field(default_factory=set)
    after_strong_sign: set[int] = field(default_factory=set)
    after_dash: set[int] = field(default_factory=set)
    elsewhere: set[int] = field(default_factory=set)
    openings: set[str] = field(default_factory=set)  # their first words
    tells_variants_apart: bool = False
    other_listings: int = 0
    other_listings_with_it: int = 0


def learn_boilerplate(products: Sequence[Sequence[str]]) -> frozenset[str]:
    """From each product's titles. A phrase is given as the keys of its words."""
    if len(products) < _FEWEST_PRODUCTS:
        return frozenset()
    titles = [sorted(set(map(one_line, product))) for product in products]
    recurring = _recurring_edges(titles)
    _count_other_uses(recurring, titles)
    return frozenset(phrase for phrase, uses in recurring.items() if _is_boilerplate(phrase, uses))


def boilerplate_in(titles: Sequence[str], learned: frozenset[str]) -> frozenset[str]:
    """The part of it that matters to one product."""
    if not learned:
        return learned
    spaced = [f" {_phrase(_words(one_line(title)))} " for title in set(titles)]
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


def edges(title: str, *, followed: bool = True) -> Iterator[Edge]:
    """With `followed`, also the phrases that a word or two still follow."""
    words = _words(title)
    for length in range(1, min(_LONGEST, len(words) - 1) + 1):
        sign = title[words[length - 1].end : words[length].start]
        if sign.strip():
            yield Edge(_phrase(words[:length]), 0, words[length].start, sign)
    for after in range(_AFTER_A_NAME + 1 if followed else 1):
        last = len(words) - after
        if any(has_digit(word.key) for word in words[last:]):
            break
        for first in range(last - 1, max(last - _LONGEST, 1) - 1, -1):
            start = words[first - 1].end
            sign = title[start : words[first].start]
            yield Edge(_phrase(words[first:last]), start, len(title), sign)
            if "|" in sign:
                break


@lru_cache(maxsize=256)  # each step of reading one product asks again
def _words(title: str) -> tuple[Word, ...]:
    # "at" is a sign here: "Kettle at Bargain Barn".
    found = (Word(key(match[0]), *match.span()) for match in _WORD.finditer(title))
    return tuple(word for word in found if word.key and word.key != "at")


def _phrase(words: Sequence[Word]) -> str:
    return " ".join(word.key for word in words)


def _recurring_edges(products: Sequence[Sequence[str]]) -> dict[str, _Uses]:
    seen: dict[str, list[tuple[int, str, Edge]]] = defaultdict(list)
    for at, titles in enumerate(products):
        for title in titles:
            for edge in edges(title, followed=False):
                # A number is a model or an amount, unless it is a part of a name such as "4wheels".
                if not any(word.isdigit() for word in edge.phrase.split()):
                    seen[edge.phrase].append((at, title, edge))

    recurring: dict[str, _Uses] = {}
    endings_of: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for phrase, places in seen.items():
        for at, title, edge in places:
            if edge.sign.strip():
                endings_of[key(title[: edge.start] + title[edge.end :])].add((at, phrase))
        if len({at for at, _, _ in places}) >= _FEWEST_PRODUCTS:
            uses = _uses(places)
            # Most are ruled out here, which saves looking for them in every title.
            if len(uses.after_strong_sign | uses.after_dash) >= len(uses.products) / 2 or " " not in phrase:
                recurring[phrase] = uses
    for endings in endings_of.values():
        if len({at for at, _ in endings}) > 1 and len({phrase for _, phrase in endings}) > 1:
            for phrase in {phrase for _, phrase in endings} & recurring.keys():
                recurring[phrase].tells_variants_apart = True
    return recurring


def _uses(places: Sequence[tuple[int, str, Edge]]) -> _Uses:
    uses = _Uses()
    for at, title, edge in places:
        uses.products.add(at)
        uses.openings.add(key((title[: edge.start] or title[edge.end :]).split()[0]))
        if _STRONG_SIGN.search(edge.sign):
            uses.after_strong_sign.add(at)
        elif edge.start and _DASH.search(edge.sign):  # a title that opens with "Acme - " opens with its brand
            uses.after_dash.add(at)
    return uses


def _count_other_uses(recurring: dict[str, _Uses], products: Sequence[Sequence[str]]) -> None:
    first_words = {phrase.split()[0] for phrase in recurring}
    for at, titles in enumerate(products):
        # One shop's listings for several countries are the same up to its name.
        holders: dict[str, set[str]] = defaultdict(set)
        for title in titles:
            words = _words(title)
            starts = (at for at, word in enumerate(words) if word.key in first_words)
            spans = (words[first : first + size] for first in starts for size in range(1, _LONGEST + 1))
            held = set(map(_phrase, spans)) & recurring.keys()
            whole = _phrase(words)
            for phrase in held:
                holders[phrase].add(whole.partition(phrase)[0])
            for phrase in held - {edge.phrase for edge in edges(title)}:
                recurring[phrase].elsewhere.add(at)
        for phrase, openings in holders.items():
            recurring[phrase].other_listings += len(titles) - 1
            recurring[phrase].other_listings_with_it += len(openings) - 1


def _is_boilerplate(phrase: str, uses: _Uses) -> bool:
    count, words = len(uses.products), phrase.split()
    if len(uses.elsewhere) > _MOST_ELSEWHERE * count or any(word[0].isdigit() and len(word) < 6 for word in words):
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
    if len(uses.after_strong_sign | uses.after_dash) < count / 2:
        return others_lack_it and coined and len(words) == 1
    # After a dash, it is the brand if the titles open with none: "Sliced Peaches - Harrow Lane".
    have_brands = sum(not _is_plain(word) for word in uses.openings) >= len(uses.openings) / 2
    is_a_name = coined or (len(words) > 1 and count >= _FEWEST_WITNESSES)
    return is_a_name and (others_lack_it or (have_brands and only_its_own))


def _is_coined(word: str) -> bool:
    """Sellers abroad write "blau" and "noir"."""
    return word.isalpha() and len(word) > 3 and not any(word in frequencies(each, _COMMON) for each in _LANGUAGES)


def _is_plain(word: str) -> bool:
    """Too common to be taken for a brand."""
    return word in frequencies("en", _PLAIN)
