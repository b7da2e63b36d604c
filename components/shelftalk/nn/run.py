from dataclasses import dataclass, field
from pathlib import Path

from shelftalk.nn.settings import Hardware
from shelftalk.progress import Logger


@dataclass(frozen=True)
class Run:
    """Where and how a training runs, whatever it learns."""

    hardware: Hardware
    seed: int
    logger: Logger
    checkpoint: Path | None = field(default=None, kw_only=True)
