"""Turns a network with a pretrained encoder into ONNX graphs."""

import copy
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import BertModel

from shelftalk.nn.export.encoders import for_tracing
from shelftalk.nn.export.int8 import quantize
from shelftalk.nn.network import Network
from shelftalk.nn.tensors import Batch

AnyNetwork = TypeVar("AnyNetwork", bound=Network)
_OPSET = 20


def in_int8(network: AnyNetwork, typical: Sequence[Batch]) -> AnyNetwork:
    """A copy that can be traced. `typical` are training batches, each of examples of one length."""
    network = copy.deepcopy(network).ready().requires_grad_(False)
    encoder: Any = network.encoder
    # RoBERTa, ModernBERT and others have a few very large activations, beside which int8 rounds the rest away.
    spared = set() if isinstance(encoder, BertModel) else set(encoder.modules())
    network.encoder = for_tracing(encoder)
    quantize(network, lambda: [network.losses(batch) for batch in typical], spared)
    return network


def two_rows(batch: Batch) -> Batch:
    """To trace with, as one row would be traced as a special case."""
    return {name: value[[0, 0]] for name, value in batch.items()}


def trace(
    network: nn.Module, work: Callable[[Batch], Batch], given: Batch, varying: Mapping[str, list[int]], path: Path
) -> None:
    """Writes the graph of `work`, which uses `network`. For each input, `varying` has the dimensions of any size."""
    axes = {name: {at: f"{name}_{at}" for at in varying[name]} for name in given}
    traced = _Traced(network, work, list(given)).eval()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # torch calls tracing deprecated
        options: Any = {"input_names": list(given), "output_names": list(work(given)), "dynamic_axes": axes}
        torch.onnx.export(traced, tuple(given.values()), path, dynamo=False, opset_version=_OPSET, **options)


class _Traced(nn.Module):
    """The exporter takes a module with plain arguments, and `work` takes and gives named tensors."""

    def __init__(self, network: nn.Module, work: Callable[[Batch], Batch], names: list[str]) -> None:
        super().__init__()
        self.network = network
        self.work = work
        self.names = names

    def forward(self, *values: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.work(dict(zip(self.names, values, strict=True))).values())
