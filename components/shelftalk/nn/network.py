"""What a network offers so that it can be trained, saved and loaded by shared code."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple, Self

from safetensors.torch import load_file
from torch import Tensor, nn

from shelftalk.nn.tensor_files import save_tensors
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.schedules import Schedule

WEIGHTS = "weights.safetensors"
WEIGHT_DECAY = 0.01  # BERT's, for the networks that use any


class ParameterGroup(NamedTuple):
    """Weights with an optimizer's state and a schedule of their own."""

    name: str
    parameters: list[nn.Parameter]
    schedule: Schedule
    weight_decay: float = 0.0


class Network(nn.Module, ABC):
    @abstractmethod
    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """`loss`, and any other number worth a curve."""

    def trainable_parameters(self) -> list[nn.Parameter]:
        return [parameter for parameter in self.parameters() if parameter.requires_grad]

    def split_parameters(self, inner: nn.Module) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        """The trainable weights inside `inner`, and all the others."""
        of_inner = set(inner.parameters())
        inside = [parameter for parameter in self.trainable_parameters() if parameter in of_inner]
        outside = [parameter for parameter in self.trainable_parameters() if parameter not in of_inner]
        return inside, outside

    def save_weights(self, folder: Path) -> None:
        save_tensors(self.state_dict(), folder / WEIGHTS)

    def load_weights(self, folder: Path) -> Self:
        self.load_state_dict(load_file(folder / WEIGHTS))
        return self

    def ready(self) -> Self:
        """For prediction, which is always on the CPU: a GPU rounds otherwise, and would change rated titles."""
        return self.cpu().eval()
