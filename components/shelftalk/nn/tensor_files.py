"""Writing tensors as safetensors, from any device. Weights and checkpoints are both written here."""

from pathlib import Path

from safetensors.torch import save_file
from torch import Tensor

from shelftalk.storage.permissions import following_umask

Tensors = dict[str, Tensor]


def save_tensors(tensors: Tensors, path: Path, metadata: dict[str, str] | None = None) -> None:
    """safetensors refuses tensors that share memory, as an LSTM's weights do on CUDA. So it is given copies."""
    with following_umask(path):
        save_file(copied(tensors), path, metadata)


def copied(tensors: Tensors) -> Tensors:
    """On the CPU, each in memory of its own."""
    return {name: value.detach().to("cpu", copy=True).contiguous() for name, value in tensors.items()}
