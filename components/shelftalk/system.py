"""The one face of every system, and what a task adds around its systems."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from shelftalk.batching import Gathered
from shelftalk.catalog.rows import CATALOG, Table, source_digest
from shelftalk.errors import InputError
from shelftalk.files import digest
from shelftalk.nn.run import Run
from shelftalk.settings import Settings, unknown
from shelftalk.text.lexicon import Lexicon

Row = Mapping[str, Any]  # text under column names; a task on listings adds the product's `listings`


class Candidate(NamedTuple):
    text: str
    confidence: float
    issues: tuple[str, ...] = ()  # that a judge finds


@dataclass(frozen=True, kw_only=True)
class Job(Run):
    """What a system may learn from."""

    train: Sequence[Row]  # the shop's own labels; there may be none for a system that `uses_bundled`
    val: Sequence[Row]  # the shop's own too, or held-out bundled products if it has none
    bundled: Sequence[Row] = ()  # labelled products to learn from beside `train`, for a system that `uses_bundled`
    lexicon: Lexicon
    encoder: str  # a Hugging Face name or a folder
    judge: Path | None = None  # a saved quality model, for a system that `uses_judge`
    start: Path | None = None  # the saved model that a system `starts_from`


class Range(NamedTuple):
    """Of whole numbers if its ends are."""

    low: float
    high: float
    log: bool = False


Space = Mapping[str, Range | list[Any]]


class System(ABC):
    settings_type: ClassVar[type[Settings]] = Settings
    uses_bert: ClassVar[bool] = False  # the encoder as it comes
    uses_ebert: ClassVar[bool] = False  # the encoder after pretraining
    starts_from: ClassVar[str | None] = None  # another system of its task
    uses_judge: ClassVar[bool] = False
    uses_bundled: ClassVar[bool] = False  # the bundled products, so that it needs no labels of the shop's
    space: ClassVar[Space] = {}  # the settings that a search draws; they need a `trials` setting beside them

    @classmethod
    @abstractmethod
    def fit(cls, job: Job, settings: Any) -> Self: ...

    @abstractmethod
    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        """For each row, its candidates with the best first."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Any, lexicon: Lexicon) -> Self: ...


class Untrained(System):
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


class Scorer(Protocol):
    def __call__(self, rows: Sequence[Row], served: Sequence[Row], lexicon: Lexicon) -> dict[str, list[float]]:
        """Each metric's value for each row; NaN where it does not apply."""


def _row_by_row(rows: Iterable[tuple[Row, str]]) -> Iterator[Gathered]:
    return (Gathered(place, row, reason) for place, (row, reason) in enumerate(rows))


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    model_name: str  # in the registry
    systems: Mapping[str, str]  # name to "module:Class", imported on use because most need torch
    untrained: tuple[str, ...] = ()  # the systems that work with no training, the best first
    word_lists: tuple[str, ...] = ()  # the arguments of `load_lexicon` that make a difference to it
    table: Table = CATALOG
    required: tuple[str, ...] = ("title",)
    inputs: tuple[str, ...]
    label: str
    more_labels: tuple[str, ...] = ()
    outputs: tuple[str, ...]  # the first identifies an item
    shown: tuple[str, ...]  # what stands for an item in a table of results
    probes: tuple[Row, ...]  # stored with their outputs in every version
    # From rows, and the reasons why some are unusable, to one item for each output row, in any order.
    gather: Callable[[Iterable[tuple[Row, str]]], Iterator[Gathered]] = _row_by_row
    # Turns candidates into the output columns that belong to the task.
    serve: Callable[[Sequence[Row], Sequence[Sequence[Candidate]], Lexicon], list[dict[str, Any]]]
    reject: Callable[[str], dict[str, Any]] | None = None  # the same for an unusable item, if it has no `status`
    # Why a title may not stand for the product of these rows. A task that writes no titles has neither of these.
    fact_check: Callable[[str, Sequence[Row], Lexicon], list[str]] | None = None
    invention_metric: str | None = None  # the share of titles that state what their input does not
    score: Scorer
    # From the means of the scores to the metrics, where those are no means themselves.
    summarize: Callable[[Mapping[str, float]], dict[str, float]] = dict
    main_metric: str  # ranks systems in reports, and a search's trials
    chosen_by: tuple[str, ...] = ()  # metrics whose mean on validation picks the challenger; the main one if empty
    item_metric: str  # ranks single items
    headline: tuple[str, ...]

    def items(self, rows: Sequence[Row]) -> list[Row]:
        """The usable ones, of rows that have been screened."""
        gathered = sorted(self.gather((row, "") for row in rows), key=lambda each: each.place)
        return [each.item for each in gathered if not each.reason]

    def examples(self, rows: Sequence[Row]) -> list[Row]:
        return [item for item in self.items(rows) if item[self.label]]

    def source(self, item: Row) -> str:
        """A digest of the item's own input, which is what a pin belongs to."""
        return source_digest(item["listings"].rows if "listings" in item else [item], self.inputs)

    def cache_key(self, item: Row) -> str:
        """A digest of all that the item's output depends on, which for listings is the file's boilerplate too."""
        learned = item["listings"].boilerplate if "listings" in item else None
        return digest(self.source(item), sorted(learned)) if learned else self.source(item)

    def system(self, name: str) -> type[System]:
        if name not in self.systems:
            raise InputError(unknown(f"{self.name} system", name, self.systems))
        module, _, attribute = self.systems[name].partition(":")
        found: type[System] = getattr(import_module(module), attribute)
        return found
