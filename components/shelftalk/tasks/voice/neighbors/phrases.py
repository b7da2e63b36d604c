"""Which words of a product's input tell it from the other products that have its title.

A "position" is an index into a part. A "run" is the positions between two facts that the title says.
"""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from shelftalk.tasks.voice.neighbors.facts import LABELS, Part, Piece, Statement
from shelftalk.tasks.voice.neighbors.rivals import Rivals
from shelftalk.tasks.voice.systems.rules.later_parts import tells_variants_apart
from shelftalk.text.clean import loose_words
from shelftalk.text.grammar import article, plural
from shelftalk.text.spans import Kind, spoken

_ABOUT_ANOTHER_THING = ("featuring", "fits", "for", "from", "includes", "including", "with", "without")
_LIMIT = re.compile(r"(?:holds|over|supports|under|up to) \d")
_LONGEST_NAME = 4  # pieces, as of a flavor or a place
_SHORT_RUN = 2  # pieces with a fact, which are more likely one term than two: "heavy duty"
_STOCK_NUMBER = re.compile(r"(?=(?:\D*\d){3})\S*[^\W\d]\S*|\d{5,}|0\d+|\d+(?:-\d+)+")  # "sc-140", "204417"


class Phrase(NamedTuple):
    words: list[str]
    # The words on each side in its part of the input, the nearest first. The title has that one.
    before: list[str]
    after: list[str]


class Telling(NamedTuple):
    """Something that the title leaves out, and that not all of the rivals state."""

    holders: Set[int]  # the rivals that do
    is_stock_number: bool
    is_amount_or_color: bool
    phrases: list[Phrase]  # the ways to say it, the fullest first


def opens_a_clause(words: Sequence[str]) -> bool:
    """What follows is about another thing, or is a limit: "with red handle", "under 8 kilogram"."""
    return bool(words) and (words[0] in _ABOUT_ANOTHER_THING or bool(_LIMIT.match(" ".join(words))))


def find_telling(statement: Statement, title: str, rivals: Rivals) -> list[Telling]:
    """The rarest first."""
    said = _comparable(title)
    found = []
    for part in statement.parts:
        is_said = [_is_said(piece, said, statement, rivals) for piece in part]
        for run in _runs(is_said):
            for core in _telling_stretches(statement, part, run, rivals):
                first = part[core.start]
                telling = Telling(
                    holders=rivals.holding(first),
                    is_stock_number=_is_stock_number(statement, first),
                    is_amount_or_color=tells_variants_apart(statement.parse, list(first.places)),
                    phrases=[_phrase(statement, part, run, each) for each in _stretches(statement, part, run, core)],
                )
                found.append(telling)
    return sorted(found, key=lambda telling: (len(telling.holders), not telling.is_amount_or_color))


def _comparable(text: str) -> str:
    return " " + " ".join(map(plural, loose_words(text))) + " "


def _is_said(piece: Piece, said: str, statement: Statement, rivals: Rivals) -> bool:
    """In any reading. Of an amount that tells nothing, the number is enough."""
    if not piece.facts:
        return False
    parse = statement.parse
    readings = parse.owners[piece.places[0]].readings
    wordings = [" ".join(statement.texts(piece))]
    if len(piece.places) == len(readings[0]):
        wordings += filter(None, map(spoken, readings[1:]))
    if piece.facts[0].endswith(" count") or not rivals.is_telling(piece):
        wordings += [parse.tokens[at].text for at in piece.places if parse.tokens[at].kind == Kind.NUMBER]
    return any(_comparable(wording) in said for wording in wordings)


def _runs(is_said: list[bool]) -> Iterator[range]:
    start = 0
    for position, said in enumerate([*is_said, True]):
        if said:
            yield range(start, position)
            start = position + 1


def _telling_stretches(statement: Statement, part: Part, run: range, rivals: Rivals) -> list[range]:
    """Words side by side that are equally rare are likely one name, and stay together: "costa rican"."""
    stretches: list[range] = []
    last_count = 0  # of the holders of the last fact, if the next may join it
    for position in run:
        piece = part[position]
        if not piece.facts:
            continue
        count = len(rivals.holding(piece))
        stands_alone = _is_stock_number(statement, piece) or _has_unit(statement, piece)
        if rivals.is_telling(piece):
            joins = count == last_count and not stands_alone and position - stretches[-1].start < _LONGEST_NAME
            start = stretches.pop().start if joins else position
            stretches.append(range(start, position + 1))
        last_count = 0 if stands_alone else count
    return stretches


def _is_stock_number(statement: Statement, piece: Piece) -> bool:
    return bool(_STOCK_NUMBER.fullmatch(" ".join(statement.texts(piece))))


def _has_unit(statement: Statement, piece: Piece) -> bool:
    return any(statement.parse.tokens[at].kind == Kind.UNIT for at in piece.places)


def _stretches(statement: Statement, part: Part, run: range, core: range) -> list[range]:
    """A stretch that sounds whole, and then the least that can stand alone."""
    least = _with_its_clause(statement, part, run, _with_its_meaning(statement, part, run, core))
    with_facts = [part[position] for position in run if part[position].facts]
    most_facts = _LONGEST_NAME if len(run) == len(part) else _SHORT_RUN
    if any(_is_stock_number(statement, piece) for piece in with_facts):
        return [least]
    if len(with_facts) <= most_facts:
        return list(dict.fromkeys([run, least]))
    # A lone word mostly describes the next one: "pan head", "coarse thread".
    is_lone = len(least) == 1 and least.stop < run.stop and _is_word(statement, part[least.stop])
    return [range(least.start, least.stop + 1), least] if is_lone else [least]


def _with_its_meaning(statement: Statement, part: Part, run: range, core: range) -> range:
    """A number or a letter needs what it is of ("stage 2", "6 foot cord"), and a shade its color ("sky blue")."""
    start = core.start
    stop = core.stop
    if stop < run.stop and _is_word(statement, part[stop]):
        ends_in_a_color = stop + 1 == run.stop and statement.texts(part[stop])[0] in statement.parse.lexicon.colors
        last = part[stop - 1]
        is_adverb = statement.texts(last)[-1].endswith("ly") or statement.texts(last) == ["extra"]
        if ends_in_a_color or is_adverb or _is_bare(statement, last) or _has_unit(statement, last):
            stop += 1
    earlier = [position for position in range(run.start, start) if statement.words([part[position]])]
    if earlier:
        has_label = statement.texts(part[earlier[-1]])[0] in LABELS
        is_a_value = core.stop == len(part) and _has_unit(statement, part[start])  # "Cord Length 6 ft"
        if is_a_value:
            start = earlier[-_SHORT_RUN:][0]
        elif has_label or _is_bare(statement, part[start]):
            start = earlier[-1]
    return range(start, stop)


def _with_its_clause(statement: Statement, part: Part, run: range, stretch: range) -> range:
    """A hammer "with red handle" is no red hammer."""
    opening = _clause_opening(statement, part, range(run.start, stretch.stop))
    if opening is None:
        return stretch
    start = min(opening, stretch.start) if stretch.start - opening <= _LONGEST_NAME else stretch.start
    lacks_its_noun = run.stop - stretch.stop <= _SHORT_RUN or opening == stretch[-1]
    return range(start, min(stretch.stop + _SHORT_RUN, run.stop) if lacks_its_noun else stretch.stop)


def _is_word(statement: Statement, piece: Piece) -> bool:
    return bool(piece.facts) and not any(map(str.isdigit, "".join(statement.texts(piece))))


def _is_bare(statement: Statement, piece: Piece) -> bool:
    [text, *others] = statement.texts(piece)
    is_number = statement.parse.tokens[piece.places[0]].kind == Kind.NUMBER
    return not others and (len(text) == 1 or is_number) and not _is_stock_number(statement, piece)


def _clause_opening(statement: Statement, part: Part, positions: range) -> int | None:
    """The last among these positions."""
    for position in reversed(positions):
        is_said = bool(statement.words([part[position]]))
        if is_said and opens_a_clause(statement.words(part[position : position + _LONGEST_NAME])):
            return position
    return None


def _phrase(statement: Statement, part: Part, run: range, stretch: range) -> Phrase:
    words = statement.words(part[stretch.start : stretch.stop])
    if words[0] in ("color", "colour") and len(words) > 1 and not _is_bare(statement, part[stretch[-1]]):
        del words[0]  # "Color: Red" is said "red"
    if _is_the_container(statement, part, stretch):
        is_one = words[0] in statement.parse.lexicon.containers
        return Phrase(["in", article(words[0]), *words] if is_one else ["in", *words], [], [])
    opening = _clause_opening(statement, part, range(run.start, stretch.start + 1))
    if opening is not None and opening < stretch.start:  # too far back to say all that is between
        link = statement.words([part[opening]])
        words = link + words if opens_a_clause(link) else words
    before = statement.words(part[: run.start])
    return Phrase(words, before[::-1], statement.words(part[run.stop :]))


def _is_the_container(statement: Statement, part: Part, stretch: range) -> bool:
    """A container that ends its part, alone or after an amount: "200 ml Bottle"."""
    is_container = " ".join(statement.words(part[stretch.start :])) in statement.parse.lexicon.container_forms
    return is_container and all(_has_unit(statement, piece) for piece in part[: stretch.start][-1:])
