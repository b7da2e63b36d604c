"""A pointer network in int8 on ONNX Runtime: what a stored version runs on. It imports no torch.

Each class has the methods for predicting of its namesake in nn/pointer/.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shelftalk.common.batching import batched
from shelftalk.nn.decoding.search import Hypothesis, search
from shelftalk.nn.export.graphs import (
    ENCODE_FILE,
    START_FILE,
    STEP_FILE,
    STYLES,
    STYLES_FILE,
    TARGET,
    Graph,
    unpadded_batches,
)
from shelftalk.nn.export.states import ExportedStates, select_rows
from shelftalk.nn.pointer.example import (
    END,
    IGNORE,
    Arrays,
    Assessment,
    PointerExample,
    StyledHypothesis,
    assessments,
    padded,
    padded_plans,
)
from shelftalk.nn.settings import Search

_PAD_TO = 4  # a multiple of so many words
_PAD_FEW_TO = 16  # for the few unsure titles that get a beam: more batches would cost them more than padding does


class _Batch(NamedTuple):
    places: list[int]  # of its examples, among all
    examples: list[PointerExample]
    words: int  # that each is padded to


class ExportedPointer:
    def __init__(self, folder: Path) -> None:
        self._start_graph = Graph(folder / START_FILE)
        self._step_graph = Graph(folder / STEP_FILE)

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        for batch in _batches(examples, settings, _PAD_TO if settings.beam == 1 else _PAD_FEW_TO):
            beams = self._search(self._start(batch), batch, settings)
            found.update(zip(batch.places, beams, strict=True))
        return [found[at] for at in range(len(examples))]

    def _start(self, batch: _Batch) -> Arrays:
        """The state before the first token."""
        return _run_encoder(self._start_graph, batch)

    def _search(self, state: Arrays, batch: _Batch, settings: Search) -> list[list[Hypothesis]]:
        return search(ExportedStates(self._step_graph, state), len(batch.examples), settings)


class ExportedCoveringPointer(ExportedPointer):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._encode_graph = Graph(folder / ENCODE_FILE)

    def assess(self, examples: Sequence[PointerExample], settings: Search) -> list[Assessment]:
        found: dict[int, Assessment] = {}
        for batch in _batches(examples, settings, _PAD_TO):
            outputs = _run_encoder(self._encode_graph, batch)
            assessed = assessments(batch.examples, outputs["encoded"], outputs["chances"])
            found.update(zip(batch.places, assessed, strict=True))
        return [found[at] for at in range(len(examples))]

    def _start(self, batch: _Batch) -> Arrays:
        return self._start_graph(padded_plans(batch.examples, batch.words))  # type: ignore[arg-type]


class ExportedStyledPointer(ExportedPointer):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._styles_graph = Graph(folder / STYLES_FILE)

    def generate_styled(self, examples: Sequence[PointerExample], settings: Search) -> list[list[StyledHypothesis]]:
        found: dict[int, list[StyledHypothesis]] = {}
        for batch in _batches(examples, settings, _PAD_TO):
            state = self._start(batch)
            beams = self._search(state, batch, settings)
            found.update(zip(batch.places, self._with_styles(beams, state), strict=True))
        return [found[at] for at in range(len(examples))]

    def _with_styles(self, beams: list[list[Hypothesis]], state: Arrays) -> list[list[StyledHypothesis]]:
        rows = [row for row, beam in enumerate(beams) for _ in beam]
        targets = [[*hypothesis.tokens, END] for beam in beams for hypothesis in beam]
        styles: dict[int, list[list[int]]] = {}
        for size, places in _by_padded_size(map(len, targets), _PAD_TO).items():
            given = select_rows(state, [rows[at] for at in places])
            given[TARGET] = np.array([targets[at] + [IGNORE] * (size - len(targets[at])) for at in places])
            styles.update(zip(places, self._styles_graph(given)[STYLES].tolist(), strict=True))
        in_order = (styles[at] for at in range(len(targets)))
        return [[(hypothesis, next(in_order)) for hypothesis in beam] for beam in beams]


def _batches(examples: Sequence[PointerExample], settings: Search, pad_to: int) -> Iterator[_Batch]:
    word_counts = (len(example.features) for example in examples)
    for words, alike in _by_padded_size(word_counts, pad_to).items():
        fewest_pieces_first = sorted(alike, key=lambda at: len(examples[at]))
        for places in batched(fewest_pieces_first, settings.examples_per_batch):
            yield _Batch(places, [examples[at] for at in places], words)


def _by_padded_size(lengths: Iterable[int], pad_to: int) -> dict[int, list[int]]:
    """The places of `lengths`, by the next multiple of `pad_to`.

    A row's padding then depends on that row alone, so its sums come out the same to the last bit in any batch.
    """
    places = defaultdict(list)
    for at, length in enumerate(lengths):
        places[math.ceil(length / pad_to) * pad_to].append(at)
    return places


def _run_encoder(graph: Graph, batch: _Batch) -> Arrays:
    outputs = [graph(padded(alike, len(alike[0]), batch.words)) for alike in unpadded_batches(batch.examples)]
    return {name: np.concatenate([output[name] for output in outputs]) for name in outputs[0]}
