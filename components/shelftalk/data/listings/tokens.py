"""Listing titles in pieces of three sizes. Nothing here knows a language.

"Sony KD-55XF" has the tokens "Sony" and "KD-55XF", the atoms "sony", "kd", "55" and "xf", and the key "sonykd55xf".
"""

import re
from functools import lru_cache

from shelftalk.text.clean import fold

_TOKEN = re.compile(r"[^\W_]+(?:(?:[-/'’]|(?<=\d)[.,](?=\d))[^\W_]+)*\+?|\S")
ATOM = re.compile(r"\d+|[^\W\d_]+")


def tokens(title: str) -> list[str]:
    """Words and signs. An identifier such as "DM-234/5" stays whole."""
    return _TOKEN.findall(title)


def atoms(text: str) -> list[str]:
    """Folded runs of letters and of digits: kd, 55, xf, 8096."""
    return ATOM.findall(fold(text))


@lru_cache(maxsize=200_000)
def key(text: str) -> str:
    """The same for "KD-55XF8096" and "kd55 xf 8096". It is empty for a sign."""
    return "".join(atoms(text))


@lru_cache(maxsize=100_000)
def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
