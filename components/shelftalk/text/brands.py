"""A brand's name, however it is spelled."""

from functools import lru_cache

from shelftalk.text.clean import WORD, loose_words


@lru_cache(maxsize=100_000)
def brand_key(name: str) -> str:
    """One key for "Ben & Jerry's" and "ben and jerrys"."""
    return "".join(word for word in loose_words(name) if word not in ("and", "plus"))


def find_brand(title: str, brand: str) -> tuple[int, int] | None:
    """Where `title` names `brand`, whatever its case, accents, spaces and punctuation."""
    wanted = brand_key(brand)
    if not wanted:
        return None
    parts = list(WORD.finditer(title))
    keys = [brand_key(part[0]) for part in parts]
    for first, part in enumerate(parts):
        seen = ""
        for last in range(first, len(parts)):
            seen += keys[last]
            if seen == wanted or (seen == wanted + "s" and parts[last][0].lower().endswith("'s")):
                return part.start(), parts[last].end()
            if not seen or not wanted.startswith(seen):
                break
    return None
