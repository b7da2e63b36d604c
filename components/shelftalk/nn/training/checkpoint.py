"""All that a training needs in order to go on, as one safetensors file.

Lightning's `ckpt_path` would save no code: its own files are pickles, and it restores neither the random generators
nor the place in the data, so it needs both a `CheckpointIO` and hooks of ours.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from safetensors import safe_open
from safetensors.torch import load_file

from shelftalk.nn.tensor_files import Tensors, save_tensors
from shelftalk.storage.files import atomic_write

_TENSOR_FIELDS = ("weights", "best_weights", "optimizer", "random")


@dataclass
class Checkpoint:
    step: int = 0
    kept_metrics: dict[str, float] = field(default_factory=dict)  # on validation, of the weights that will be kept
    weights: Tensors = field(default_factory=dict)
    best_weights: Tensors = field(default_factory=dict)  # only with `keep: best`
    optimizer: Tensors = field(default_factory=dict)  # by a parameter's number and a name, such as "3.exp_avg"
    random: Tensors = field(default_factory=dict)  # the states of torch's generators, on which dropout depends

    def take(self, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self.weights = network.state_dict()
        self.optimizer = {}
        for number, state in optimizer.state_dict()["state"].items():
            self.optimizer |= {f"{number}.{name}": value for name, value in state.items()}
        self.random = {"cpu": torch.get_rng_state()}
        if torch.cuda.is_initialized():
            self.random["cuda"] = torch.cuda.get_rng_state()

    def restore(self, optimizer: torch.optim.Optimizer) -> None:
        """The optimizer's state, and the random generators."""
        states: dict[int, Tensors] = defaultdict(dict)
        for key, value in self.optimizer.items():
            number, name = key.split(".")
            states[int(number)][name] = value
        optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
        torch.set_rng_state(self.random["cpu"])
        if "cuda" in self.random and torch.cuda.is_initialized():
            torch.cuda.set_rng_state(self.random["cuda"])

    def save(self, path: Path) -> None:
        tensors: Tensors = {}
        for part in _TENSOR_FIELDS:
            tensors |= {f"{part}/{name}": value for name, value in getattr(self, part).items()}
        metadata = {"step": str(self.step), "kept_metrics": json.dumps(self.kept_metrics)}
        with atomic_write(path) as draft:
            save_tensors(tensors, draft, metadata)

    @classmethod
    def load(cls, path: Path) -> Self:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
        checkpoint = cls(int(metadata["step"]), json.loads(metadata["kept_metrics"]))
        for key, value in load_file(path).items():
            part, _, name = key.partition("/")
            getattr(checkpoint, part)[name] = value
        return checkpoint
