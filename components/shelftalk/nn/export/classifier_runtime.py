"""A classifier in int8 on ONNX Runtime: what a stored version runs on. It imports no torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shelftalk.nn.export.graphs import Graph, unpadded_batches
from shelftalk.nn.networks.classifier_example import ClassifierExample
from shelftalk.nn.pointer.example import Arrays

# Stored models have these names.
CLASSIFY_FILE = "classify.onnx"
LOG_ODDS = "log_odds"  # the graph's output


class ExportedClassifier:
    def __init__(self, folder: Path) -> None:
        self._graph = Graph(folder / CLASSIFY_FILE)

    def log_odds(self, examples: Sequence[ClassifierExample]) -> NDArray[np.float64]:
        """[examples, targets]. None is padded, so each comes out the same to the last bit in any batch."""
        shortest_first = sorted(range(len(examples)), key=lambda at: len(examples[at]))
        batches = unpadded_batches([examples[at] for at in shortest_first])
        found = np.concatenate([self._graph(_arrays(batch))[LOG_ODDS] for batch in batches])
        in_order = np.empty(found.shape, np.float64)
        in_order[shortest_first] = found
        return in_order


def _arrays(examples: Sequence[ClassifierExample]) -> Arrays:
    """Of examples of one length."""
    ids = np.array([example.ids for example in examples], np.int64)
    return {
        "ids": ids,
        "mask": np.ones(ids.shape, bool),
        "marks": np.array([example.marks for example in examples], np.int64),
        "features": np.array([example.features for example in examples], np.float32),
    }
