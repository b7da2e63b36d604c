"""Chooses what a title keeps: its required phrases, and then the most telling ones for which there is room."""

from typing import NamedTuple

from shelftalk.tasks.voice.length.opening import ARTICLES
from shelftalk.tasks.voice.length.outline import Outline
from shelftalk.tasks.voice.length.ranking import Phrase, Rank
from shelftalk.text.grammar import article


class Cut(NamedTuple):
    text: str
    lost: list[Rank]  # of each phrase that is gone


def cut(outline: Outline, max_words: int) -> Cut:
    """The result is longer than `max_words` only if the required words are."""
    choice = _Choice(outline, max_words)
    lacks_a_fact = False
    for rank, positions in _by_rank(outline.phrases).items():
        if rank == Rank.ARTICLE:
            choice.try_opening(outline.short_opening)
        elif rank == Rank.CONTAINER:
            lacks_a_fact |= not choice.try_opening(outline.opening)
        elif rank <= Rank.AFTERTHOUGHT and lacks_a_fact:
            break  # spare room is no reason to say sales talk in place of a fact
        for position in positions:
            lacks_a_fact |= not choice.try_phrase(position)
    lost = [phrase.rank for position, phrase in enumerate(outline.phrases) if position not in choice.kept]
    return Cut(choice.text(), lost)


class _Choice:
    def __init__(self, outline: Outline, max_words: int) -> None:
        self._outline = outline
        self._opening = outline.short_opening
        self.kept = _required(outline.phrases)  # positions among the phrases
        self._room = max_words - len(self._opening) - sum(len(outline.phrases[each].places) for each in self.kept)
        # A lone article may give its room to a fact. But without it, "a 4 port hub" would sound like four of them.
        if _is_an_article(self._opening) and self._room >= -1 and not outline.may_open_with_a_number:
            self._opening = []
            self._room += 1

    def try_opening(self, opening: list[str]) -> bool:
        """True if there is room for it."""
        more = len(opening) - len(self._opening)
        if more > self._room:
            return False
        self._opening = opening
        self._room -= more
        return True

    def try_phrase(self, position: int) -> bool:
        """True if the phrase is kept."""
        phrase = self._outline.phrases[position]
        is_supported = phrase.needs is None or phrase.needs in self.kept
        if position not in self.kept and is_supported and len(phrase.places) <= self._room:
            self.kept.add(position)
            self._room -= len(phrase.places)
        return position in self.kept

    def text(self) -> str:
        outline = self._outline
        phrases = (phrase for position, phrase in enumerate(outline.phrases) if position in self.kept)
        name = " ".join(outline.name[at] for phrase in phrases for at in phrase.places)
        is_as_before = self._opening == outline.opening and 0 in self.kept
        opening = [article(name)] if _is_an_article(self._opening) and not is_as_before else self._opening
        return " ".join([*opening, name])


def _is_an_article(opening: list[str]) -> bool:
    return len(opening) == 1 and opening[0].lower() in ARTICLES


def _required(phrases: list[Phrase]) -> set[int]:
    """The positions of the required phrases, and of those that they need."""
    required = {position for position, phrase in enumerate(phrases) if phrase.rank == Rank.REQUIRED}
    for position, phrase in reversed(list(enumerate(phrases))):
        if position in required and phrase.needs is not None:
            required.add(phrase.needs)
    return required


def _by_rank(phrases: list[Phrase]) -> dict[Rank, list[int]]:
    """The positions of the phrases, under every rank, the highest first."""
    positions: dict[Rank, list[int]] = {rank: [] for rank in reversed(Rank)}
    for position, phrase in enumerate(phrases):
        positions[phrase.rank].append(position)
    return positions
