"""A pointer network that is loaded from a model's folder. It runs on ONNX Runtime, and imports no torch."""

from pathlib import Path
from typing import Any, Protocol

from tokenizers import Tokenizer

from shelftalk.nn.encoder.stored import StoredModel
from shelftalk.nn.export.graphs import is_plain_path
from shelftalk.nn.export.runtime import ExportedCoveringPointer, ExportedPointer, ExportedStyledPointer
from shelftalk.nn.pointer.spec import PointerKind, PointerSpec

_EXPORTED = {
    PointerKind.BASIC: ExportedPointer,
    PointerKind.COVERING: ExportedCoveringPointer,
    PointerKind.STYLED: ExportedStyledPointer,
}


class ReadyPointer(Protocol):
    """A network that can predict and be saved: a `StoredPointer`, or a `TrainedPointer`."""

    network: Any  # of the spec's kind, in torch or exported
    tokenizer: Tokenizer
    max_positions: int  # the most pieces that its encoder can read

    def save(self, folder: Path) -> None: ...


class StoredPointer(StoredModel):
    def __init__(self, folder: Path, spec: PointerSpec) -> None:
        self.network = _load_network(folder, spec)
        super().__init__(folder)


def _load_network(folder: Path, spec: PointerSpec) -> Any:
    """The exported one on any machine, because torch writes a few titles differently. That is there to compare with."""
    if not is_plain_path():
        return _EXPORTED[spec.kind](folder)
    from shelftalk.nn.pointer.building import load_in_torch  # torch takes seconds to import

    return load_in_torch(folder, spec)
