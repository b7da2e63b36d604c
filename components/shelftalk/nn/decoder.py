"""A pre-norm Transformer decoder that reads a whole prefix at once, or one step at a time from a cache."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from shelftalk.nn.settings import DecoderSize
from shelftalk.nn.tensors import Batch


def sinusoids(start: int, length: int, width: int, device: torch.device) -> Tensor:
    """[length, width]"""
    positions = torch.arange(start, start + length, device=device).unsqueeze(1)
    angles = positions * torch.exp(torch.arange(0, width, 2, device=device) * (-math.log(10_000) / width))
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


class Attention(nn.Module):
    def __init__(self, width: int, source_width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(source_width, 2 * width)
        self.out = nn.Linear(width, width)

    def forward(self, states: Tensor, keys_values: Tensor, mask: Tensor) -> Tensor:
        """states [batch, steps, width], keys_values [batch, source, 2 * width], mask True where visible."""
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(states), *keys_values.chunk(2, dim=-1))
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, attn_mask=mask)
        out: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return out


class Layer(nn.Module):
    def __init__(self, size: DecoderSize, memory_width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(size.width) for _ in range(3))
        self.own = Attention(size.width, size.width, size.heads)
        self.cross = Attention(size.width, memory_width, size.heads)
        self.feed_forward = nn.Sequential(
            nn.Linear(size.width, size.feed_forward), nn.GELU(), nn.Linear(size.feed_forward, size.width)
        )
        self.dropout = nn.Dropout(size.dropout)

    def forward(self, states: Tensor, past: Tensor, memory: Tensor, memory_mask: Tensor) -> tuple[Tensor, Tensor]:
        normed = self.norms[0](states)
        seen = torch.cat([past, self.own.key_value(normed)], dim=1)
        causal = torch.ones(states.size(1), seen.size(1), dtype=torch.bool, device=states.device).tril(past.size(1))
        states = states + self.dropout(self.own(normed, seen, causal))
        states = states + self.dropout(self.cross(self.norms[1](states), memory, memory_mask))
        return states + self.dropout(self.feed_forward(self.norms[2](states))), seen


class Decoder(nn.Module):
    def __init__(self, size: DecoderSize, memory_width: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(size, memory_width) for _ in range(size.layers))
        self.norm = nn.LayerNorm(size.width)
        self.dropout = nn.Dropout(size.dropout)

    def start(self, memory: Tensor, mask: Tensor) -> Batch:
        """The cache before the first step. memory [batch, source, memory_width], mask [batch, source]."""
        cache = {"memory_mask": mask[:, None, None, :]}
        for index, layer in enumerate(self.layers):
            assert isinstance(layer, Layer)
            cache[f"memory_{index}"] = layer.cross.key_value(memory)
            cache[f"past_{index}"] = cache[f"memory_{index}"][:, :0]
        return cache

    def forward(self, inputs: Tensor, cache: Batch) -> tuple[Tensor, Batch]:
        """Read `inputs` [batch, steps, width] after what `cache` holds. Returns states and the longer cache."""
        _, steps, width = inputs.shape
        states = self.dropout(inputs + sinusoids(cache["past_0"].size(1), steps, width, inputs.device))
        cache = dict(cache)
        for index, layer in enumerate(self.layers):
            past, memory = cache[f"past_{index}"], cache[f"memory_{index}"]
            states, cache[f"past_{index}"] = layer(states, past, memory, cache["memory_mask"])
        return self.norm(states), cache
