"""The network of `ebert-judge`, loaded from a model's folder. It runs on ONNX Runtime, and imports no torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from tokenizers import Tokenizer

from shelftalk.nn.encoder.stored import StoredModel
from shelftalk.nn.export.classifier_runtime import CLASSIFY_FILE, ExportedClassifier
from shelftalk.nn.export.graphs import is_plain_path
from shelftalk.nn.networks.classifier_example import ClassifierExample
from shelftalk.tasks.quality.systems.calibration import Floats
from shelftalk.tasks.quality.systems.ebert_judge.settings import EbertJudgeSettings


class AnyClassifier(Protocol):
    """In torch or exported."""

    def log_odds(self, examples: Sequence[ClassifierExample]) -> Floats: ...


class ReadyNetwork(Protocol):
    """A network that can predict and be saved: a `StoredNetwork`, or a `TrainedNetwork`."""

    tokenizer: Tokenizer
    max_positions: int  # the most pieces that its encoder can read

    @property
    def classifier(self) -> AnyClassifier: ...

    def save(self, folder: Path) -> None: ...


class StoredNetwork(StoredModel):
    def __init__(self, folder: Path, features: int, settings: EbertJudgeSettings) -> None:
        self.classifier = _load_classifier(folder, features, settings)
        super().__init__(folder)


def _load_classifier(folder: Path, features: int, settings: EbertJudgeSettings) -> AnyClassifier:
    """An older version has no graph. It was calibrated and rated in torch, so it stays there."""
    if (folder / CLASSIFY_FILE).exists() and not is_plain_path():
        return ExportedClassifier(folder)
    from shelftalk.tasks.quality.systems.ebert_judge.network import load_in_torch  # torch takes seconds to import

    return load_in_torch(folder, features, settings)
