"""Runs the search over any number of examples."""

from collections.abc import Callable, Sequence
from typing import Any

from shelftalk.nn.batches import Example, by_length
from shelftalk.nn.search import Hypothesis, beam_search
from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import Batch


def generate(
    network: Any,
    examples: Sequence[Example],
    collate: Callable[[Sequence[Example]], Batch],
    settings: Search,
    allowed: Callable[[tuple[int, ...]], bool] | None = None,
) -> list[list[Hypothesis]]:
    found: dict[int, list[Hypothesis]] = {}
    for members in by_length(examples, settings.examples_per_batch):
        batch = network.on_device(collate([examples[at] for at in members]))
        found.update(zip(members, beam_search(network, batch, settings, allowed), strict=True))
    return [found[at] for at in range(len(examples))]
