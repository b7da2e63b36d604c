"""Builds a pointer network in torch, and saves a trained one: its weights, and its graphs for ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer
from transformers import PreTrainedModel

from shelftalk.nn.encoder.loading import load_blueprint, max_positions, save_blueprint
from shelftalk.nn.export.pointer_tracing import export
from shelftalk.nn.pointer.covering import CoveringPointer
from shelftalk.nn.pointer.network import Pointer
from shelftalk.nn.pointer.spec import PointerKind, PointerSpec
from shelftalk.nn.pointer.styled import StyledPointer
from shelftalk.nn.tensors import Batch

_IN_TORCH = {PointerKind.BASIC: Pointer, PointerKind.COVERING: CoveringPointer, PointerKind.STYLED: StyledPointer}


def build_network(encoder: PreTrainedModel, spec: PointerSpec) -> Pointer:
    return _IN_TORCH[spec.kind](encoder, spec)


def load_in_torch(folder: Path, spec: PointerSpec) -> Pointer:
    encoder, _ = load_blueprint(folder)
    return build_network(encoder, spec).load_weights(folder).ready()


class TrainedPointer:
    def __init__(self, network: Pointer, tokenizer: Tokenizer, typical: Sequence[Batch]) -> None:
        """The `typical` training batches set the scales of the int8 layers."""
        self.network = network
        self.tokenizer = tokenizer
        self.max_positions = max_positions(network.encoder)
        self._typical = typical

    def save(self, folder: Path) -> None:
        save_blueprint(self.network.encoder, self.tokenizer, folder)
        self.network.save_weights(folder)
        export(self.network, self._typical, folder)
