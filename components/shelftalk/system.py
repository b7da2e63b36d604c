"""The one face of every system, and what a task adds around its systems."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from shelftalk.errors import InputError
from shelftalk.nn.settings import Hardware
from shelftalk.progress import Logger
from shelftalk.settings import Settings, unknown
from shelftalk.text.lexicon import Lexicon

Row = Mapping[str, str]


class Candidate(NamedTuple):
    text: str
    confidence: float


@dataclass(frozen=True)
class Job:
    """What a system may learn from."""

    train: Sequence[Row]
    val: Sequence[Row]
    lexicon: Lexicon
    encoder: str  # a Hugging Face name or a folder
    hardware: Hardware
    seed: int
    logger: Logger


class System(ABC):
    settings_type: ClassVar[type[Settings]] = Settings
    uses_ebert: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def fit(cls, job: Job, settings: Any) -> Self: ...

    @classmethod
    def untrained(cls, settings: Any, lexicon: Lexicon) -> Self:
        """Only a task's baseline can be had this way."""
        raise NotImplementedError

    @abstractmethod
    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        """For each row, its candidates with the best first."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Any, lexicon: Lexicon) -> Self: ...


class Scorer(Protocol):
    def __call__(self, rows: Sequence[Row], texts: Sequence[str], lexicon: Lexicon) -> dict[str, list[float]]:
        """Each metric's value for each row; NaN where it does not apply."""


@dataclass(frozen=True)
class Task:
    name: str
    model_name: str  # in the registry
    systems: Mapping[str, str]  # name to "module:Class", imported on use because most need torch
    baseline: str  # the system that works with no training
    inputs: tuple[str, ...]
    label: str
    outputs: tuple[str, ...]
    main_metric: str  # picks the challenger
    probes: tuple[Row, ...]  # stored with their outputs in every version
    # Turns candidates into the output columns that belong to the task.
    serve: Callable[[Sequence[Row], Sequence[Sequence[Candidate]], Lexicon], list[dict[str, Any]]]
    score: Scorer
    # Why a title may not stand for the product of these rows. A task that writes no titles has neither of these.
    fact_check: Callable[[str, Sequence[Row], Lexicon], list[str]] | None = None
    invention_metric: str | None = None  # the share of titles that state what their input does not

    def system(self, name: str) -> type[System]:
        if name not in self.systems:
            raise InputError(unknown(f"{self.name} system", name, self.systems))
        module, _, attribute = self.systems[name].partition(":")
        found: type[System] = getattr(import_module(module), attribute)
        return found
