"""Shopify products that have one vendor and one title, and that only their handles tell apart."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from shelftalk.text.clean import loose_words

Name = tuple[str, str]  # a product's brand and title
Variant = tuple[str, tuple[str, ...]]  # a handle, and the values of the options

_POSSESSIVE = re.compile(r"\b(men|women|kid|boy|girl)-?s\b")
_WORD_OR_YEAR = re.compile(r"[a-z']{2,}|(?:19|20)\d\d")  # Shopify itself ends a repeated handle in "-1" or "-2"
_MOST_WORDS = 3


def telling_words(names: Mapping[str, Name], variants: Iterable[Variant]) -> dict[Variant, str]:
    """For each variant that would read just like another product's, the words that only its handle has.

    `names` are by handle. `variants` is read only if two of them are the same.
    """
    handles_by_name = defaultdict(list)
    for handle, name in names.items():
        handles_by_name[name].append(handle)
    if len(handles_by_name) == len(names):
        return {}
    alike = defaultdict(set)
    for handle, values in variants:
        if handle in names and len(handles_by_name[names[handle]]) > 1:
            alike[names[handle], values].add(handle)
    found = {}
    for (name, values), handles in alike.items():
        in_all = set.intersection(*(set(_words(handle)) for handle in handles))
        for handle in handles:
            if words := _own_words(handle, name, in_all.union(loose_words(" ".join(values)))):
                found[handle, values] = words
    return found


def _words(handle: str) -> list[str]:
    return _POSSESSIVE.sub(r"\1's", handle.lower()).split("-")


def _own_words(handle: str, name: Name, known: set[str]) -> str:
    """A handle stays when its product is copied or renamed. So it counts only if it still has the whole title."""
    brand, title = name
    words = _words(handle)
    if "copy" in words or not set(loose_words(" ".join(words))).issuperset(loose_words(title)):
        return ""
    known = known.union(loose_words(f"{brand} {title}"))
    own = [word for word in words if _WORD_OR_YEAR.fullmatch(word) and known.isdisjoint((word, *loose_words(word)))]
    return " ".join(own[:_MOST_WORDS]).title().replace("'S", "'s")
