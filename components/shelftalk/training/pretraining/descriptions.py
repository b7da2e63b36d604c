"""Which descriptions to pretrain on, and which to hold out."""

from collections.abc import Iterable, Mapping, Sequence

from shelftalk.data.split import family
from shelftalk.storage.files import digest
from shelftalk.text.clean import plain

MIN_DESCRIPTIONS = 20
_MIN_WORDS = 4
_MAX_CHARACTERS = 20_000


def choose_descriptions(rows: Iterable[Mapping[str, str]], keep_out: Sequence[Mapping[str, str]] = ()) -> list[str]:
    """Distinct plain texts, in an order that only their content decides, without those of the products `keep_out`."""
    families, ids = {family(row["title"]) for row in keep_out}, {row["id"] for row in keep_out}
    texts = {
        _clean(row)
        for row in rows
        # Ids of two files may meet by chance, so they count only where there is no title.
        if not (family(row["title"]) in families if row.get("title") else row.get("id") in ids)
    }
    # Variants and resellers share one description.
    texts -= {_clean(row) for row in keep_out}
    return sorted((text for text in texts if len(text.split()) >= _MIN_WORDS), key=digest)


def _clean(row: Mapping[str, str]) -> str:
    return plain(row.get("description", "")[:_MAX_CHARACTERS])


def hold_out(texts: Sequence[str], at_most: int) -> tuple[Sequence[str], Sequence[str]]:
    """The texts to learn from, and those to measure on."""
    held = min(len(texts) // 10, at_most)
    return texts[held:], texts[:held]
