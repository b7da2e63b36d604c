"""Puts telling words back into one product's title, so that it passes the fact check and keeps its length."""

from collections.abc import Iterable, Iterator, Set
from itertools import islice
from typing import NamedTuple

from shelftalk.core.results import Title
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS, faults
from shelftalk.tasks.voice.length.fitting import fit_to_length
from shelftalk.tasks.voice.neighbors.facts import Statement, read_statement
from shelftalk.tasks.voice.neighbors.phrases import Phrase, Telling, find_telling
from shelftalk.tasks.voice.neighbors.placing import Placed, with_phrase
from shelftalk.tasks.voice.neighbors.rivals import Rivals
from shelftalk.tasks.voice.own_words import own_words
from shelftalk.tasks.voice.systems.rules import system as rules
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import reader_of

# To follow up more rivals for each product would take time that grows with the square of their number.
_MOST_RIVALS = 200
_MOST_PHRASES = 3  # in one round
_MOST_TRIES = 3  # at a phrase that fits a limit on words


class _Option(NamedTuple):
    title: Title
    added: str
    holders: Set[int]


class Draft:
    """A product's title, while it is told from its neighbors'."""

    def __init__(self, row: Row, title: Title, lexicon: Lexicon, max_words: int | None) -> None:
        self.row = row
        self.title = title
        self._lexicon = lexicon
        self._max_words = max_words
        self._put_back: list[str] = []

    def lacks_a_telling_fact(self, rivals: Rivals) -> bool:
        return bool(find_telling(read_statement(self.row, self._lexicon), self.title.text, rivals))

    def tell_from(self, rivals: Rivals, *, with_stock_numbers: bool) -> bool:
        """Adds phrases until the title fits no rival. Says whether it added any.

        Under a limit on words, or among very many rivals, it adds one, which is often enough for a title of its own.
        """
        statement = read_statement(self.row, self._lexicon)
        left: Set[int] = rivals.everyone  # those that the title could stand for
        for _ in range(1 if self._max_words else _MOST_PHRASES):
            found = find_telling(statement, self.title.text, rivals)
            allowed = (telling for telling in found if with_stock_numbers or not telling.is_stock_number)
            option = self._best((telling for telling in allowed if not left <= telling.holders), statement)
            if option is None:
                break
            self.title = option.title
            self._put_back.append(option.added)
            left = option.holders if left is rivals.everyone else left & option.holders
            if not 1 < len(left) <= _MOST_RIVALS:
                break
        return left is not rivals.everyone

    def follow(self, twin: "Draft") -> bool:
        """Takes the title of the same product, written in another way, unless the fact check refuses it."""
        if self._adds_a_fault(twin.title.text):
            return False
        self._put_back = list(twin._put_back)
        self.title = self._fitted(twin.title.text, self._put_back)
        return True

    def _best(self, useful: Iterable[Telling], statement: Statement) -> _Option | None:
        """The first that fits, or else the shortest."""
        too_long = []
        options = (option for telling in useful if (option := self._option(telling, statement)))
        for option in islice(options, _MOST_TRIES):
            if option.title.status != "too_long":
                return option
            too_long.append(option)
        return min(too_long, key=lambda option: len(option.title.text.split()), default=None)

    def _option(self, telling: Telling, statement: Statement) -> _Option | None:
        """With the fullest phrase for which no other word has to go, or else the shortest."""
        placed = None
        for phrase in telling.phrases:
            placed = self._first_faultless(with_phrase(self.title.text, phrase, statement)) or placed
            if placed and len(placed.title.split()) <= (self._max_words or MAX_WORDS):
                break
        placed = placed or self._first_faultless(self._written_anew(telling.phrases[-1]))
        if placed is None:
            return None
        return _Option(self._fitted(placed.title, [*self._put_back, placed.added]), placed.added, telling.holders)

    def _written_anew(self, phrase: Phrase) -> Iterator[Placed]:
        """For a phrase that has no place in the title: the titles of the fallbacks, if they have it."""
        parse = reader_of(self._lexicon).read(self.row)
        added = " ".join(phrase.words)
        for title in (rules.say(parse).title, own_words(parse)):
            if all(f" {words} " in f" {title} " for words in (*self._put_back, added)):
                yield Placed(title, added)

    def _first_faultless(self, placed: Iterable[Placed]) -> Placed | None:
        return next((each for each in placed if not self._adds_a_fault(each.title)), None)

    def _adds_a_fault(self, text: str) -> bool:
        """A title in the input's own words was never checked, and may have one already."""
        reader = reader_of(self._lexicon)
        given = reader.read(self.row)
        found = set(faults(text, given, reader))
        return bool(found) and not found.issubset(faults(self.title.text, given, reader))

    def _fitted(self, text: str, keep: list[str]) -> Title:
        longer = self.title._replace(text=text)
        fitted = fit_to_length(self.row, longer, self._max_words or MAX_WORDS, self._lexicon, keep)
        # With no limit from the user, a title may be as long as its facts need.
        return fitted if self._max_words else fitted._replace(status=longer.status, reason=longer.reason)
