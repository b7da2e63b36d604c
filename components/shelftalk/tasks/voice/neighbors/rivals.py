"""Different products that have one title, and which of them state each fact."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set

from shelftalk.tasks.voice.neighbors.facts import Piece, split_compounds


class Rivals:
    """A product is known by its number in `facts`."""

    def __init__(self, facts: Sequence[Set[str]], compounds: Mapping[str, tuple[str, str]]) -> None:
        self.everyone = frozenset(range(len(facts)))
        self._compounds = compounds
        self._holders: dict[str, set[int]] = defaultdict(set)
        for number, stated in enumerate(facts):
            for fact in stated:
                self._holders[fact].add(number)

    def holding(self, piece: Piece) -> Set[int]:
        """Those that state the piece's rarest fact."""
        facts = sorted(split_compounds(piece.facts, self._compounds))
        return min((self._holders[fact] for fact in facts), key=len, default=self.everyone)

    def is_telling(self, piece: Piece) -> bool:
        return len(self.holding(piece)) < len(self.everyone)
