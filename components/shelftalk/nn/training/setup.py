"""What a network's training is given beside its data."""

from dataclasses import dataclass, field
from pathlib import Path

from shelftalk.common.progress import Logger
from shelftalk.nn.settings import Hardware


@dataclass(frozen=True)
class TrainingSetup:
    """Where and how a training runs, whatever it learns."""

    hardware: Hardware
    seed: int
    logger: Logger
    checkpoint: Path | None = field(default=None, kw_only=True)
