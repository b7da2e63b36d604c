"""A curated title without the numbers that no listing has. They would teach titles that fail the fact check."""

import re
from collections.abc import Sequence

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import atoms, has_digit, key, tokens
from shelftalk.tasks.product.systems.fusion.styles import Styled, put_together
from shelftalk.text.clean import one_line


def servable(styled: Sequence[Styled], source: Sequence[str], listings: Listings) -> list[Styled]:
    """A word with such a number loses the atoms that `source` lacks. If that does not help, it is left out."""
    *title, ending = styled
    kept: list[Styled] = []
    for word in _words(title):
        form = word
        if _has_unlisted_number(form, listings):
            form = [each for each in word if each.atom in source]
            if not form or _has_unlisted_number(form, listings):
                continue
        gap = word[0].gap if kept else ""
        kept += [form[0]._replace(gap=gap), *form[1:]]
    return [*kept, ending]


def _words(styled: Sequence[Styled]) -> list[list[Styled]]:
    words: list[list[Styled]] = []
    for each in styled:
        if not words or " " in each.gap:
            words.append([])
        words[-1].append(each)
    return words


def _has_unlisted_number(styled: Sequence[Styled], listings: Listings) -> bool:
    text = put_together(styled, spellings={})
    return any(has_digit(word) and not _is_listed(word, listings) for word in tokens(text))


def _is_listed(word: str, listings: Listings) -> bool:
    """Letters may be cut off, as in "QE65Q7F" for "qe65q7fam". Digits may not: "2GB" is not in "32gb"."""
    if listings.count(word):
        return True
    pattern = re.compile(r"(?<!\d)" + " ?".join(key(word)) + r"(?!\d)")
    titles = {form for title in set(listings.titles) for form in (title, one_line(title))}
    return any(pattern.search(" ".join(atoms(title))) for title in titles)
