"""Running an ONNX graph, and the files of a pointer network's graphs and the names inside them."""

import os
from collections.abc import Iterable, Iterator, Sized
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import onnxruntime

from shelftalk.common.batching import batched
from shelftalk.nn.pointer.example import Arrays

# Each is traced from the network's method of that name. Stored models have these names, and the ones below.
ENCODE_FILE = "encode.onnx"
START_FILE = "start.onnx"
STEP_FILE = "step.onnx"
STYLES_FILE = "styles.onnx"

TOKENS = "tokens"  # an input of `step`
SCORES = "scores"  # an output of `step`
NEXT = "next_"  # begins the names of its other outputs, which are the changed parts of the state
TARGET = "target"  # an input of `styles`
STYLES = "styles"  # its output

_ALL_CORES = 0
_ERRORS_ONLY = 3
_PIECES_AT_ONCE = 512  # the encoder's sums for more no longer fit a core's cache

Example = TypeVar("Example", bound=Sized)


def is_plain_path() -> bool:
    """Has the user asked for torch at full precision, to compare the graphs with?"""
    return bool(os.environ.get("SHELFTALK_PLAIN"))


def unpadded_batches(shortest_first: Iterable[Example]) -> Iterator[list[Example]]:
    """The encoder is most of the work, so it gets no padding: only examples of one length at a time."""
    for pieces, alike in groupby(shortest_first, len):
        yield from batched(alike, max(1, _PIECES_AT_ONCE // pieces))


class Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or _ALL_CORES)
        options.log_severity_level = _ERRORS_ONLY
        # Between two calls, the cores are needed for the text.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # With a scale fused into it, a product with one row loses its own quick kernel.
        self._session = onnxruntime.InferenceSession(
            path, options, ["CPUExecutionProvider"], disabled_optimizers=["MatMulScaleFusion"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, given: Arrays) -> Arrays:
        """`given` may hold more than the graph reads."""
        outputs = self._session.run(None, {name: given[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
