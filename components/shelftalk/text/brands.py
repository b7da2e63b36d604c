"""A brand's name, however it is spelled."""

from shelftalk.text.clean import WORD, loose_words
from shelftalk.text.remembered import remembered


@remembered
def brand_key(name: str) -> str:
    """One key for "Ben & Jerry's" and "ben and jerrys"."""
    return "".join(word for word in loose_words(name) if word not in ("and", "plus"))


def find_brand(title: str, brand: str) -> tuple[int, int] | None:
    """Where `title` names `brand`, whatever its case, accents, spaces and punctuation."""
    wanted = brand_key(brand)
    if not wanted:
        return None
    for first in WORD.finditer(title):
        key = brand_key(first[0])
        if key and (wanted + "s").startswith(key) and (end := _end_of_brand(title, first.start(), wanted)):
            return first.start(), end
    return None


def _end_of_brand(title: str, start: int, wanted: str) -> int | None:
    """If the words from `start` on spell the key `wanted`."""
    seen = ""
    for part in WORD.finditer(title, start):
        seen += brand_key(part[0])
        if seen == wanted or (seen == wanted + "s" and part[0].lower().endswith("'s")):
            return part.end()
        if not wanted.startswith(seen):
            break
    return None
