"""An encoder's files inside a saved model, and what can be read from them without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from shelftalk.nn.encoder.families import max_positions

CONFIG_FILE = "encoder.json"
TOKENIZER_FILE = "tokenizer.json"
# An option that the tokenizer's own file cannot hold, so it is in the config. Older versions lack it.
SPECIAL_TOKENS_ARE_TEXT = "special_tokens_are_text"


def read_config(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((folder / CONFIG_FILE).read_text())
    return config


def read_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    tokenizer.encode_special_tokens = read_config(folder).get(SPECIAL_TOKENS_ARE_TEXT, False)
    return tokenizer


def read_max_positions(folder: Path) -> int:
    return max_positions(read_config(folder))


class StoredModel:
    """What any saved model with an encoder has in its folder. A subclass adds the network."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.tokenizer = read_tokenizer(folder)
        self.max_positions = read_max_positions(folder)

    def save(self, folder: Path) -> None:
        if not folder.samefile(self._folder):
            shutil.copytree(self._folder, folder, dirs_exist_ok=True)
