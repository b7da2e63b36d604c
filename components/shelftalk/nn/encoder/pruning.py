"""Narrower feed-forward layers for a pretrained BERT. They are two thirds of its work, and titles need few of them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import BertModel

from shelftalk.nn.tensors import Batch

_RIDGE = 1e-4  # of a neuron's variance. It keeps the fit sound when there are fewer pieces than neurons.


@torch.no_grad()
def narrow(encoder: BertModel, width: int | None, typical: Sequence[Batch]) -> None:
    """In place. Each layer keeps the neurons that move its output most on `typical`, and they learn to stand in for
    the others. The batches have no padding."""
    if width is None or width >= encoder.config.intermediate_size:
        return
    layer: Any
    for layer, active in zip(encoder.encoder.layer, _activations(encoder, typical), strict=True):
        into, out = layer.intermediate.dense, layer.output.dense
        mean = active.mean(0)
        spread = active.T.cov()
        spread += _RIDGE * spread.diagonal().mean() * torch.eye(len(spread))
        kept = _most_telling(spread, out.weight.square().sum(0), width)
        weight = out.weight @ torch.linalg.solve(spread[kept][:, kept], spread[kept]).T
        layer.intermediate.dense = _linear(into.weight[kept], into.bias[kept])
        layer.output.dense = _linear(weight, out(mean) - weight @ mean[kept])
    encoder.config.intermediate_size = width


def _most_telling(spread: Tensor, weights: Tensor, count: int) -> list[int]:
    """One by one, the neuron with the most weighted variance that those before it do not explain."""
    left, kept = spread.double(), []
    for _ in range(count):
        kept.append(best := int((left.diagonal() * weights).argmax()))
        left.addr_(left[best] / left[best, best], left[best].clone(), alpha=-1)
    return kept


def _activations(encoder: BertModel, typical: Sequence[Batch]) -> list[Tensor]:
    """For each layer, [pieces, neurons]."""
    seen: list[Tensor] = []
    layers: Any = encoder.encoder.layer
    hooks = [
        layer.intermediate.register_forward_hook(lambda _, __, out: seen.append(out.flatten(0, 1))) for layer in layers
    ]
    encoder.eval()
    for batch in typical:
        encoder(batch["pieces"])
    for hook in hooks:
        hook.remove()
    encoder.train()
    return [torch.cat(seen[at :: len(layers)]) for at in range(len(layers))]


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.size(1), weight.size(0))
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer
