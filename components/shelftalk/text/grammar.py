"""The little English that a spoken title needs: plurals and articles."""

import re

from shelftalk.text.clean import fold
from shelftalk.text.remembered import remembered

_IRREGULAR = {
    "foot": "feet",
    "half": "halves",
    "knife": "knives",
    "leaf": "leaves",
    "loaf": "loaves",
    "mango": "mangoes",
    "potato": "potatoes",
    "scarf": "scarves",
    "shelf": "shelves",
    "tomato": "tomatoes",
}
_VOWEL_SOUND = re.compile(
    r"""8 | 1[18](?:\d{3})*(?!\d)                # eight, eighty, eleven, eighteen thousand
    | hour | honest | honor | heirloom | herb
    | (?!uni(?!n|m)|u[bklrstx][aeiou]|u[sv]b?\b|u\b|ux|eu|ewe|one\b|once)[aeiou]
    | (?!mrs?\b|st\b|sgt|mc)[fhlmnrsx][b-df-hj-np-tv-xz]{0,3}(?![a-z'])  # said letter by letter: "hp", "m and s"
    | led\b""",
    re.VERBOSE,
)


@remembered
def plural(noun: str) -> str:
    """The plural of a noun phrase's last word. One that looks plural already is left alone."""
    head, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        return head + space + _IRREGULAR[last]
    if is_plural(last) or not last[-1:].isalpha() or last.endswith(("'s", "hertz", "percent", "horsepower")):
        return noun
    if last.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    if re.search(r"[^aeiou]y$", last):
        return noun[:-1] + "ies"
    return noun + "s"


def is_plural(word: str) -> bool:
    return word == "feet" or (len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "'s")))


def article(phrase: str) -> str:
    return "an" if _VOWEL_SOUND.match(fold(phrase)) else "a"
