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
    """Leaves `width` neurons in each feed-forward layer, in place. The batches have no padding.

    A layer keeps the neurons that move its output most on `typical`. A linear regression then makes them stand in for
    the others.
    """
    if width is None or width >= encoder.config.intermediate_size:
        return
    layer: Any
    for layer, activations in zip(encoder.encoder.layer, _activations(encoder, typical), strict=True):
        first = layer.intermediate.dense
        second = layer.output.dense
        mean = activations.mean(0)
        covariance = activations.T.cov()
        covariance += _RIDGE * covariance.diagonal().mean() * torch.eye(len(covariance))
        kept = _most_telling(covariance, second.weight.square().sum(0), width)
        all_from_kept = torch.linalg.solve(covariance[kept][:, kept], covariance[kept]).T
        weight = second.weight @ all_from_kept
        layer.intermediate.dense = _linear(first.weight[kept], first.bias[kept])
        layer.output.dense = _linear(weight, second(mean) - weight @ mean[kept])
    encoder.config.intermediate_size = width


def _most_telling(covariance: Tensor, weights: Tensor, count: int) -> list[int]:
    """One by one, the neuron with the most weighted variance that those before it do not explain."""
    unexplained = covariance.double()
    kept = []
    for _ in range(count):
        best = int((unexplained.diagonal() * weights).argmax())
        kept.append(best)
        # Takes away what this neuron explains of the others: one step of a Cholesky decomposition.
        unexplained.addr_(unexplained[best] / unexplained[best, best], unexplained[best].clone(), alpha=-1)
    return kept


def _activations(encoder: BertModel, typical: Sequence[Batch]) -> list[Tensor]:
    """For each layer, [pieces, neurons]."""
    layers: Any = encoder.encoder.layer
    outputs: dict[nn.Module, list[Tensor]] = {layer.intermediate: [] for layer in layers}

    def record(module: nn.Module, inputs: object, output: Tensor) -> None:
        outputs[module].append(output.flatten(0, 1))

    hooks = [module.register_forward_hook(record) for module in outputs]
    encoder.eval()
    for batch in typical:
        encoder(batch["pieces"])
    for hook in hooks:
        hook.remove()
    encoder.train()
    return [torch.cat(of_layer) for of_layer in outputs.values()]


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.size(1), weight.size(0))
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer
