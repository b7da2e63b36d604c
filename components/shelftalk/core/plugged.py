"""A plug-in's system behind checks, so that its mistakes end in an error and never in another product's title."""

import reprlib
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from shelftalk.common.settings import Settings
from shelftalk.core.manifest import MANIFEST, WHEELS
from shelftalk.core.plugins import Plugin, PluginError
from shelftalk.core.results import Candidate, Candidates, Judgement
from shelftalk.core.system import System
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.storage.pickles import find_pickle
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon


class _WrongResultError(Exception):
    """Its message says what the system gave."""


@dataclass(frozen=True)
class PluggedSystem:
    """It stands in for the system in a `Model`, so that nothing calls the plug-in unchecked."""

    task: Task
    plugin: Plugin
    system: System

    def __post_init__(self) -> None:
        if not isinstance(self.system, System):
            raise PluginError(f"{self.plugin} must return a system from fit and load, not {reprlib.repr(self.system)}")

    def predict(self, rows: Sequence[Row]) -> list[Any]:
        if not rows:
            return []
        with self.plugin.failing_to("predict"):
            predictions = self.system.predict(self._copies(rows))
        try:
            if not isinstance(predictions, list | tuple):
                raise _WrongResultError(f"{reprlib.repr(predictions)} in place of a list")
            if len(predictions) != len(rows):
                raise _WrongResultError(f"{len(predictions):,} results for {len(rows):,} rows")
            return [self._checked(prediction) for prediction in predictions]
        except _WrongResultError as error:
            raise PluginError(f"{self.plugin} gave {error}") from None

    def save(self, folder: Path) -> None:
        self.system.save(folder)
        for name in (MANIFEST, WHEELS):
            if (folder / name).exists():
                raise PluginError(f"{self.plugin} saved '{name}', and Shelftalk needs that name")
        if file := find_pickle(folder):
            raise PluginError(
                f"{self.plugin} saved {file.relative_to(folder)} as a pickle, which can run code when it is loaded: "
                "use JSON, safetensors or ONNX"
            )

    def load(self, folder: Path, settings: Settings, lexicon: Lexicon) -> Self:
        with self.plugin.failing_to("load"):
            system = self.system.load(folder, settings, lexicon)
        return replace(self, system=system)

    def _copies(self, items: Sequence[Row]) -> tuple[Row, ...]:
        """Results are matched with the items by their places, and checked against them. So neither may change."""
        copies = []
        listings: dict[Listings, Listings] = {}  # the items of one product share theirs
        for item in items:
            copy = dict.fromkeys(self.task.inputs, "") | dict(self.task.item_kind.without_labels(item))
            if original := item.get("listings"):
                if original not in listings:
                    listings[original] = Listings(original.rows, original.boilerplate)
                copy["listings"] = listings[original]
            copies.append(copy)
        return tuple(copies)

    def _checked(self, prediction: object) -> Candidates | Judgement:
        if isinstance(self.task, WritingTask):
            return _candidates(prediction)
        return _judgement(prediction, list(self.task.question.issues))


def load_plugged(
    task: Task, folder: Path, manifest: Mapping[str, Any], lexicon: Lexicon
) -> tuple[PluggedSystem, Settings]:
    """With the package that made it, and with no other that offers a system of that name."""
    name = manifest["system"]
    distribution = manifest["plugin"]["distribution"]
    version = manifest["plugin"]["version"]
    how_to_install = _how_to_install(folder)
    plugin = next((each for each in task.plugins(name) if each.is_from(distribution)), None)
    if plugin is None:
        raise PluginError(
            f"this model needs the system {name} of the package {distribution} {version}: {how_to_install}"
        )
    try:
        kind = plugin.system(task.prediction_type)
        with plugin.failing_to("load"):
            settings = kind.settings_type.parse(manifest["settings"])
            system = kind.load(folder, settings, lexicon)
    except PluginError as error:
        raise PluginError(f"{error}. This model was made with {distribution} {version}: {how_to_install}") from error
    return PluggedSystem(task, plugin, system), settings


def _how_to_install(folder: Path) -> str:
    """Never by its name: a company's package is on no public index, where a stranger may have taken that name."""
    wheels = sorted(map(str, (folder / WHEELS).glob("*.whl")))
    if not wheels:
        return "install that package"
    return f"install that package, or the model's own copy with `{shlex.join(['pip', 'install', *wheels])}`"


def _candidates(found: object) -> Candidates:
    if not isinstance(found, list | tuple) or not all(isinstance(each, Candidate) for each in found):
        raise _WrongResultError(f"{reprlib.repr(found)} for a row, in place of a list of Candidate")
    return [Candidate(_text(each.text), _confidence(each.confidence)) for each in found]


def _text(found: object) -> str:
    if not isinstance(found, str):
        raise _WrongResultError(f"{reprlib.repr(found)} as a title, in place of text")
    return one_line(found)  # the fact check looks past markup and control codes, and they would be served


def _judgement(found: object, known_issues: Sequence[str]) -> Judgement:
    if not isinstance(found, Judgement):
        raise _WrongResultError(f"{reprlib.repr(found)} for a row, in place of a Judgement")
    if found.good not in (True, False):
        raise _WrongResultError(f"good={reprlib.repr(found.good)}, in place of True or False")
    if not isinstance(found.issues, list | tuple) or any(issue not in known_issues for issue in found.issues):
        raise _WrongResultError(
            f"issues={reprlib.repr(found.issues)}, in place of a tuple of {', '.join(known_issues)}"
        )
    if found.unusable:
        raise _WrongResultError("a Judgement with `unusable` set, and only Shelftalk rejects rows")
    return Judgement(bool(found.good), _confidence(found.confidence), tuple(found.issues))


def _confidence(found: Any) -> float:
    """It may be a number of NumPy's or torch's, which JSON cannot hold."""
    try:
        if 0 <= found <= 1:
            return float(found)
    except (TypeError, ValueError, RuntimeError):  # it is no number, or several
        pass
    raise _WrongResultError(f"the confidence {reprlib.repr(found)}, in place of a number from 0 to 1")
