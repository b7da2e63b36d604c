"""Which words of a product's input tell it from the products that have its title."""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from typing import NamedTuple

from shelftalk.tasks.voice.neighbors.facts import LABELS, Part, Piece, Statement, split_compounds
from shelftalk.tasks.voice.systems.rules.parts import spoken_words
from shelftalk.text.clean import loose_words
from shelftalk.text.grammar import plural
from shelftalk.text.spans import Kind, spoken

# What follows one of these is about another thing, or is a limit: "with red handle", "under 8 kilogram".
OPENS_A_CLAUSE = ("fits", "for", "from", "holds", "includes", "over", "supports", "under", "up", "with", "without")
_SHORT_PHRASE = 4  # words
# Following up more rivals than this would take time that grows with the square of their number.
_MOST_RIVALS = 200
_CODE = re.compile(r"(?=(?:\D*\d){3})\S*[^\W\d]\S*|\d{5,}|0\d+|\d+(?:-\d+)+")  # "sc-140", "204417"


class Phrase(NamedTuple):
    words: list[str]
    before: str  # the word before it in the input, if the title has that one
    after: str


class Telling(NamedTuple):
    """A piece that the title lacks, and that some of the other products lack too."""

    holders: Set[int]  # the products that have it
    is_code: bool
    phrases: list[Phrase]  # the ways to say it, the fullest first


class Rivals(NamedTuple):
    """Different products with one title, by their numbers."""

    everyone: Set[int]
    holders: Mapping[str, Set[int]]  # of each fact
    compounds: Mapping[str, tuple[str, str]]

    def holding(self, piece: Piece) -> Set[int]:
        """Those that have its rarest fact."""
        facts = sorted(split_compounds(piece.facts, self.compounds))
        return min((self.holders.get(fact, self.everyone) for fact in facts), key=len, default=self.everyone)


def find_telling(statement: Statement, title: str, rivals: Rivals) -> list[Telling]:
    """The most telling first. A stock number comes last, since no shopper knows a product by it."""
    is_said = _said_in(title, statement)
    found = []
    for part in statement.parts:
        for run in _unsaid_runs(part, is_said):
            for seed in _seeds(part, run, rivals):
                words = _words(statement, part, seed)
                is_code = any(_CODE.fullmatch(word) for word in words) and len(words) == 1
                found.append(Telling(rivals.holding(part[seed[0]]), is_code, _phrases(statement, part, run, seed)))
    return sorted(found, key=lambda telling: (telling.is_code, len(telling.holders)))


def is_enough(left: Set[int]) -> bool:
    """`left` are the products that fit all that has been put back. Very many are told apart in the next round."""
    return len(left) == 1 or len(left) > _MOST_RIVALS


def _said_in(title: str, statement: Statement) -> Callable[[Piece], bool]:
    def comparable(text: str) -> str:
        return " " + " ".join(map(plural, loose_words(text))) + " "

    said = comparable(title)

    def is_said(piece: Piece) -> bool:
        owner = statement.parse.owners[piece.places[0]]
        wordings = [" ".join(statement.texts(piece))]
        if len(piece.places) == len(owner.readings[0]):
            wordings += filter(None, map(spoken, owner.readings[1:]))
        wordings += [fact.removesuffix(" count") for fact in piece.facts if fact.endswith(" count")]
        return any(comparable(wording) in said for wording in wordings)

    return is_said


def _unsaid_runs(part: Part, is_said: Callable[[Piece], bool]) -> Iterator[range]:
    """The positions in `part` between the facts that the title has."""
    start = 0
    for position, piece in enumerate(part):
        if piece.facts and is_said(piece):
            yield range(start, position)
            start = position + 1
    yield range(start, len(part))


def _seeds(part: Part, run: range, rivals: Rivals) -> list[range]:
    """The telling stretches of a run. Neighboring words that are equally rare are likely one name: "costa rican"."""
    seeds: list[range] = []
    last_count = 0
    for position in run:
        if not part[position].facts:
            continue
        count = len(rivals.holding(part[position]))
        if count < len(rivals.everyone):
            continues = count == last_count and position - seeds[-1].start < _SHORT_PHRASE
            start = seeds.pop().start if continues else position
            seeds.append(range(start, position + 1))
        last_count = count
    return seeds


def _phrases(statement: Statement, part: Part, run: range, seed: range) -> list[Phrase]:
    """The whole run if it is short, and then the least that can stand alone."""
    least = _with_context(statement, part, run, seed)
    is_short = len(_words(statement, part, run)) <= _SHORT_PHRASE
    stretches = [run, least] if is_short and run != least else [least]
    return [_phrase(statement, part, run, stretch) for stretch in stretches]


def _with_context(statement: Statement, part: Part, run: range, seed: range) -> range:
    """A bare number or letter needs its neighbors ("stage 2", "3 way"), and a shade its color ("sky blue")."""
    start, stop = seed.start, seed.stop
    if start > run.start and (_is_bare(statement, part[start]) or statement.texts(part[start - 1])[-1] in LABELS):
        start -= 1
    if stop < run.stop and part[stop].facts:
        ends_a_color = statement.texts(part[stop])[0] in statement.parse.lexicon.colors
        if ends_a_color or _is_bare(statement, part[stop - 1]):
            stop += 1
    opening = _clause_opening(statement, part, range(run.start, start))
    if opening is not None and start - opening <= _SHORT_PHRASE:
        start = opening
    if opening is not None and run.stop - stop <= 2:  # the clause's noun: "with red handle"
        stop = run.stop
    return range(start, stop)


def _is_bare(statement: Statement, piece: Piece) -> bool:
    [text, *others] = statement.texts(piece)
    return not others and (len(text) == 1 or statement.parse.tokens[piece.places[0]].kind == Kind.NUMBER)


def _clause_opening(statement: Statement, part: Part, positions: range) -> int | None:
    openings = (position for position in reversed(positions) if statement.texts(part[position])[0] in OPENS_A_CLAUSE)
    return next(openings, None)


def _phrase(statement: Statement, part: Part, run: range, stretch: range) -> Phrase:
    words = _words(statement, part, stretch)
    opening = _clause_opening(statement, part, range(run.start, stretch.start))
    if opening is not None and words[0] not in OPENS_A_CLAUSE:
        words = _words(statement, part, range(opening, opening + 1)) + words
    if words[0] in statement.parse.lexicon.containers and len(words) == 1 and len(part) == 1:
        return Phrase(["in", "a", *words], "", "")
    before = statement.texts(part[run.start - 1])[-1] if run.start else ""
    after = statement.texts(part[run.stop])[0] if run.stop < len(part) else ""
    return Phrase(words, before, after)


def _words(statement: Statement, part: Part, positions: range) -> list[str]:
    tokens = statement.parse.tokens
    places = [at for position in positions for at in part[position].places]
    said = [at for at in places if tokens[at].kind != Kind.BREAK or (tokens[at].text == "/" and at != places[-1])]
    while said and tokens[said[0]].kind == Kind.BREAK:
        said.pop(0)
    return " ".join(spoken_words(statement.parse, said)).split()
