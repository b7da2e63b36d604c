"""All that a training needs in order to go on, as one safetensors file. Lightning's own checkpoints are pickles."""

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

_PARTS = ("weights", "best_weights", "optimizer", "random")


@dataclass
class Checkpoint:
    step: int = 0
    kept_metrics: dict[str, float] = field(default_factory=dict)
    weights: Tensors = field(default_factory=dict)
    best_weights: Tensors = field(default_factory=dict)
    optimizer: Tensors = field(default_factory=dict)
    random: Tensors = field(default_factory=dict)

    def take(self, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self.weights = network.state_dict()
        states = optimizer.state_dict()["state"]
        self.optimizer = {f"{at}.{name}": value for at, state in states.items() for name, value in state.items()}
        self.random = {"cpu": torch.get_rng_state()}
        if torch.cuda.is_initialized():
            self.random["cuda"] = torch.cuda.get_rng_state()

    def restore(self, optimizer: torch.optim.Optimizer) -> None:
        states: dict[int, Tensors] = defaultdict(dict)
        for key, value in self.optimizer.items():
            at, name = key.split(".")
            states[int(at)][name] = value
        optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
        torch.set_rng_state(self.random["cpu"])
        if "cuda" in self.random and torch.cuda.is_initialized():
            torch.cuda.set_rng_state(self.random["cuda"])

    def save(self, path: Path) -> None:
        tensors = {f"{part}/{name}": value for part in _PARTS for name, value in getattr(self, part).items()}
        with atomic_write(path) as draft:
            save_tensors(tensors, draft, {"step": str(self.step), "kept_metrics": json.dumps(self.kept_metrics)})

    @classmethod
    def load(cls, path: Path) -> Self:
        with safe_open(path, "pt") as file:
            found = cls(**{name: json.loads(value) for name, value in file.metadata().items()})
        for key, value in load_file(path).items():
            part, _, name = key.partition("/")
            getattr(found, part)[name] = value
        return found
