"""Where a phrase can go in a finished title. A "gap" is the number of the title's words that stand before it."""

from collections.abc import Iterator

from shelftalk.tasks.voice.neighbors.facts import LABELS, Statement
from shelftalk.tasks.voice.neighbors.phrases import OPENS_A_CLAUSE, Phrase
from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME, find_head_noun
from shelftalk.tasks.voice.systems.rules.parts import LINKS, split_parts
from shelftalk.tasks.voice.systems.rules.placing import safe_position
from shelftalk.text.grammar import article, plural
from shelftalk.text.readings.words import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.text.spans import Kind

_ARTICLES = ("a", "an")
_DANGLING = (*_ARTICLES, "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with")


def with_phrase(title: str, phrase: Phrase, statement: Statement) -> Iterator[tuple[str, str]]:
    """The title with the phrase in each place where it could go, the most natural first, and the words added."""
    words = title.split()
    closed = _closed_gaps(words, statement)
    gaps = [gap for gap in dict.fromkeys(_gaps(words, phrase, statement)) if gap not in closed]
    gaps.sort(key=lambda gap: _joins_two_numbers(words, gap, phrase))
    for gap in gaps:
        added = _fitting_words(words, gap, phrase)
        if added:
            before = words[:gap]
            if len(before) == 1 and before[0] in _ARTICLES:
                before = [article(added[0])]
            yield " ".join(before + added + words[gap:]), " ".join(added)


def _gaps(words: list[str], phrase: Phrase, statement: Statement) -> Iterator[int]:
    end = _end(words)
    after_its_neighbor = [found.stop for found in _find(words, phrase.before)]
    before_its_neighbor = [found.start for found in _find(words, phrase.after)]
    yield from before_its_neighbor[-1:]
    if phrase.words[0] in (*OPENS_A_CLAUSE, "in"):
        yield end
    yield from after_its_neighbor[-1:]
    yield from (found.stop for found in _find(words, statement.parse.brand)[:1] if found.stop < end)
    yield from (found.start for found in _find(words, _first_word_after_features(statement))[:1])
    yield next((gap for gap in range(2, end) if words[gap] in ENDS_THE_NAME), end)
    yield end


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


def _closed_gaps(words: list[str], statement: Statement) -> set[int]:
    """Those inside the brand, an amount or a negation, after a label, and before the opening article or amount."""
    whole = [" ".join(statement.texts(piece)) for part in statement.parts for piece in part if len(piece.places) > 1]
    closed = {gap for text in (statement.parse.brand, *whole) for found in _find(words, text) for gap in found[1:]}
    closed |= {gap for gap in range(1, len(words)) if words[gap - 1] in LABELS or words[gap] == "of"}
    if words[0] in _ARTICLES or words[0][0].isdigit():
        closed.add(0)
    return closed


def _joins_two_numbers(words: list[str], gap: int, phrase: Phrase) -> bool:
    """A listener cannot tell where one ends: "a box of 20 5 millimeter screws"."""
    after_a_number = gap > 0 and words[gap - 1][-1].isdigit() and phrase.words[0][0].isdigit()
    before_a_number = gap < len(words) and words[gap][0].isdigit() and phrase.words[-1][-1].isdigit()
    return after_a_number or before_a_number


def _fitting_words(words: list[str], gap: int, phrase: Phrase) -> list[str]:
    """The phrase without the linking words that the title has already, or that would link nothing here."""
    added = list(phrase.words)
    previous = words[gap - 1] if gap else ""
    following = words[gap] if gap < len(words) else ""
    while added and (added[0] == previous or (added[0] in ("and", "of") and previous != phrase.before)):
        added.pop(0)
    leads_to_its_neighbor = bool(following) and plural(following) == plural(phrase.after.partition(" ")[0])
    while len(added) > 1 and added[-1] in _DANGLING and not leads_to_its_neighbor and added[-2] not in LABELS:
        added.pop()
    if added and added[0] in LINKS and previous in LINKS:
        added.pop(0)
    return added
