"""The part of the fact check that tells the size of each piece from that of the whole package."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from shelftalk.text.amounts import COUNTING, Amount, Role
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

# From these weights up, "16 oz, 6 count" is the whole package's weight in 98 of 100 labels.
_PACKAGE_WEIGHT = {"ounce": 7, "gram": 200, "pound": 0.45, "kilogram": 0.2}
_OUTER_CONTAINERS = ("bag", "box", "case", "loaf", "pack", "package", "set", "tray")


def each_or_all(said: Parse, given: Parse) -> Iterator[str]:
    """Six of 16 ounces is not 16 ounces of six. Only where the input leaves no real doubt is one of them wrong."""
    if len(said.amounts) < 2:
        return
    stated = _Sizes(given)
    for first, second in pairwise(said.amounts):
        between = [token.text for token in said.tokens[first.span.stop : second.span.start]]
        if first.unit == "pack" and between == ["of"] and second.role == Role.SIZE:
            if stated.is_total(second, first.number) or stated.has_another_size(first.number, second):
                yield f"gives each of {first.number} the weight of them all"
        elif first.role == Role.SIZE and not between and second.follows_container and stated.is_each(first):
            yield f"gives all {second.number} the size of one"


class _Sizes:
    """What the input says of whether a size is that of each piece, or of them all."""

    def __init__(self, given: Parse) -> None:
        self._given = given
        self._forms = given.lexicon.container_forms

    def has_another_size(self, packs: str, size: Amount) -> bool:
        """Does the input say "4 x 30 g" where the title has "a 4 pack of 120 gram"?"""
        return self._in_packs.get((packs, size.unit), size.number) != size.number

    def is_each(self, size: Amount) -> bool:
        return (size.number, size.unit) in self._of_each

    def is_total(self, size: Amount, count: str) -> bool:
        counts = self._counting[count]
        if not counts or any(amount.role == Role.PACK for amount in counts) or self.is_each(size):
            return False
        counts_pieces = all(amount.unit == "piece" or amount.next_word == "slices" for amount in counts)
        if counts_pieces and size.unit in _PACKAGE_WEIGHT:
            return True
        return not self._in_own_containers and size.is_at_least(_PACKAGE_WEIGHT)

    @cached_property
    def _in_packs(self) -> dict[tuple[str, str], str]:
        """The size of one, by the number of packs and the unit."""
        sizes: dict[tuple[str, str], str] = {}
        for span in self._given.spans:
            match [token.text for token in span.readings[0] if token.kind != Kind.BREAK]:
                case [packs, "pack", size, unit]:
                    sizes.setdefault((packs, unit), size)
        return sizes

    @cached_property
    def _of_each(self) -> set[tuple[str, str]]:
        """The numbers and units of the sizes that stand before "each", or before a plural such as "cans"."""
        found = set()
        for amount in self._given.amounts:
            word = amount.next_word
            is_plural_container = self._forms.get(word, word) != word
            if is_plural_container or word == "each":
                found.add((amount.number, amount.unit))
        return found

    @cached_property
    def _counting(self) -> dict[str, list[Amount]]:
        """The amounts that count something, by their numbers."""
        found = defaultdict(list)
        for amount in self._given.amounts:
            if amount.role in COUNTING:
                found[amount.number].append(amount)
        return found

    @cached_property
    def _in_own_containers(self) -> bool:
        """Does the input name a container that holds one piece, such as a can?"""
        containers = (self._forms[text] for text in self._given.texts if text in self._forms)
        return any(container not in _OUTER_CONTAINERS for container in containers)
