"""Traces a pointer network's `encode`, `start`, `step` and `styles` into the graphs that `exported.py` runs."""

import copy
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from shelftalk.nn.export.int8 import quantize
from shelftalk.nn.export.runtime import (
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
from shelftalk.nn.pointer.covering import CoveringPointer
from shelftalk.nn.pointer.network import Pointer
from shelftalk.nn.pointer.styled import StyledPointer
from shelftalk.nn.tensors import Batch

_OPSET = 20
_GROWING = ("past_", "written")  # the parts of the state that a step changes


def export(network: Pointer, typical: Sequence[Batch], folder: Path) -> None:
    """`typical` are training batches, each of examples of one length."""
    network = copy.deepcopy(network).ready().requires_grad_(False)
    network.encoder = _Bert(network.encoder)  # type: ignore[assignment]
    quantize(network, lambda: [network.losses(batch) for batch in typical])
    # With two rows, as one would be traced as a special case.
    batch = {name: value[[0, 0]] for name, value in typical[0].items()}

    def step(given: Batch) -> Batch:
        scores, state = network.step(given[TOKENS], given)
        return {SCORES: scores} | {NEXT + name: value for name, value in state.items() if name.startswith(_GROWING)}

    if isinstance(network, CoveringPointer):
        _trace(network, network.encode, batch, folder / ENCODE_FILE)
        batch |= network.encode(batch)
    _trace(network, network.start, batch, folder / START_FILE)
    # After one step, as a tensor of no length would be traced as a special case.
    tokens = torch.full((len(batch["pieces"]), 1), network.start_token)
    _trace(network, step, network.step(tokens, network.start(batch))[1] | {TOKENS: tokens}, folder / STEP_FILE)
    if isinstance(styled := network, StyledPointer):
        given = network.start(batch) | {TARGET: tokens.repeat(1, 3)}
        _trace(network, lambda given: {STYLES: styled.styles(given[TARGET], given)}, given, folder / STYLES_FILE)


class _Bert(nn.Module):
    """BERT's own layers, called plainly. It is for examples with no padding, and so it heeds no mask."""

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer
        for own in (layer.attention.self for layer in self.layers):
            for part in own.query.parameters():
                part *= own.attention_head_size**-0.5

    def get_input_embeddings(self) -> nn.Module:
        words: nn.Module = self.embeddings.word_embeddings
        return words.half()  # they are most of the file, and of the time that it takes to load

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        given = self.embeddings
        states = inputs_embeds + given.token_type_embeddings.weight[0]
        states = given.LayerNorm(states + given.position_embeddings.weight[: states.size(1)])
        for layer in self.layers:
            own = layer.attention.self
            shape = (states.size(0), -1, own.num_attention_heads, own.attention_head_size)
            query, key, value = (part(states).view(shape) for part in (own.query, own.key, own.value))
            weights = query.transpose(1, 2) @ key.permute(0, 2, 3, 1)
            mixed = (weights.softmax(-1) @ value.transpose(1, 2)).transpose(1, 2).reshape_as(states)
            states = layer.attention.output(mixed, states)
            states = layer.output(layer.intermediate(states), states)
        return (states,)


class _Traced(nn.Module):
    def __init__(self, network: nn.Module, work: Callable[[Batch], Batch], names: list[str]) -> None:
        super().__init__()
        self.network, self.work, self.names = network, work, names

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
    if name in (TOKENS, "written", "memory_mask"):
        return [0] if name == TOKENS else [0, value.dim() - 1]
    return [0, 2 if value.dim() == 4 else 1]
