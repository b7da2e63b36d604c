"""What a search finds. Texts and queries are both cut into plain words, so no query can hold an operator.

A row is found if its words contain each part of the query. An index of every three characters in a row (a trigram)
names the few rows that need to be read.
"""

import re
from collections.abc import Iterable, Iterator

from shelftalk.text.clean import loose_words, one_line

LONGEST_QUERY = 200
_TRIGRAM = 3
_QUOTED = re.compile(r'(?<!\w)"([^"]*)"')  # after a number, the mark means inches


def searchable(texts: Iterable[str]) -> str:
    """Their words, each between two spaces."""
    text = one_line(" ".join(texts))
    # "DCD-771" is found by "dcd771" too.
    joined = [token.replace("-", "") for token in text.split() if "-" in token]
    return f" {' '.join(loose_words(' '.join([text, *joined])))} "


def status_mark(status: str) -> str:
    """A trigram that no text has. With it, the index finds a rare status among the rows of a common word."""
    return f"[{status[0]}]"


def query_parts(query: str) -> list[str]:
    """The texts that a row's `searchable` words must all contain."""
    query = one_line(query)
    phrases = (loose_words(quoted) for quoted in _QUOTED.findall(query))
    parts = [f" {' '.join(words)} " for words in phrases if words]
    parts += map(_part_for, loose_words(_QUOTED.sub(" ", query)))
    return list(dict.fromkeys(parts))


def _part_for(word: str) -> str:
    """Spaces make a short word as long as a trigram. So one character is a whole word, and two are a word's start."""
    if len(word) == 1:
        return f" {word} "
    return f" {word}" if len(word) < _TRIGRAM else word


def match_expression(parts: Iterable[str]) -> str:
    """For SQLite's FTS5. It matches every row that contains the parts, and may match a few more."""
    trigrams = dict.fromkeys(trigram for part in parts for trigram in _trigrams(part))
    return " AND ".join(f'"{trigram}"' for trigram in trigrams)


def _trigrams(text: str) -> Iterator[str]:
    return (text[start : start + _TRIGRAM] for start in range(len(text) - _TRIGRAM + 1))
