"""An encoder's files inside a saved model, and what can be read from them without torch."""

import json
from pathlib import Path

from tokenizers import Tokenizer

CONFIG_FILE = "encoder.json"
TOKENIZER_FILE = "tokenizer.json"


def read_tokenizer(folder: Path) -> Tokenizer:
    return Tokenizer.from_file(str(folder / TOKENIZER_FILE))


def read_max_positions(folder: Path) -> int:
    """The most pieces that the encoder can read."""
    return int(json.loads((folder / CONFIG_FILE).read_text())["max_position_embeddings"])
