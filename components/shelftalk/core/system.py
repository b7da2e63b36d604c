"""A system is one way of doing a task: rules, a forest, or a network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self

from typing_extensions import TypeVar

from shelftalk.common.settings import Settings
from shelftalk.data.rows import Row
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.text.lexicon import Lexicon

Prediction = TypeVar("Prediction", default=Any)  # for one item: `Candidates`, or a `Judgement`


@dataclass(frozen=True, kw_only=True)
class Job(TrainingSetup):
    """What a system may learn from."""

    train: Sequence[Row]  # the shop's own labels; there may be none for a system that `uses_bundled`
    val: Sequence[Row]  # the shop's own too, or held-out bundled products if it has none
    bundled: Sequence[Row] = ()  # labelled products to learn from beside `train`, for a system that `uses_bundled`
    lexicon: Lexicon
    encoder: str  # a Hugging Face name or a folder
    judge: Path | None = None  # the saved model of the task that a system is `judged_by`
    start: Path | None = None  # the saved model that a system `starts_from`


class Range(NamedTuple):
    """Of whole numbers if its ends are."""

    low: float
    high: float
    log: bool = False


Space = Mapping[str, Range | list[Any]]


class System(ABC, Generic[Prediction]):
    """It is public: docs/how-to/plug-in-a-model.md says which members other packages may rely on."""

    settings_type: ClassVar[type[Settings]] = Settings
    profiles: ClassVar[Mapping[str, Mapping[str, Any]]] = {}  # a plug-in's settings under "smoke", "quick" and so on
    uses_bert: ClassVar[bool] = False  # the encoder as it comes
    uses_ebert: ClassVar[bool] = False  # the encoder after pretraining
    starts_from: ClassVar[str | None] = None  # another system of its task
    judged_by: ClassVar[str | None] = None  # a task whose best model picks among its titles
    uses_bundled: ClassVar[bool] = False  # the bundled products, so that it needs no labels of the shop's
    space: ClassVar[Space] = {}  # the settings that a search draws; they need a `trials` setting beside them

    @classmethod
    @abstractmethod
    def fit(cls, job: Job, settings: Any) -> Self: ...

    @abstractmethod
    def predict(self, rows: Sequence[Row]) -> list[Prediction]:
        """One for each row, in their order."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Any, lexicon: Lexicon) -> Self: ...


class Untrained(System[Prediction]):
    """One that learns and stores nothing."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @classmethod
    def fit(cls, job: Job, settings: Any) -> Self:
        return cls(job.lexicon)

    def save(self, folder: Path) -> None:
        pass

    @classmethod
    def load(cls, folder: Path, settings: Any, lexicon: Lexicon) -> Self:
        return cls(lexicon)
