"""Linear layers in int8, for export. Their inputs' scales are fixed beforehand, from typical examples.

ONNX Runtime's dynamic quantizer takes a scale from each batch, so a title would depend on its neighbours.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

# With all 8 bits, a CPU without VNNI would overflow its 16-bit sums, and write other titles.
_LARGEST_WEIGHT = 63
_STEPS = 255
_SMALLEST_LAYER = 4_096  # weights. A smaller one gains nothing.


def quantize(network: nn.Module, exercise: Callable[[], object]) -> None:
    """In place. `exercise` runs the network on typical examples; an input beyond all of theirs will be clipped."""
    ranges: dict[nn.Module, tuple[float, float]] = {}

    def watch(layer: nn.Module, given: tuple[Tensor, ...]) -> None:
        low, high = ranges.get(layer, (0.0, 1e-9))
        ranges[layer] = min(low, given[0].min().item()), max(high, given[0].max().item())

    layers = {name: each for name, each in network.named_modules() if isinstance(each, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(watch)
    exercise()
    for name, layer in layers.items():
        if layer in ranges and layer.weight.numel() >= _SMALLEST_LAYER:
            network.set_submodule(name, _Linear(layer, *ranges[layer]))


class _Linear(nn.Module):
    def __init__(self, layer: nn.Linear, low: float, high: float) -> None:
        super().__init__()
        step, weights = (high - low) / _STEPS, layer.weight.detach().T
        scales = weights.abs().amax(0).clamp(min=1e-9) / _LARGEST_WEIGHT
        self.constants = (
            (weights / scales).round().to(torch.int8).contiguous(),
            torch.tensor(step),
            scales,
            torch.tensor(round(-low / step), dtype=torch.uint8),
            layer.bias.detach(),
        )

    def forward(self, given: Tensor) -> Tensor:
        product: Tensor = _Product.apply(given, *self.constants)  # type: ignore[no-untyped-call]
        return product


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        _: Any, given: Tensor, weights: Tensor, step: Tensor, scales: Tensor, zero: Tensor, bias: Tensor
    ) -> Any:
        return ((given / step + zero).round().clamp(0, _STEPS) - zero) @ weights.float() * step * scales + bias

    @staticmethod
    def symbolic(graph: Any, given: Any, weights: Any, step: Any, scales: Any, zero: Any, bias: Any) -> Any:
        small = graph.op("QuantizeLinear", given, step, zero)
        no_zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("com.microsoft::MatMulIntegerToFloat", small, weights, step, scales, zero, no_zero, bias)
        # The exporter cannot work out the shape of an operator that is not ONNX's own.
        return product.setType(given.type().with_sizes([None] * (given.type().dim() - 1) + bias.type().sizes()))
