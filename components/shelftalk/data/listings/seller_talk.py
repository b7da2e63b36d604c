"""Finds talk of condition, shipping and price in a title, and takes it out."""

import re
from collections.abc import Callable, Iterable, Iterator

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import key
from shelftalk.text.terms import Terms

Bounds = tuple[int, int]  # where a stretch of a title starts and ends

_FEWEST_WITNESSES = 3  # different titles, to show that a term starts a name
_MOST_ROUNDS = 8
_CUT = "\0"  # no title has one
# A cut takes with it the brackets around it, and the signs that set it off.
_SIGNS = r"[\s!*~|,;:/•★☆✅–—\0]|(?<!\w)[-+&.]|[-.](?!\w)"
_BRACKETED = re.compile(rf"[(\[](?:{_SIGNS})*+[)\]]")
_GAP = re.compile(rf"(?:{_SIGNS})++")
_SPACE_INSIDE_BRACKET = re.compile(r"(?<=[(\[]) | (?=[)\]])")


def find_talk(title: str, listings: Listings, terms: Terms) -> list[re.Match[str]]:
    """In the title's order. A term inside a listed name, such as "New Balance", is no talk."""
    sure = find_terms(title, terms, "condition", "shipping", "price")
    found = [term for term in sure if not _starts_name(term, listings, terms)]
    # A doubtful term is about the product if most listings have it.
    found += [term for term in find_terms(title, terms, "doubtful") if listings.count(term[0]) <= len(listings) / 2]
    names = [name.span() for name in find_terms(title, terms, "names")]
    talk = [term for term in found if not any(start <= term.start() and term.end() <= end for start, end in names)]
    return sorted(talk, key=lambda term: (term.start(), -term.end()))


def without_talk(title: str, listings: Listings, terms: Terms) -> str:
    return cut_out_all(title, lambda text: [each.span() for each in find_talk(text, listings, terms)])


def cut_out_all(title: str, find: Callable[[str], list[Bounds]]) -> str:
    """One cut can bring the words of another term together, so it goes on until `find` gives no span.

    A title that needs round after round is spam, and nothing of it is kept.
    """
    for _ in range(_MOST_ROUNDS):
        spans = find(title)
        if not spans:
            return title
        title = cut_out(title, spans)
    return ""


def cut_out(title: str, spans: Iterable[Bounds]) -> str:
    characters = list(title)
    for start, end in spans:
        characters[start:end] = _CUT * (end - start)
    marked = _BRACKETED.sub(_CUT, "".join(characters))
    title = _GAP.sub(lambda gap: " " if _CUT in gap[0] else gap[0], marked)
    return _SPACE_INSIDE_BRACKET.sub("", title.strip())


def find_terms(title: str, terms: Terms, *kinds: str) -> Iterator[re.Match[str]]:
    for kind in kinds:
        if terms.any_term[kind].search(title):
            yield from (each for pattern in terms.patterns[kind] for each in pattern.finditer(title) if each[0])


def _starts_name(term: re.Match[str], listings: Listings, terms: Terms) -> bool:
    """Does a term such as "New" open a name that the word lists lack? Then most listings have the same next word."""
    following = re.match(r" [^\W\d]+", term.string[term.end() :])
    if not following or key(term[0]) not in map(key, terms.name_starts):
        return False
    name = key(term[0] + following[0])
    return listings.count(name) >= len(listings) * 2 / 3 and listings.count_distinct(name) >= _FEWEST_WITNESSES
