"""A pointer network in int8 on ONNX Runtime: what a stored version runs on. It imports no torch."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import onnxruntime

from shelftalk.common.batching import batched
from shelftalk.nn.decoding.search import Choices, Hypothesis, search
from shelftalk.nn.pointer.example import (
    END,
    IGNORE,
    START,
    Arrays,
    Assessment,
    PointerExample,
    StyledHypothesis,
    assessments,
    padded,
    padded_plans,
)
from shelftalk.nn.settings import Search

ENCODE_FILE, START_FILE, STEP_FILE, STYLES_FILE = "encode.onnx", "start.onnx", "step.onnx", "styles.onnx"
TOKENS, SCORES, NEXT, TARGET, STYLES = "tokens", "scores", "next_", "target", "styles"  # names in the graphs
_PAD_TO, _PAD_FEW_TO = 4, 16
_PIECES_AT_ONCE = 512  # the encoder's sums for more no longer fit a core's cache


def _by_padded_size(lengths: Iterable[int], pad_to: int = _PAD_TO) -> dict[int, list[int]]:
    """A row's padding depends on it alone, so its sums come out the same to the last bit in any batch."""
    places = defaultdict(list)
    for at, length in enumerate(lengths):
        places[-(-length // pad_to) * pad_to].append(at)
    return places


class ExportedPointer:
    def __init__(self, folder: Path) -> None:
        self._start, self._step = _Graph(folder / START_FILE), _Graph(folder / STEP_FILE)

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        # Only the few unsure titles get a beam, and a batch of their own would cost them more than padding does.
        for members, _, beams in self._searches(examples, settings, _PAD_TO if settings.beam == 1 else _PAD_FEW_TO):
            found.update(zip(members, beams, strict=True))
        return [found[at] for at in range(len(examples))]

    def _searches(
        self, examples: Sequence[PointerExample], settings: Search, pad_to: int = _PAD_TO
    ) -> Iterator[tuple[list[int], Arrays, list[list[Hypothesis]]]]:
        """For each batch: its examples' places, their state before the first token, and their hypotheses."""
        for members, words in _batches(examples, settings, pad_to):
            state = self._read([examples[at] for at in members], words)
            yield members, state, search(_States(self._step, state), len(members), settings)

    def _read(self, examples: Sequence[PointerExample], words: int) -> Arrays:
        return _encode(self._start, examples, words)


def _encode(graph: "_Graph", examples: Sequence[PointerExample], words: int) -> Arrays:
    """The encoder is most of the work, so it gets no padding: only examples of one length at a time."""
    states = [
        graph(padded(batch, pieces, words))
        for pieces, alike in groupby(examples, len)
        for batch in batched(alike, max(1, _PIECES_AT_ONCE // pieces))
    ]
    return {name: np.concatenate([state[name] for state in states]) for name in states[0]}


def _batches(examples: Sequence[PointerExample], settings: Search, pad_to: int) -> Iterator[tuple[list[int], int]]:
    """Each batch's places among `examples`, and the number of words that it is padded to."""
    for words, alike in _by_padded_size((len(example.features) for example in examples), pad_to).items():
        for members in batched(sorted(alike, key=lambda at: len(examples[at])), settings.examples_per_batch):
            yield members, words


class ExportedCoveringPointer(ExportedPointer):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._encoder = _Graph(folder / ENCODE_FILE)

    def assess(self, examples: Sequence[PointerExample], settings: Search) -> list[Assessment]:
        found: dict[int, Assessment] = {}
        for members, words in _batches(examples, settings, _PAD_TO):
            some = [examples[at] for at in members]
            outputs = _encode(self._encoder, some, words)
            found.update(zip(members, assessments(some, outputs["encoded"], outputs["chances"]), strict=True))
        return [found[at] for at in range(len(examples))]

    def _read(self, examples: Sequence[PointerExample], words: int) -> Arrays:
        return self._start(padded_plans(examples, words))  # type: ignore[arg-type]


class ExportedStyledPointer(ExportedPointer):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._styles = _Graph(folder / STYLES_FILE)

    def generate_styled(self, examples: Sequence[PointerExample], settings: Search) -> list[list[StyledHypothesis]]:
        found: list[list[StyledHypothesis]] = [[] for _ in examples]
        for members, state, beams in self._searches(examples, settings):
            written = [(row, hypothesis) for row, beam in enumerate(beams) for hypothesis in beam]
            classes: dict[int, list[list[int]]] = {}
            for size, alike in _by_padded_size(len(each.tokens) + 1 for _, each in written).items():
                target = np.array([[*written[at][1].tokens, END, *[IGNORE] * size][:size] for at in alike])
                given = _of_rows(state, [written[at][0] for at in alike]) | {TARGET: target}
                classes.update(zip(alike, self._styles(given)[STYLES].tolist(), strict=True))
            for at, (row, hypothesis) in enumerate(written):
                found[members[row]].append((hypothesis, classes[at]))
        return found


def _of_rows(state: Arrays, rows: list[int]) -> Arrays:
    return {name: value[rows] for name, value in state.items()}


class _Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
        options.log_severity_level = 3
        # Between two calls, the cores are needed for the text.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # With a scale fused into it, a product with one row loses its own quick kernel.
        self._session = onnxruntime.InferenceSession(
            path, options, ["CPUExecutionProvider"], disabled_optimizers=["MatMulScaleFusion"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, given: Arrays) -> Arrays:
        return dict(zip(self._outputs, self._session.run(None, {n: given[n] for n in self._inputs}), strict=True))


class _States:
    start_token, end_token = START, END

    def __init__(self, step: _Graph, state: Arrays) -> None:
        self._step, self._state = step, {name: value.copy() for name, value in state.items()}
        self._places = list(range(len(state["words"])))  # where each of the search's rows lies in the state

    def extend(self, parents: list[int], tokens: list[int], best: int, end: bool | None) -> Choices:
        self._keep([self._places[parent] for parent in parents])
        last = np.empty((len(tokens), 1), np.int64)
        last[self._places, 0] = tokens
        changed = self._step(self._state | {TOKENS: last})
        scores = changed.pop(SCORES)[self._places, -1]
        self._state |= {name.removeprefix(NEXT): value for name, value in changed.items()}
        if end is not None:
            scores[:, (np.arange(scores.shape[1]) == END) != end] = -np.inf
        likeliest = scores.argmax(1)[:, None] if best == 1 else np.argsort(-scores, axis=1, kind="stable")[:, :best]
        values = np.take_along_axis(scores, likeliest, axis=1)
        return [list(zip(*row, strict=True)) for row in zip(likeliest.tolist(), values.tolist(), strict=True)]

    def _keep(self, sources: list[int]) -> None:
        """Copying a row costs nearly as much as a step, so all that can stay where they are."""
        count = len(sources)
        if count > len(self._places):
            self._state, self._places = _of_rows(self._state, sources), list(range(count))
            return
        stays = {source: row for row, source in enumerate(sources) if source < count}
        free = [place for place in range(count) if place not in stays]
        moving = [row for row, source in enumerate(sources) if stays.get(source) != row]
        self._places = list(sources)
        for row, place in zip(moving, free, strict=True):
            self._places[row] = place
        if moving:
            into, out_of = np.array(free), np.array([sources[row] for row in moving])
            for value in self._state.values():
                value[into] = value[out_of]
        self._state = {name: value[:count] for name, value in self._state.items()}
