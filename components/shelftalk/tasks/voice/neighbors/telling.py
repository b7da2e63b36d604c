"""Gives products that got one title a title each, if their inputs differ in a fact."""

from collections import defaultdict
from collections.abc import Sequence

from shelftalk.core.neighbors import as_shared, is_pin, sound_of
from shelftalk.core.results import Title
from shelftalk.data.rows import PRODUCT_COLUMNS, Row
from shelftalk.tasks.voice.neighbors.facts import read_statement, split_compounds
from shelftalk.tasks.voice.neighbors.repair import Draft
from shelftalk.tasks.voice.neighbors.rivals import Rivals
from shelftalk.text.lexicon import Lexicon

_MOST_ROUNDS = 12
Product = tuple[Draft, ...]  # the rows that state the same facts
Clash = tuple[Product, ...]  # different products whose titles sound the same


def tell_apart(group: Sequence[tuple[Row, Title]], lexicon: Lexicon, max_words: int | None) -> list[Title]:
    """A title for each of the group, in order. One that is still another product's too says so in its reason."""
    drafts = [Draft(row, title, lexicon, max_words) for row, title in group]
    neighbors = _Neighbors(sorted(drafts, key=_by_input), lexicon)
    hopeless: set[Clash] = set()
    # What is put back may leave some of the products alike, or give one the title of a third.
    for _ in range(_MOST_ROUNDS):
        clashes = [clash for clash in neighbors.clashes() if clash not in hopeless]
        if not clashes:
            break
        hopeless.update(clash for clash in clashes if not neighbors.repair(clash))
    for clash in neighbors.clashes():
        neighbors.mark(clash)
    return [draft.title for draft in drafts]


def _by_input(draft: Draft) -> tuple[list[str], Title]:
    """So that the order of a file decides nothing."""
    return [draft.row.get(column, "") for column in PRODUCT_COLUMNS], draft.title


class _Neighbors:
    def __init__(self, drafts: Sequence[Draft], lexicon: Lexicon) -> None:
        # Only the facts are kept, as the parses of a very large group would fill the memory.
        as_written = {}
        compounds: dict[str, tuple[str, str]] = {}
        for draft in drafts:
            statement = read_statement(draft.row, lexicon)
            as_written[draft] = statement.facts()
            compounds.update(statement.compounds())
        stated = {fact for facts in as_written.values() for fact in facts}
        self._compounds = {fact: words for fact, words in compounds.items() if stated.issuperset((fact, *words))}
        self._facts = {draft: split_compounds(facts, self._compounds) for draft, facts in as_written.items()}

    def clashes(self) -> list[Clash]:
        by_sound: dict[str, dict[frozenset[str], list[Draft]]] = defaultdict(dict)
        for draft, facts in self._facts.items():
            by_sound[sound_of(draft.title.text)].setdefault(facts, []).append(draft)
        return [tuple(map(tuple, products.values())) for products in by_sound.values() if len(products) > 1]

    def repair(self, clash: Clash) -> bool:
        """Says whether any title has changed. Stock numbers are said only where no other words can be."""
        rivals = self._rivals(clash)
        for with_stock_numbers in (False, True):
            changed = [_repair(product, rivals, with_stock_numbers) for product in clash]
            if any(changed):
                return True
        return False

    def mark(self, clash: Clash) -> None:
        """If the title says all that the inputs differ in, they are one product in two wordings."""
        rivals = self._rivals(clash)
        drafts = [draft for product in clash for draft in product]
        if any(draft.lacks_a_telling_fact(rivals) for draft in drafts):
            for draft in drafts:
                draft.title = as_shared(draft.title)

    def _rivals(self, clash: Clash) -> Rivals:
        return Rivals([self._facts[product[0]] for product in clash], self._compounds)


def _repair(product: Product, rivals: Rivals, with_stock_numbers: bool) -> bool:
    """Its rows keep one title if they can. Says whether any has changed."""
    repaired = None
    for draft in product:
        if is_pin(draft.title) or (repaired and draft.follow(repaired)):
            continue
        if draft.tell_from(rivals, with_stock_numbers=with_stock_numbers):
            repaired = repaired or draft
    return repaired is not None
