"""Finds talk of condition, shipping and price in a title, and takes it out."""

import re
from collections.abc import Iterator

from shelftalk.listings.product import Listings, runs
from shelftalk.listings.tokens import key
from shelftalk.text.terms import Terms

_FEWEST_WITNESSES = 3
_CUT = "\0"  # no title has one
# A cut takes with it the brackets around it, and the signs that set it off.
_SIGNS = r"[\s!*~|,;:/•★☆✅–—\0]|(?<!\w)[-+&.]|[-.](?!\w)"
_BRACKETED = re.compile(rf"[(\[](?:{_SIGNS})*+[)\]]")
_GAP = re.compile(rf"(?:{_SIGNS})++")


def find_talk(title: str, listings: Listings, terms: Terms) -> list[re.Match[str]]:
    names = [name.span() for name in _matches(title, terms, "names")]
    found = [
        *(
            each
            for each in _matches(title, terms, "condition", "shipping", "price")
            if not _starts_name(each, listings, terms)
        ),
        *(each for each in _matches(title, terms, "doubtful") if listings.count(each[0]) <= len(listings) / 2),
    ]
    talk = [each for each in found if not any(start <= each.start() and each.end() <= end for start, end in names)]
    return sorted(talk, key=lambda each: (each.start(), -each.end()))


def without_talk(title: str, listings: Listings, terms: Terms) -> str:
    """Taking one term out can bring the words of another together, so it goes on until none is left."""
    while talk := find_talk(title, listings, terms):
        for each in talk:
            title = title[: each.start()] + _CUT * len(each[0]) + title[each.end() :]
        title = _GAP.sub(lambda gap: " " if _CUT in gap[0] else gap[0], _BRACKETED.sub(_CUT, title))
        title = re.sub(r"(?<=[(\[]) | (?=[)\]])", "", title.strip())
    return title


def _matches(title: str, terms: Terms, *kinds: str) -> Iterator[re.Match[str]]:
    return (each for kind in kinds for pattern in terms.patterns[kind] for each in pattern.finditer(title) if each[0])


def _starts_name(term: re.Match[str], listings: Listings, terms: Terms) -> bool:
    following = re.match(r" [^\W\d]+", term.string[term.end() :])
    if not following or key(term[0]) not in map(key, terms.name_starts):
        return False
    name = key(term[0] + following[0])
    return (
        listings.count(name) >= len(listings) * 2 / 3
        and sum(name in runs(title) for title in set(listings.titles)) >= _FEWEST_WITNESSES
    )
