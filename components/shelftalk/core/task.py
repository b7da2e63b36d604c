"""A task is what is to be done, whichever system does it. It either writes titles or judges them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, Generic

from typing_extensions import TypeVar

from shelftalk.common.errors import InputError
from shelftalk.common.settings import unknown
from shelftalk.core.api import Shapes
from shelftalk.core.limits import Limits
from shelftalk.core.metrics import Metrics, Scores
from shelftalk.core.plugins import Plugin, PluginError, entry_point_group, find_plugins
from shelftalk.core.question import Question
from shelftalk.core.results import Candidates, Judgement, Title
from shelftalk.core.system import Prediction, System
from shelftalk.data.items import ItemKind
from shelftalk.data.rows import Row, Table
from shelftalk.text.lexicon import Lexicon

Result = TypeVar("Result", bound=Title | Judgement, default=Any)


@dataclass(frozen=True, kw_only=True)
class Task(ABC, Generic[Prediction, Result]):
    prediction_type: ClassVar[object]  # what its systems give for each item

    name: str
    model_name: str  # in the registry
    systems: Mapping[str, str]  # our own: name to "module:Class", imported on use because most need torch
    untrained: tuple[str, ...]  # the systems that work with no training, the best first
    word_lists: tuple[str, ...]  # the arguments of `load_lexicon` that make a difference to it
    item_kind: ItemKind  # what one output row stands for
    label: str  # the column that it learns, and writes
    probes: tuple[Row, ...]  # stored with their outputs in every version
    metrics: Metrics
    question: Question
    limits: Limits
    api: Shapes

    @property
    @abstractmethod
    def baseline(self) -> str | None:
        """The system that stands in while there are no labels, or no champion."""

    @property
    @abstractmethod
    def labels(self) -> tuple[str, ...]:
        """All the columns that it learns, with `label` first."""

    @abstractmethod
    def serve(self, item: Row, prediction: Prediction, lexicon: Lexicon) -> Result:
        """From what a system predicts to what a user gets."""

    @abstractmethod
    def reject(self, reason: str) -> Result:
        """For an unusable item."""

    @abstractmethod
    def cells(self, result: Result) -> dict[str, Any]:
        """The result under the names of the output's columns."""

    @abstractmethod
    def score(self, items: Sequence[Row], results: Sequence[Result], lexicon: Lexicon) -> Scores: ...

    @property
    def table(self) -> Table:
        return self.item_kind.table

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.item_kind.inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return (*self.item_kind.echoed, *self.cells(self.reject("")), "model")

    def serve_all(self, items: Sequence[Row], predictions: Sequence[Prediction], lexicon: Lexicon) -> list[Result]:
        return [self.serve(item, prediction, lexicon) for item, prediction in zip(items, predictions, strict=True)]

    def items(self, rows: Sequence[Row]) -> list[Row]:
        """The usable ones, of rows that have been screened."""
        gathered = self.item_kind.gather((row, "") for row in rows)
        return [each.item for each in sorted(gathered, key=lambda each: each.place) if not each.reason]

    def examples(self, rows: Sequence[Row]) -> list[Row]:
        return [item for item in self.items(rows) if item[self.label]]

    def system(self, name: str) -> type[System[Prediction]]:
        if plugin := self.plugin(name):
            return plugin.system(self.prediction_type)
        return self.own_system(name)

    def own_system(self, name: str) -> type[System[Prediction]]:
        if name not in self.systems:
            raise InputError(unknown(f"{self.name} system", name, self.systems))
        module, _, attribute = self.systems[name].partition(":")
        found: type[System[Prediction]] = getattr(import_module(module), attribute)
        return found

    def plugin(self, name: str) -> Plugin | None:
        """None for a system of our own, whose name no package can take."""
        if name in self.systems:
            return None
        found = self.plugins(name)
        if not found:
            raise InputError(
                f"{unknown(f'{self.name} system', name, self.system_names())}. If it is a plug-in, install its "
                f"package, which needs an entry point in the group {entry_point_group(self.name)}"
            )
        if len(found) > 1:
            packages = " and ".join(plugin.distribution for plugin in found)
            raise PluginError(f"{packages} each offer a {self.name} system named {name}: uninstall or rename one")
        return found[0]

    def plugins(self, name: str) -> list[Plugin]:
        """All the installed ones of this name."""
        return [plugin for plugin in find_plugins(self.name) if plugin.name == name]

    def system_names(self) -> list[str]:
        """Our own, and then those of the installed plug-ins."""
        return list(dict.fromkeys([*self.systems, *(plugin.name for plugin in find_plugins(self.name))]))


@dataclass(frozen=True, kw_only=True)
class WritingTask(Task[Candidates, Title]):
    prediction_type = Candidates

    # The first candidate that passes the fact check, or else a fallback.
    choose: Callable[[Row, Candidates, Lexicon], Title]
    # Why a title may not stand for the product of these rows.
    fact_check: Callable[[str, Sequence[Row], Lexicon], list[str]]
    # The same for a person's title, which may also use the given words.
    check_correction: Callable[[str, Sequence[Row], Lexicon, Collection[str]], list[str]]
    as_pack: Callable[[str, str], str]  # a title with this count added, to plant in a round
    score_titles: Callable[[Sequence[Row], Sequence[str], Lexicon], Scores]
    invention_metric: str  # the share of titles that state what their input does not
    fit_to_length: Callable[[Row, Title, int, Lexicon], Title] | None = None  # to at most that many words
    # New titles for products that got the same one, within any limit on words.
    tell_apart: Callable[[Sequence[tuple[Row, Title]], Lexicon, int | None], list[Title]] | None = None

    @property
    def baseline(self) -> str:
        return self.untrained[0]

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,)

    def serve(self, item: Row, prediction: Candidates, lexicon: Lexicon) -> Title:
        return self.choose(item, prediction, lexicon)

    def reject(self, reason: str) -> Title:
        return Title("", 0.0, "rejected", reason)

    def cells(self, result: Title) -> dict[str, Any]:
        return {
            self.label: result.text,
            "confidence": result.confidence,
            "status": result.status,
            "reason": result.reason,
        }

    def score(self, items: Sequence[Row], results: Sequence[Title], lexicon: Lexicon) -> Scores:
        return self.score_titles(items, [title.text for title in results], lexicon)


@dataclass(frozen=True, kw_only=True)
class JudgingTask(Task[Judgement, Judgement]):
    prediction_type = Judgement

    score_judgements: Callable[[Sequence[Row], Sequence[Judgement]], Scores]

    @property
    def baseline(self) -> None:
        """An audit asks whether a marketplace would take a title, and not whether the title is good."""
        return None

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label, "issues")

    def serve(self, item: Row, prediction: Judgement, lexicon: Lexicon) -> Judgement:
        return prediction

    def reject(self, reason: str) -> Judgement:
        return Judgement(good=False, confidence=0.0, unusable=reason)

    def cells(self, result: Judgement) -> dict[str, Any]:
        issues = f"rejected: {result.unusable}" if result.unusable else " ".join(result.issues)
        return {self.label: int(result.good), "confidence": result.confidence, "issues": issues}

    def score(self, items: Sequence[Row], results: Sequence[Judgement], lexicon: Lexicon) -> Scores:
        return self.score_judgements(items, results)
