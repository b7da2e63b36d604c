"""A pointer network in int8 on ONNX Runtime: the fast path on a CPU. It imports no torch."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from shelftalk.nn.pointer_example import END, IGNORE, START, Arrays, PointerExample, StyledHypothesis, padded
from shelftalk.nn.search import Choices, Hypothesis, search
from shelftalk.nn.settings import Search, has_gpu

START_FILE, STEP_FILE, STYLES_FILE = "start.onnx", "step.onnx", "styles.onnx"
TOKENS, SCORES, NEXT, TARGET, STYLES = "tokens", "scores", "next_", "target", "styles"  # names in the graphs
_PAD_TO = 4
_PIECES_AT_ONCE = 512  # the encoder's sums for more no longer fit a core's cache


def suits(folder: Path) -> bool:
    """Is this the way to run the saved model?"""
    return (folder / STEP_FILE).exists() and not os.environ.get("SHELFTALK_PLAIN") and not has_gpu()


def load_tokenizer(folder: Path) -> tuple[Tokenizer, int]:
    """And the most pieces that the encoder can read."""
    places = json.loads((folder / "encoder.json").read_text())["max_position_embeddings"]
    return Tokenizer.from_file(str(folder / "tokenizer.json")), places


def _by_padded_size(lengths: Iterable[int]) -> dict[int, list[int]]:
    """A row's padding depends on it alone, so its sums come out the same to the last bit in any batch."""
    places = defaultdict(list)
    for at, length in enumerate(lengths):
        places[-(-length // _PAD_TO) * _PAD_TO].append(at)
    return places


class ExportedPointer:
    def __init__(self, folder: Path) -> None:
        self._start, self._step = _Graph(folder / START_FILE), _Graph(folder / STEP_FILE)

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        for members, _, beams in self._searches(examples, settings):
            found.update(zip(members, beams, strict=True))
        return [found[at] for at in range(len(examples))]

    def _searches(
        self, examples: Sequence[PointerExample], settings: Search
    ) -> Iterator[tuple[list[int], Arrays, list[list[Hypothesis]]]]:
        """For each batch: its examples' places, their state before the first token, and their hypotheses."""
        for size, alike in _by_padded_size(map(len, examples)).items():
            for first in range(0, len(alike), settings.examples_per_batch):
                members = alike[first : first + settings.examples_per_batch]
                state = self._read([examples[at] for at in members], size)
                yield members, state, search(_Rows(self._step, state), len(members), settings)

    def _read(self, examples: Sequence[PointerExample], size: int) -> Arrays:
        at_once = max(1, _PIECES_AT_ONCE // size)
        batches = (examples[first : first + at_once] for first in range(0, len(examples), at_once))
        states = [self._start(padded(batch, size, size - 2)) for batch in batches]
        return {name: np.concatenate([state[name] for state in states]) for name in states[0]}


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
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, given: Arrays) -> Arrays:
        return dict(zip(self._outputs, self._session.run(None, {n: given[n] for n in self._inputs}), strict=True))


class _Rows:
    start_token, end_token = START, END

    def __init__(self, step: _Graph, state: Arrays) -> None:
        self._step, self._state = step, dict(state)

    def extend(self, parents: list[int], tokens: list[int], best: int, end: bool | None) -> Choices:
        if parents != list(range(len(self._state["words"]))):
            self._state = _of_rows(self._state, parents)
        changed = self._step(self._state | {TOKENS: np.array(tokens)[:, None]})
        scores = changed.pop(SCORES)[:, -1]
        self._state |= {name.removeprefix(NEXT): value for name, value in changed.items()}
        if end is not None:
            scores[:, (np.arange(scores.shape[1]) == END) != end] = -np.inf
        likeliest = scores.argmax(1)[:, None] if best == 1 else np.argsort(-scores, axis=1, kind="stable")[:, :best]
        values = np.take_along_axis(scores, likeliest, axis=1)
        return [list(zip(*row, strict=True)) for row in zip(likeliest.tolist(), values.tolist(), strict=True)]
