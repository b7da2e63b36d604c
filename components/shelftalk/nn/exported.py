"""A pointer network in int8 on ONNX Runtime: the fast path on a CPU. It imports no torch."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from shelftalk.nn.pointer_example import END, START, Arrays, PointerExample, padded
from shelftalk.nn.search import Choices, Hypothesis, search
from shelftalk.nn.settings import Search, has_gpu

START_FILE, STEP_FILE = "start.onnx", "step.onnx"
TOKENS, SCORES, NEXT = "tokens", "scores", "next_"  # names in the graphs
_PAD_TO = 4
_PIECES_AT_ONCE = 512  # the encoder's sums for more no longer fit a core's cache


def suits(folder: Path) -> bool:
    """Is this the way to run the saved model?"""
    return (folder / STEP_FILE).exists() and not os.environ.get("SHELFTALK_PLAIN") and not has_gpu()


class ExportedPointer:
    def __init__(self, folder: Path) -> None:
        self._start, self._step = _Graph(folder / START_FILE), _Graph(folder / STEP_FILE)

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        # An example's padding depends on it alone, so its sums come out the same to the last bit in any batch.
        by_size = defaultdict(list)
        for at, example in enumerate(examples):
            by_size[-(-len(example) // _PAD_TO) * _PAD_TO].append(at)
        found: dict[int, list[Hypothesis]] = {}
        for size, alike in by_size.items():
            for first in range(0, len(alike), settings.examples_per_batch):
                members = alike[first : first + settings.examples_per_batch]
                state = self._read([examples[at] for at in members], size)
                found.update(zip(members, search(_Rows(self._step, state), len(members), settings), strict=True))
        return [found[at] for at in range(len(examples))]

    def _read(self, examples: Sequence[PointerExample], size: int) -> Arrays:
        at_once = max(1, _PIECES_AT_ONCE // size)
        batches = (examples[first : first + at_once] for first in range(0, len(examples), at_once))
        states = [self._start(padded(batch, size, size - 2)) for batch in batches]
        return {name: np.concatenate([state[name] for state in states]) for name in states[0]}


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
        self._step, self._state = step, state

    def extend(self, parents: list[int], tokens: list[int], best: int, end: bool | None) -> Choices:
        if parents != list(range(len(self._state["words"]))):
            self._state = {name: value[parents] for name, value in self._state.items()}
        changed = self._step(self._state | {TOKENS: np.array(tokens)[:, None]})
        scores = changed.pop(SCORES)[:, -1]
        self._state |= {name.removeprefix(NEXT): value for name, value in changed.items()}
        if end is not None:
            scores[:, (np.arange(scores.shape[1]) == END) != end] = -np.inf
        likeliest = np.argsort(-scores, axis=1, kind="stable")[:, :best]
        values = np.take_along_axis(scores, likeliest, axis=1)
        return [list(zip(*row, strict=True)) for row in zip(likeliest.tolist(), values.tolist(), strict=True)]
