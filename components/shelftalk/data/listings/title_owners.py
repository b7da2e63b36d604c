"""Which titles of a file stand for more than one product."""

from shelftalk.text.clean import one_line


class TitleOwners:
    """It holds hashes, as there may be millions of titles. Case and spacing tell no titles apart."""

    def __init__(self) -> None:
        self._first_owners: dict[int, int] = {}
        self._shared: set[int] = set()

    def add(self, title: str, owner: str) -> None:
        name = _hash_of(title)
        if self._first_owners.setdefault(name, hash(owner)) != hash(owner):
            self._shared.add(name)

    def is_shared(self, title: str) -> bool:
        return bool(self._shared) and _hash_of(title) in self._shared


def _hash_of(title: str) -> int:
    return hash(one_line(title).casefold())
