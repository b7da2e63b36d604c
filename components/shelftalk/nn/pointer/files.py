"""A pointer network in a model's folder: its weights for torch, and its graphs for ONNX Runtime.

torch takes seconds to import, and the graphs do not need it.
"""

import json
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from tokenizers import Tokenizer

if TYPE_CHECKING:
    from transformers import BertModel

    from shelftalk.nn.pointer.network import Pointer
    from shelftalk.nn.tensors import Batch

Fast = TypeVar("Fast")
Plain = TypeVar("Plain", bound="Pointer")
Saver = Callable[[Path], None]


def exporting(network: "Pointer", tokenizer: Tokenizer, typical: Sequence["Batch"]) -> Saver:
    """For a network that was just trained."""
    from shelftalk.nn.encoder.loading import save_blueprint
    from shelftalk.nn.export.tracing import export

    def save(folder: Path) -> None:
        save_blueprint(network.encoder, tokenizer, folder)
        network.save_weights(folder)
        export(network, typical, folder)

    return save


def copying(source: Path) -> Saver:
    """For one that was loaded."""

    def save(folder: Path) -> None:
        if not folder.samefile(source):
            shutil.copytree(source, folder, dirs_exist_ok=True)

    return save


def load_tokenizer(folder: Path) -> tuple[Tokenizer, int]:
    """And the most pieces that the encoder can read."""
    places = json.loads((folder / "encoder.json").read_text())["max_position_embeddings"]
    return Tokenizer.from_file(str(folder / "tokenizer.json")), places


def load_network(folder: Path, fast: Callable[[Path], Fast], plain: Callable[["BertModel"], Plain]) -> Fast | Plain:
    """The graphs, whatever the machine has: torch writes a few titles differently. It is there to compare with."""
    if not os.environ.get("SHELFTALK_PLAIN"):
        return fast(folder)
    from shelftalk.nn.encoder.loading import load_blueprint

    return plain(load_blueprint(folder)[0]).load_weights(folder).ready()
