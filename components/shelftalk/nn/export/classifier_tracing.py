"""Traces a classifier's `predict` into the graph that classifier_runtime.py runs."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from shelftalk.nn.export.classifier_runtime import CLASSIFY_FILE, LOG_ODDS
from shelftalk.nn.export.tracing import in_int8, trace, two_rows
from shelftalk.nn.networks.classifier import Classifier
from shelftalk.nn.tensors import Batch

# For each input, the dimensions that count rows or pieces.
_VARYING = {"ids": [0, 1], "mask": [0, 1], "marks": [0, 1], "features": [0]}


def export(network: Classifier, typical: Sequence[Batch], folder: Path) -> None:
    """For one with an `encoder`. `typical` are training batches, each of examples of one length."""
    network = in_int8(network, typical)
    given = two_rows({name: typical[0][name] for name in _VARYING})
    trace(network, partial(_predict, network), given, _VARYING, folder / CLASSIFY_FILE)


def _predict(network: Classifier, given: Batch) -> Batch:
    return {LOG_ODDS: network.predict(given)}
