"""Products and their curated titles, as the pointer network sees them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from shelftalk.nn.pointer.example import END, IGNORE, NO_CHOICE, StyledExample
from shelftalk.nn.pointer.pieces import PieceSplitter
from shelftalk.tasks.product.systems.fusion.servable import servable
from shelftalk.tasks.product.systems.fusion.styles import Style, Styled, take_apart
from shelftalk.tasks.product.systems.fusion.summary import Atom, Summary

_PIECES_PER_ATOM = 3


class StyledExampleMaker:
    def __init__(self, tokenizer: Tokenizer, style: Style, max_pieces: int) -> None:
        self._classes = style.classes
        self._closed_choices = {word: choice for choice, word in enumerate(style.closed_list)}
        self._splitter = PieceSplitter(tokenizer, max_pieces, _PIECES_PER_ATOM)

    def make(self, summary: Summary, title: str = "") -> StyledExample:
        atoms = self._fit_encoder(summary)
        source = [atom.text for atom in atoms]
        choices = dict(self._closed_choices)
        as_is = [choices.setdefault(text, len(choices)) for text in source]
        label: list[Styled] = []
        if title:
            label = servable(take_apart(title, source, self._closed_choices.keys()), source, summary.listings)
        pieces, word_of_piece = self._splitter.encode(source)
        return StyledExample(
            pieces=pieces,
            word_of_piece=word_of_piece,
            features=[atom.features for atom in atoms],
            as_is=as_is,
            as_other=[NO_CHOICE] * len(atoms),
            choices=list(choices),
            target=[choices[each.atom] if each.atom else END for each in label],
            styles=[self._class_ids(each) for each in label],
        )

    def styled(self, example: StyledExample, tokens: Sequence[int], classes: Sequence[Sequence[int]]) -> list[Styled]:
        """What the network has written. `classes` may end in padding."""
        gaps, cases, cuts, rests = self._classes
        styled = []
        for choice, (gap, case, cut, rest) in zip([*tokens, END], classes, strict=False):
            atom = "" if choice == END else example.choices[choice]
            styled.append(Styled(atom, gaps[gap], cases[case], cuts[cut], rests[rest]))
        return styled

    def _class_ids(self, styled: Styled) -> tuple[int, ...]:
        """Only letters have a case or a cut, and only a cut leaves a rest."""
        gap = _class_id(self._classes.gaps, styled.gap)
        if not styled.atom.isalpha():
            return gap, IGNORE, IGNORE, IGNORE
        case = _class_id(self._classes.cases, styled.case)
        cut = _class_id(self._classes.cuts, styled.cut)
        rest = _class_id(self._classes.rests, styled.rest) if styled.cut else IGNORE
        return gap, case, cut, rest

    def _fit_encoder(self, summary: Summary) -> list[Atom]:
        """Whole words are given up, the least important first, so that no model number is cut short."""
        sizes: Counter[int] = Counter()
        for atom in summary.atoms:
            sizes[atom.word] += len(self._splitter.split(atom.text))
        room = self._splitter.room
        kept = set()
        for word in sorted(sizes, key=lambda word: -summary.importance[word]):
            if sizes[word] <= room:
                room -= sizes[word]
                kept.add(word)
        return [atom for atom in summary.atoms if atom.word in kept] or summary.atoms[:1]


def _class_id(values: Sequence[Any], value: object) -> int:
    return values.index(value) if value in values else IGNORE
