"""Narrower feed-forward layers for a pretrained encoder. They are most of its work, and titles need few of them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from shelftalk.nn.encoder.families import FAMILIES
from shelftalk.nn.tensors import Batch

_RIDGE = 1e-4  # of a neuron's variance. It keeps the fit sound when there are fewer pieces than neurons.


@torch.no_grad()
def narrow(encoder: PreTrainedModel, width: int | None, typical: Sequence[Batch]) -> None:
    """Leaves `width` neurons in each feed-forward layer, in place. The batches have no padding.

    A layer keeps the neurons that move its output most on `typical`. A linear regression then makes them stand in for
    the others.
    """
    names = FAMILIES[encoder.config.model_type].feed_forward
    if width is None or width >= getattr(encoder.config, names.width):
        return
    linears = {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    layers = [name.removesuffix(names.first) for name in linears if name.endswith(names.first)]
    seconds = [linears[layer + names.second] for layer in layers]
    for layer, second, activations in zip(layers, seconds, _inputs(seconds, encoder, typical), strict=True):
        first, second = _narrowed(linears[layer + names.first], second, activations, width)
        encoder.set_submodule(layer + names.first, first)
        encoder.set_submodule(layer + names.second, second)
    setattr(encoder.config, names.width, width)


def _narrowed(first: nn.Linear, second: nn.Linear, activations: Tensor, width: int) -> tuple[nn.Linear, nn.Linear]:
    has_bias = second.bias is not None
    # With no bias to take up the neurons' means, the kept neurons have to explain those too.
    covariance = activations.T.cov() if has_bias else activations.T @ activations / len(activations)
    covariance += _RIDGE * covariance.diagonal().mean() * torch.eye(len(covariance))
    kept = _most_telling(covariance, second.weight.square().sum(0), width)
    all_from_kept = torch.linalg.solve(covariance[kept][:, kept], covariance[kept]).T
    weight = second.weight @ all_from_kept
    # In a gated layer, the neurons' rows are followed by those of their gates.
    rows = [start + neuron for start in range(0, first.out_features, second.in_features) for neuron in kept]
    if not has_bias:
        return _linear(first.weight[rows]), _linear(weight)
    mean = activations.mean(0)
    return _linear(first.weight[rows], first.bias[rows]), _linear(weight, second(mean) - weight @ mean[kept])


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


def _inputs(parts: Sequence[nn.Module], encoder: PreTrainedModel, typical: Sequence[Batch]) -> list[Tensor]:
    """For each of the encoder's `parts`, [pieces, neurons]."""
    inputs: dict[nn.Module, list[Tensor]] = {part: [] for part in parts}

    def record(part: nn.Module, given: tuple[Tensor, ...]) -> None:
        inputs[part].append(given[0].flatten(0, 1))

    hooks = [part.register_forward_pre_hook(record) for part in parts]
    encoder.eval()
    for batch in typical:
        encoder(batch["pieces"])
    for hook in hooks:
        hook.remove()
    encoder.train()
    return [torch.cat(of_part) for of_part in inputs.values()]


def _linear(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    layer = nn.Linear(weight.size(1), weight.size(0), bias=bias is not None)
    layer.weight.copy_(weight)
    if bias is not None:
        layer.bias.copy_(bias)
    return layer
