"""What a network's training is given beside its data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from shelftalk.common.progress import Logger, NoLogger
from shelftalk.nn.settings import Hardware


@dataclass(frozen=True)
class TrainingSetup:
    """Where and how a training runs, whatever it learns."""

    hardware: Hardware
    seed: int
    logger: Logger
    checkpoint: Path | None = field(default=None, kw_only=True)

    def for_phase(self, name: str) -> Self:
        """For a second training in the same run, with batches, curves and a checkpoint of its own."""
        checkpoint = self.checkpoint.with_stem(name) if self.checkpoint else None
        return replace(self, seed=self.seed + 1, logger=_Prefixed(self.logger, f"{name}_"), checkpoint=checkpoint)


class _Prefixed(NoLogger):
    def __init__(self, logger: Logger, prefix: str) -> None:
        self._logger = logger
        self._prefix = prefix

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        self._logger.log_metrics({self._prefix + name: value for name, value in metrics.items()}, step)
