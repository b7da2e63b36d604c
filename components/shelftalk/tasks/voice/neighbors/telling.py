"""Gives products that got one title a title each, if their inputs differ in a fact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from shelftalk.core.neighbors import as_shared, is_pin, sound_of
from shelftalk.core.results import Title
from shelftalk.data.rows import PRODUCT_COLUMNS, Row
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS, faults
from shelftalk.tasks.voice.length.fitting import fit_to_length
from shelftalk.tasks.voice.neighbors.facts import Statement, read_statement, split_compounds
from shelftalk.tasks.voice.neighbors.phrases import Phrase, Rivals, Telling, find_telling, is_enough
from shelftalk.tasks.voice.neighbors.placing import with_phrase
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import reader_of

_MOST_ROUNDS = 12


@dataclass(eq=False)
class _Member:
    row: Row
    title: Title
    facts: frozenset[str] = frozenset()
    put_back: list[str] = field(default_factory=list)


_Product = list[_Member]  # that state the same facts


def tell_apart(group: Sequence[tuple[Row, Title]], lexicon: Lexicon, max_words: int | None) -> list[Title]:
    """A title for each of the group, in order. One that is still another product's too says so in its reason."""
    members = [_Member(row, title) for row, title in group]
    in_order = sorted(members, key=lambda member: [member.row.get(column, "") for column in PRODUCT_COLUMNS])
    repair = _Repair(in_order, lexicon, max_words)
    tried: set[tuple[_Member, ...]] = set()
    # What is put back may leave some of the products alike, or give one the title of a third.
    for _ in range(_MOST_ROUNDS):
        untried = [products for products in _sounding_alike(in_order) if _members_of(products) not in tried]
        for products in untried:
            if not repair.put_back(products):
                tried.add(_members_of(products))
        if not untried:
            break
    for products in _sounding_alike(in_order):
        for member in _members_of(products):
            member.title = as_shared(member.title)
    return [member.title for member in members]


def _sounding_alike(members: Sequence[_Member]) -> list[list[_Product]]:
    """For each title that several products have, those products."""
    by_sound: dict[str, dict[frozenset[str], _Product]] = defaultdict(dict)
    for member in members:
        by_sound[sound_of(member.title.text)].setdefault(member.facts, []).append(member)
    return [list(products.values()) for products in by_sound.values() if len(products) > 1]


def _members_of(products: list[_Product]) -> tuple[_Member, ...]:
    return tuple(member for product in products for member in product)


class _Repair:
    def __init__(self, members: Sequence[_Member], lexicon: Lexicon, max_words: int | None) -> None:
        self._lexicon = lexicon
        self._max_words = max_words
        # Only the facts are kept, as the parses of a very large group would fill the memory.
        compounds: dict[str, tuple[str, str]] = {}
        for member in members:
            statement = read_statement(member.row, lexicon)
            member.facts = statement.facts()
            compounds.update(statement.compounds())
        stated = {fact for member in members for fact in member.facts}
        self._compounds = {fact: words for fact, words in compounds.items() if stated.issuperset((fact, *words))}
        for member in members:
            member.facts = split_compounds(member.facts, self._compounds)

    def put_back(self, products: list[_Product]) -> bool:
        """Whether any title has changed. Stock numbers are said only where no other words can be."""
        holders = defaultdict(set)
        for number, product in enumerate(products):
            for fact in product[0].facts:
                holders[fact].add(number)
        rivals = Rivals(set(range(len(products))), holders, self._compounds)
        for with_codes in (False, True):
            changed = [self._repair_product(product, rivals, with_codes) for product in products]
            if any(changed):
                return True
        return False

    def _repair_product(self, product: _Product, rivals: Rivals, with_codes: bool) -> bool:
        """Its members keep one title, unless the fact check of one refuses the wording of another."""
        first: _Member | None = None
        changed = False
        for member in product:
            if is_pin(member.title):
                continue
            if first and not self._new_faults(first.title.text, member):
                self._follow(member, first)
            elif self._repair_member(member, rivals, with_codes):
                first = first or member
                changed = True
        return changed

    def _follow(self, member: _Member, first: _Member) -> None:
        member.put_back = list(first.put_back)
        member.title = self._fitted(member, first.title.text, member.put_back)

    def _repair_member(self, member: _Member, rivals: Rivals, with_codes: bool) -> bool:
        statement = read_statement(member.row, self._lexicon)
        left: Set[int] = rivals.everyone  # the products that the title could still stand for
        while True:
            useful = (
                telling
                for telling in find_telling(statement, member.title.text, rivals)
                if (with_codes or not telling.is_code) and not left <= telling.holders
            )
            said = next((telling for telling in useful if self._say(member, telling, statement)), None)
            if said is None:
                break
            left = said.holders if left is rivals.everyone else left & said.holders
            if is_enough(left):
                break
        return left is not rivals.everyone

    def _say(self, member: _Member, telling: Telling, statement: Statement) -> bool:
        """Takes the fullest phrase for which no other word has to go, or else the shortest."""
        chosen = None
        for phrase in telling.phrases:
            chosen = next(self._checked(member, phrase, statement), chosen)
            if chosen and len(chosen[0].split()) <= (self._max_words or MAX_WORDS):
                break
        if chosen is None:
            return False
        text, added = chosen
        member.put_back.append(added)
        member.title = self._fitted(member, text, member.put_back)
        return True

    def _checked(self, member: _Member, phrase: Phrase, statement: Statement) -> Iterator[tuple[str, str]]:
        placed = with_phrase(member.title.text, phrase, statement)
        return ((text, added) for text, added in placed if not self._new_faults(text, member))

    def _new_faults(self, text: str, member: _Member) -> set[str]:
        """A title in the input's own words was never checked, and may have a fault already."""
        reader = reader_of(self._lexicon)
        given = reader.read(member.row)
        found = set(faults(text, given, reader))
        return found and found.difference(faults(member.title.text, given, reader))

    def _fitted(self, member: _Member, text: str, keep: list[str]) -> Title:
        longer = member.title._replace(text=text)
        fitted = fit_to_length(member.row, longer, self._max_words or MAX_WORDS, self._lexicon, keep)
        # With no limit from the user, a title may be as long as its facts need.
        return fitted if self._max_words else longer._replace(text=fitted.text)
