"""Traces a pointer network's `encode`, `start`, `step` and `styles` into the graphs that runtime.py runs."""

import copy
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import BertModel

from shelftalk.nn.export.encoders import for_tracing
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
from shelftalk.nn.export.int8 import quantize
from shelftalk.nn.pointer.covering import CoveringPointer
from shelftalk.nn.pointer.network import Pointer
from shelftalk.nn.pointer.styled import StyledPointer
from shelftalk.nn.tensors import Batch

_OPSET = 20
_GROWING = ("past_", "written")  # the parts of the state that a step changes


def export(network: Pointer, typical: Sequence[Batch], folder: Path) -> None:
    """`typical` are training batches, each of examples of one length."""
    network = copy.deepcopy(network).ready().requires_grad_(False)
    # RoBERTa, ModernBERT and others have a few very large activations, beside which int8 rounds the rest away.
    spared = set() if isinstance(network.encoder, BertModel) else set(network.encoder.modules())
    network.encoder = for_tracing(network.encoder)  # type: ignore[assignment]
    quantize(network, lambda: [network.losses(batch) for batch in typical], spared)
    # With two rows, as one would be traced as a special case.
    batch = {name: value[[0, 0]] for name, value in typical[0].items()}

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


class _Traced(nn.Module):
    """The exporter takes a module with plain arguments, and `work` takes and gives named tensors."""

    def __init__(self, network: nn.Module, work: Callable[[Batch], Batch], names: list[str]) -> None:
        super().__init__()
        self.network = network
        self.work = work
        self.names = names

    def forward(self, *values: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.work(dict(zip(self.names, values, strict=True))).values())


def _trace(network: nn.Module, work: Callable[[Batch], Batch], given: Batch, path: Path) -> None:
    axes = {name: {at: f"{name}_{at}" for at in _varying(name, value)} for name, value in given.items()}
    traced = _Traced(network, work, list(given)).eval()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # torch calls tracing deprecated
        options: Any = {"input_names": list(given), "output_names": list(work(given)), "dynamic_axes": axes}
        torch.onnx.export(traced, tuple(given.values()), path, dynamo=False, opset_version=_OPSET, **options)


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
