"""Which descriptions to pretrain on, and which to hold out."""

from collections.abc import Iterable, Mapping, Sequence

from shelftalk.data.split import family
from shelftalk.storage.files import digest
from shelftalk.text.clean import plain

MIN_DESCRIPTIONS = 20
_MIN_WORDS = 4
_MAX_CHARACTERS = 20_000
_ONE_HELD_OUT_IN = 10


def choose_descriptions(
    rows: Iterable[Mapping[str, str]], keep_out: Sequence[Mapping[str, str]] = (), *, titles: bool = False
) -> list[str]:
    """Distinct plain texts, in an order that only their content decides, without those of the products `keep_out`.

    With `titles`, each title counts as one more description.
    """
    columns = ("description", "title") if titles else ("description",)
    families = {family(row["title"]) for row in keep_out}
    ids = {row["id"] for row in keep_out}

    def is_kept_out(row: Mapping[str, str]) -> bool:
        if row.get("title"):
            return family(row["title"]) in families
        return row.get("id") in ids  # ids of two files may meet by chance, so they count only where there is no title

    texts = {_clean(row, column) for row in rows if not is_kept_out(row) for column in columns}
    # Variants and resellers share one description.
    texts -= {_clean(row, column) for row in keep_out for column in columns}
    return sorted((text for text in texts if len(text.split()) >= _MIN_WORDS), key=digest)


def _clean(row: Mapping[str, str], column: str) -> str:
    return plain(row.get(column, "")[:_MAX_CHARACTERS])


def hold_out(texts: Sequence[str], at_most: int) -> tuple[Sequence[str], Sequence[str]]:
    """The texts to learn from, and those to measure on."""
    held = min(len(texts) // _ONE_HELD_OUT_IN, at_most)
    return texts[held:], texts[:held]
