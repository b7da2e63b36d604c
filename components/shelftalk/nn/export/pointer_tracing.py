"""Traces a pointer network's `encode`, `start`, `step` and `styles` into the graphs that runtime.py runs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from shelftalk.nn.export.graphs import (
    ENCODE_FILE,
    NEXT,
    SCORES,
    START_FILE,
    STEP_FILE,
    STYLES,
    STYLES_FILE,
    TARGET,
    TOKENS,
)
from shelftalk.nn.export.tracing import in_int8, trace, two_rows
from shelftalk.nn.pointer.covering import CoveringPointer
from shelftalk.nn.pointer.network import Pointer
from shelftalk.nn.pointer.styled import StyledPointer
from shelftalk.nn.tensors import Batch

_GROWING = ("past_", "written")  # the parts of the state that a step changes


def export(network: Pointer, typical: Sequence[Batch], folder: Path) -> None:
    """`typical` are training batches, each of examples of one length."""
    network = in_int8(network, typical)
    batch = two_rows(typical[0])

    if isinstance(network, CoveringPointer):
        _trace(network, network.encode, batch, folder / ENCODE_FILE)
        batch |= network.encode(batch)
    _trace(network, network.start, batch, folder / START_FILE)

    # After one step, as a tensor of no length would be traced as a special case.
    tokens = torch.full((len(batch["pieces"]), 1), network.start_token)
    _, state = network.step(tokens, network.start(batch))
    _trace(network, partial(_step, network), state | {TOKENS: tokens}, folder / STEP_FILE)

    if isinstance(network, StyledPointer):
        given = network.start(batch) | {TARGET: tokens.repeat(1, 3)}  # any title of a few words
        _trace(network, partial(_styles, network), given, folder / STYLES_FILE)


def _step(network: Pointer, given: Batch) -> Batch:
    scores, state = network.step(given[TOKENS], given)
    changed = {NEXT + name: value for name, value in state.items() if name.startswith(_GROWING)}
    return {SCORES: scores} | changed


def _styles(network: StyledPointer, given: Batch) -> Batch:
    return {STYLES: network.styles(given[TARGET], given)}


def _trace(network: Pointer, work: Callable[[Batch], Batch], given: Batch, path: Path) -> None:
    trace(network, work, given, {name: _varying(name, value) for name, value in given.items()}, path)


def _varying(name: str, value: Tensor) -> list[int]:
    """The dimensions that count rows, words or steps. The fewer there are, the more ONNX Runtime can simplify."""
    rows = 0
    if name == TOKENS:  # [rows, 1]
        return [rows]
    if name in ("written", "memory_mask"):  # [rows, ..., words]
        return [rows, value.dim() - 1]
    if value.dim() == 4:  # [rows, heads, words or steps, width of a head]
        return [rows, 2]
    return [rows, 1]
