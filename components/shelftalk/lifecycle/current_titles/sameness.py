"""When two products count as having the same title."""

import hashlib
from functools import lru_cache

from shelftalk.core.neighbors import sound_of
from shelftalk.core.task import Task

_KEY_BYTES = 8  # the most that SQLite stores as a number


def title_key(task: Task, title: str) -> int | None:
    """Equal for titles that a shopper cannot tell apart. None for a row without a title."""
    # A product title is read, and a voice title is heard.
    return _key(title, is_heard=not task.item_kind.has_listings) if title else None


@lru_cache(maxsize=50_000)  # each request asks again for every pin
def _key(title: str, *, is_heard: bool) -> int:
    text = sound_of(title) if is_heard else title
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=_KEY_BYTES).digest(), signed=True)
