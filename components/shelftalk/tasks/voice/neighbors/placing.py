"""Where a phrase can go in a finished title. A "gap" is the number of the title's words that stand before it."""

from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from shelftalk.tasks.voice.neighbors.facts import LABELS, Statement
from shelftalk.tasks.voice.neighbors.phrases import Phrase, opens_a_clause
from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, find_head_noun
from shelftalk.tasks.voice.systems.rules.parts import LINKS, split_parts
from shelftalk.tasks.voice.systems.rules.placing import safe_position
from shelftalk.text.grammar import article, plural
from shelftalk.text.readings.words import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.text.spans import Kind

_ARTICLES = ("a", "an")
_DANGLING = (*_ARTICLES, "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with")
# A phrase with one of these is a remark, which cannot stand before the noun: "valve not included".
_IN_A_REMARK = frozenset({"at", "for", "from", "included", "not", "per", "with", "without"})
_LONGEST_FEATURE = 5  # words before the noun


class Placed(NamedTuple):
    title: str
    added: str


def with_phrase(title: str, phrase: Phrase, statement: Statement) -> Iterator[Placed]:
    """The title with the phrase in each place where it could go, the most natural first."""
    words = title.split()
    closed = _closed_gaps(words, phrase, statement)
    gaps = [gap for gap in dict.fromkeys(_gaps(words, phrase, statement)) if gap not in closed]
    gaps.sort(key=lambda gap: _joins_two_numbers(words, gap, phrase))
    for gap in gaps:
        if added := _fitting_words(words, gap, phrase):
            yield _replaced(words, range(gap, gap), added)
    if shorter := _shorter_amount(words, phrase):
        yield _replaced(words, shorter, _fitting_words(words, shorter.start, phrase))


def _replaced(words: list[str], stretch: range, added: list[str]) -> Placed:
    before = words[: stretch.start]
    if len(before) == 1 and before[0] in _ARTICLES:
        before = [article(" ".join(added))]
    return Placed(" ".join(before + added + words[stretch.stop :]), " ".join(added))


def _gaps(words: list[str], phrase: Phrase, statement: Statement) -> Iterator[int]:
    end = _end(words)
    before_a_clause = next((gap for gap in range(2, end) if words[gap] in ENDS_THE_NAME), end)
    # The title may have the input's words in another order, and then these two are not the same.
    next_to_after = _nearest(words, phrase.after)
    from_the_end = _nearest(words[::-1], phrase.before)
    next_to_before = None if from_the_end is None else len(words) - from_the_end
    if next_to_after is not None and next_to_after == next_to_before:
        yield next_to_after
    if opens_a_clause(phrase.words) or phrase.words[0] == "in":
        if next_to_after and words[next_to_after - 1] == phrase.words[0]:
            yield next_to_after
        yield end
    elif not _IN_A_REMARK.isdisjoint(phrase.words):
        yield end
    for gap in (next_to_after, next_to_before):
        if gap is not None and not _divides_a_name(words, gap, statement):
            yield gap
    if len(phrase.words) <= _LONGEST_FEATURE or phrase.words[0][0].isdigit():
        yield from (found.stop for found in _find(words, statement.parse.brand)[:1] if found.stop < end)
        yield from (found.start for found in _find(words, _first_word_after_features(statement))[:1])
    yield before_a_clause
    yield end


def _nearest(words: list[str], neighbors: list[str]) -> int | None:
    """The gap after which the title has the most of `neighbors` in a row, if it has the first."""

    def matches(gap: int) -> int:
        pairs = zip(words[gap:], neighbors, strict=False)
        return len(list(takewhile(lambda pair: plural(pair[0]) == plural(pair[1]), pairs)))

    best = max(range(len(words)), key=matches)
    return best if matches(best) else None


def _divides_a_name(words: list[str], gap: int, statement: Statement) -> bool:
    """Does the input have the words around the gap side by side, as in "low carb"? Before the noun there is room."""
    if gap in (0, len(words)):
        return False
    parse = statement.parse
    head = find_head_noun(parse).at
    following = plural(words[gap])
    if head is not None and following == plural(parse.tokens[head].text):
        return False
    side_by_side = (pair for part in statement.parts for pair in pairwise(map(plural, statement.words(part))))
    return (plural(words[gap - 1]), following) in side_by_side


def _end(words: list[str]) -> int:
    closings = _find(words, SOLD_INDIVIDUALLY) + _find(words, SOLD_BY_THE_POUND)
    return closings[0].start if closings else len(words)


def _find(words: list[str], text: str) -> list[range]:
    """Each place where the title has these words, in the singular or the plural."""
    wanted = [plural(word) for word in text.split()]
    said = [plural(word) for word in words]
    stretches = (range(start, start + len(wanted)) for start in range(len(words)))
    return [stretch for stretch in stretches if wanted and said[stretch.start : stretch.stop] == wanted]


def _first_word_after_features(statement: Statement) -> str:
    """The word before which `rules` would put a color, in a name whose brand is not known. Empty if there is none."""
    parse = statement.parse
    [name, *_] = split_parts(parse, ()) or [[]]
    position = safe_position(parse, name, find_head_noun(parse)) if name else None
    if position is None or parse.tokens[name[position]].kind != Kind.WORD:
        return ""
    return parse.tokens[name[position]].text


def _closed_gaps(words: list[str], phrase: Phrase, statement: Statement) -> set[int]:
    """Those inside the brand, an amount or a negation, after a label, and in the title's opening."""
    whole = [" ".join(statement.texts(piece)) for part in statement.parts for piece in part if len(piece.places) > 1]
    closed = {gap for text in (statement.parse.brand, *whole) for found in _find(words, text) for gap in found[1:]}
    closed |= {gap for gap in range(1, len(words)) if words[gap] == "of"}
    closed |= {gap for gap in range(1, len(words)) if words[gap - 1] in LABELS and words[gap - 1] != phrase.words[0]}
    if words[0] in _ARTICLES or words[0][0].isdigit():
        closed.add(0)
    containers = statement.parse.lexicon.containers
    for gap in range(_opening_length(words, statement)):
        # One word may describe the container: "a plastic bottle of".
        describes_it = len(phrase.words) == 1 and phrase.after[:1] == [words[gap]] and words[gap] in containers
        if not describes_it or words[gap - 1][-1].isdigit():
            closed.add(gap)
    return closed


def _opening_length(words: list[str], statement: Statement) -> int:
    """The number of words that say how much there is: "a 6 pack of 12 ounce cans of"."""
    lexicon = statement.parse.lexicon
    of_units = {form for name in lexicon.units for word in name.split() for form in (word, plural(word))}

    def may_open(word: str) -> bool:
        return word in (*_ARTICLES, "of") or word[0].isdigit() or word in of_units or word in lexicon.container_forms

    opening = list(takewhile(may_open, words))
    return len(opening) if "of" in opening else 0


def _joins_two_numbers(words: list[str], gap: int, phrase: Phrase) -> bool:
    """A listener cannot tell where one ends: "a box of 20 5 millimeter screws"."""
    after_a_number = gap > 0 and words[gap - 1][-1].isdigit() and phrase.words[0][0].isdigit()
    before_a_number = gap < len(words) and words[gap][0].isdigit() and phrase.words[-1][-1].isdigit()
    return after_a_number or before_a_number


def _fitting_words(words: list[str], gap: int, phrase: Phrase) -> list[str]:
    """The phrase without the linking words that the title has already, or that would link nothing here."""
    added = list(phrase.words)
    previous = words[gap - 1] if gap else ""
    follows_its_neighbor = phrase.before[:1] == [previous]
    while added and (added[0] == previous or (added[0] in ("and", "of") and not follows_its_neighbor)):
        added.pop(0)
    leads_to_its_neighbor = _nearest(words[gap : gap + 1] or [""], phrase.after) is not None
    while len(added) > 1 and added[-1] in _DANGLING and not leads_to_its_neighbor and added[-2] not in LABELS:
        added.pop()
    if added and added[0] in LINKS and previous in LINKS:
        added.pop(0)
    return added


def _shorter_amount(words: list[str], phrase: Phrase) -> range | None:
    """Where the title says a part of the phrase's amount, as "24 by 48 inch" of "24 by 48 by 2 inch"."""
    stretches = []
    for is_in_phrase, group in groupby(range(len(words)), lambda place: words[place] in phrase.words):
        places = [place for place in group if words[place] not in _DANGLING]
        if is_in_phrase and any(words[place][0].isdigit() for place in places):
            stretches.append(range(places[0], places[-1] + 1))
    return max(stretches, key=len, default=None)
