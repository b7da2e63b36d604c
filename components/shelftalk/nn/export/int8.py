"""Linear layers in int8, for export. Their inputs' scales are fixed beforehand, from typical examples.

ONNX Runtime's dynamic quantizer takes a scale from each batch, so a title would depend on its neighbours.
"""

from collections.abc import Callable, Container
from typing import Any

import torch
from torch import Tensor, nn

# With all 8 bits, a CPU without VNNI would overflow its 16-bit sums, and write other titles.
_LARGEST_WEIGHT = 63
_STEPS = 255  # between the lowest and the highest input
_TINY = 1e-9  # keeps a scale from being zero
_SMALLEST_LAYER = 4_096  # weights. A smaller one gains nothing.


def quantize(network: nn.Module, exercise: Callable[[], object], spared: Container[nn.Module] = ()) -> None:
    """In place. `exercise` runs the network on typical examples; an input beyond all of theirs will be clipped."""
    ranges: dict[nn.Module, tuple[float, float]] = {}

    def watch(layer: nn.Module, given: tuple[Tensor, ...]) -> None:
        low, high = ranges.get(layer, (0.0, _TINY))
        low = min(low, given[0].min().item())
        high = max(high, given[0].max().item())
        ranges[layer] = (low, high)

    layers = {name: each for name, each in network.named_modules() if isinstance(each, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(watch)
    exercise()
    for name, layer in layers.items():
        if layer in ranges and layer not in spared and layer.weight.numel() >= _SMALLEST_LAYER:
            network.set_submodule(name, _Int8Linear(layer, *ranges[layer]))


class _Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear, low: float, high: float) -> None:
        super().__init__()
        step = (high - low) / _STEPS
        zero_point = round(-low / step)  # the integer that stands for an input of 0
        weights = layer.weight.detach().T
        scales = weights.abs().amax(0).clamp(min=_TINY) / _LARGEST_WEIGHT  # for each output
        self.constants = (
            (weights / scales).round().to(torch.int8).contiguous(),
            torch.tensor(step),
            scales,
            torch.tensor(zero_point, dtype=torch.uint8),
            layer.bias.detach(),
        )

    def forward(self, given: Tensor) -> Tensor:
        product: Tensor = _Product.apply(given, *self.constants)  # type: ignore[no-untyped-call]
        return product


class _Product(torch.autograd.Function):
    """`forward` imitates the int8 product in torch, and `symbolic` writes it into the ONNX graph."""

    @staticmethod
    def forward(
        _: Any, given: Tensor, weights: Tensor, step: Tensor, scales: Tensor, zero: Tensor, bias: Tensor
    ) -> Any:
        quantized = (given / step + zero).round().clamp(0, _STEPS)
        return (quantized - zero) @ weights.float() * step * scales + bias

    @staticmethod
    def symbolic(graph: Any, given: Any, weights: Any, step: Any, scales: Any, zero: Any, bias: Any) -> Any:
        quantized = graph.op("QuantizeLinear", given, step, zero)
        no_zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("com.microsoft::MatMulIntegerToFloat", quantized, weights, step, scales, zero, no_zero, bias)
        # The exporter cannot work out the shape of an operator that is not ONNX's own.
        sizes = [None] * (given.type().dim() - 1) + bias.type().sizes()
        return product.setType(given.type().with_sizes(sizes))
