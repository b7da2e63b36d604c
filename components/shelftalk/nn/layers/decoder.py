"""A pre-norm Transformer decoder that reads a whole prefix at once, or one step at a time from a cache."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from shelftalk.nn.settings import DecoderSize
from shelftalk.nn.tensors import Batch

KeysAndValues = tuple[Tensor, Tensor]  # keys and values, each [batch, heads, source, width of a head]


def sinusoids(start: int, length: int, width: int, device: torch.device) -> Tensor:
    """[length, width]: the encodings of the positions from `start` on, as in Vaswani et al. (2017)."""
    positions = torch.arange(start, start + length, device=device).unsqueeze(1)
    angles = positions * torch.exp(torch.arange(0, width, 2, device=device) * (-math.log(10_000) / width))
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


class MultiHeadAttention(nn.Module):
    def __init__(self, width: int, source_width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.head_width = width // heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(source_width, 2 * width)
        self.out = nn.Linear(width, width)

    def keys_and_values(self, source: Tensor) -> KeysAndValues:
        keys, values = self.key_value(source).chunk(2, dim=-1)
        return self._by_head(keys), self._by_head(values)

    def forward(self, states: Tensor, source: KeysAndValues, mask: Tensor | None) -> Tensor:
        """states [batch, steps, width], mask True where visible."""
        query = self._by_head(self.query(states))
        keys, values = source
        if torch.onnx.is_in_onnx_export():  # the fused call is exported as a copy of all the keys at every step
            scores = (query * self.head_width**-0.5) @ keys.transpose(2, 3)
            if mask is not None:
                scores = scores.where(mask, -math.inf)
            mixed = scores.softmax(-1) @ values
        else:
            mixed = functional.scaled_dot_product_attention(query, keys, values, attn_mask=mask)
        out: Tensor = self.out(mixed.transpose(1, 2).reshape_as(states))
        return out

    def _by_head(self, states: Tensor) -> Tensor:
        return states.reshape(states.size(0), -1, self.heads, self.head_width).transpose(1, 2)


class DecoderLayer(nn.Module):
    def __init__(self, size: DecoderSize, memory_width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(size.width) for _ in range(3))
        self.own = MultiHeadAttention(size.width, size.width, size.heads)  # self-attention
        self.cross = MultiHeadAttention(size.width, memory_width, size.heads)
        self.feed_forward = nn.Sequential(
            nn.Linear(size.width, size.feed_forward), nn.GELU(), nn.Linear(size.feed_forward, size.width)
        )
        self.dropout = nn.Dropout(size.dropout)

    def forward(
        self, states: Tensor, past: KeysAndValues, memory: KeysAndValues, memory_mask: Tensor
    ) -> tuple[Tensor, KeysAndValues]:
        """Returns the new states, and `past` with these steps added."""
        past_keys, past_values = past
        normed = self.norms[0](states)
        new_keys, new_values = self.own.keys_and_values(normed)
        keys = torch.cat([past_keys, new_keys], dim=2)
        values = torch.cat([past_values, new_values], dim=2)
        steps = states.size(1)
        causal = None  # a single step may see all
        if steps > 1:
            causal = torch.ones(steps, keys.size(2), dtype=torch.bool, device=states.device).tril(past_keys.size(2))
        states = states + self.dropout(self.own(normed, (keys, values), causal))
        states = states + self.dropout(self.cross(self.norms[1](states), memory, memory_mask))
        states = states + self.dropout(self.feed_forward(self.norms[2](states)))
        return states, (keys, values)


class TransformerDecoder(nn.Module):
    def __init__(self, size: DecoderSize, memory_width: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(DecoderLayer(size, memory_width) for _ in range(size.layers))
        self.norm = nn.LayerNorm(size.width)
        self.dropout = nn.Dropout(size.dropout)

    def start(self, memory: Tensor, mask: Tensor) -> Batch:
        """The cache before the first step. memory [batch, source, memory_width], mask [batch, source]."""
        cache = {"memory_mask": mask[:, None, None, :]}
        for index, layer in enumerate(self.layers):
            assert isinstance(layer, DecoderLayer)
            for part, of_memory in zip(("keys", "values"), layer.cross.keys_and_values(memory), strict=True):
                cache[f"memory_{part}_{index}"] = of_memory
                cache[f"past_{part}_{index}"] = of_memory[:, :, :0]  # the same shape, with no steps yet
        return cache

    def forward(self, inputs: Tensor, cache: Batch) -> tuple[Tensor, Batch]:
        """Read `inputs` [batch, steps, width] after what `cache` holds. Returns states and the longer cache."""
        _, steps, width = inputs.shape
        past_steps = cache["past_keys_0"].size(2)
        states = self.dropout(inputs + sinusoids(past_steps, steps, width, inputs.device))
        cache = dict(cache)
        for index, layer in enumerate(self.layers):
            past = (cache[f"past_keys_{index}"], cache[f"past_values_{index}"])
            memory = (cache[f"memory_keys_{index}"], cache[f"memory_values_{index}"])
            states, (keys, values) = layer(states, past, memory, cache["memory_mask"])
            cache[f"past_keys_{index}"] = keys
            cache[f"past_values_{index}"] = values
        return self.norm(states), cache
