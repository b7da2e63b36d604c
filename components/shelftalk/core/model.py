"""A trained system as users get it: screened input, checked output, and a folder that runs no code."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self, cast

from shelftalk.common.batching import Gathered, shards_of
from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings
from shelftalk.core.manifest import read_manifest, write_manifest
from shelftalk.core.neighbors import Titled, keep_apart
from shelftalk.core.plugged import PluggedSystem, load_plugged
from shelftalk.core.results import PINNED_REASON, Judgement, Title
from shelftalk.core.system import System, Untrained
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.rows import Row, find_pin, screened
from shelftalk.text.lexicon import Lexicon

Results = Sequence[Title | Judgement]
Answered = tuple[Gathered, Title | Judgement]


class ChangedOutputsWarning(UserWarning):
    """A stored model no longer writes what it wrote when it was saved."""


@dataclass
class Model:
    task: Task
    system_name: str
    system: System | PluggedSystem
    settings: Settings
    lexicon: Lexicon
    version: int | None = None  # in the registry
    run_id: str = ""  # that registered it, which tells it from another workspace's version of that number
    folder: Path | None = None  # that it was loaded from
    marks: tuple[str, ...] = ()  # how a champion falls short of a full review, such as "provisional"
    pins: Mapping[str, str] = field(default_factory=dict)  # a source's digest, to a person's own title
    export_digest: str = ""  # only if it is from an exported folder. Its `version` is then another registry's.
    max_words: int | None = None  # of a title

    @property
    def name(self) -> str:
        name = self.system_name if self.version is None else f"{self.system_name}:{self.version}"
        return name + "".join(f" ({mark})" for mark in self.marks)

    def predict(self, items: Iterable[Mapping[str, Any]], *, max_words: int | None = None) -> list[dict[str, Any]]:
        """One output row for each item, in order. An unusable item gets the status `rejected` and a reason.

        `max_words` shortens voice titles. One that cannot be made to fit gets the status `too_long`.
        """
        model = self.with_max_words(max_words)
        answered = model.finish(model.answer(items))
        outputs = {each.place: self.output(each.item, result) for each, result in answered}
        return [outputs[place] for place in sorted(outputs)]

    def with_max_words(self, max_words: int | None) -> Self:
        if max_words is None:
            return self
        if not isinstance(self.task, WritingTask) or not self.task.fit_to_length:
            raise InputError(f"a limit on words is for voice titles, not for the task {self.task.name}")
        if isinstance(max_words, bool) or not isinstance(max_words, Integral) or max_words < 1:
            raise InputError(f"the limit on words must be a whole number of 1 or more, not {max_words!r}")
        return replace(self, max_words=int(max_words))

    def answer(self, items: Iterable[Mapping[str, Any]]) -> Iterator[Answered]:
        """Each item with its own result, before `finish`."""
        for gathered in shards_of(self.gather(items)):
            shard = Shard(self, gathered)
            yield from shard.with_results(self.serve(shard.for_the_system))

    def finish(self, answered: Iterable[Answered]) -> Iterator[Answered]:
        """Fits titles to `max_words`, and tells apart the products that got the same one.

        It comes after the cache of titles, so that a cached title depends on neither the limit nor other products.
        """
        task = self.task
        if not isinstance(task, WritingTask):
            return iter(answered)
        titled = cast(Iterable[Titled], answered)
        if self.max_words and task.fit_to_length:
            fit = task.fit_to_length
            titled = ((each, fit(each.item, title, self.max_words, self.lexicon)) for each, title in titled)
        if tell_apart := task.tell_apart:
            titled = keep_apart(titled, lambda group: tell_apart(group, self.lexicon, self.max_words), task.inputs)
        return iter(titled)

    def gather(self, items: Iterable[Mapping[str, Any]]) -> Iterator[Gathered]:
        """What each output row is made from. It holds all that the row needs of the other items."""
        return self.task.item_kind.gather(screened(items, self.task.table, self.task.inputs))

    def serve(self, items: Sequence[Row]) -> Results:
        """The system's checked results for usable items."""
        predictions = self.system.predict(items) if items else []
        return self.task.serve_all(items, predictions, self.lexicon)

    def output(self, item: Row, result: Title | Judgement) -> dict[str, Any]:
        echoed = {column: item[column] for column in self.task.item_kind.echoed}
        return {**echoed, **self.task.cells(result), "model": self.name}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.system.save(folder)
        # As users will load it, which may be in another precision.
        loaded = replace(self, system=self.system.load(folder, self.settings, self.lexicon))
        content = {
            "task": self.task.name,
            "system": self.system_name,
            "settings": self.settings.model_dump(),
            "words": self.lexicon.model_dump(),
            "probes": {"inputs": self.task.probes, "outputs": loaded._probe(self.task.probes)},
        }
        if isinstance(self.system, PluggedSystem):
            plugin = self.system.plugin
            content["plugin"] = {"distribution": plugin.distribution, "version": plugin.version}
        write_manifest(folder, content)

    @classmethod
    def untrained(cls, task: Task, name: str, lexicon: Lexicon) -> Self:
        kind = task.system(name)
        assert issubclass(kind, Untrained)
        return cls(task, name, kind(lexicon), kind.settings_type(), lexicon)

    @classmethod
    def load(cls, folder: Path, tasks: Mapping[str, Task], version: int | None = None, *, probe: bool = True) -> Self:
        manifest = read_manifest(folder)
        task = tasks[manifest["task"]]
        lexicon = Lexicon.parse(manifest["words"])
        system: System | PluggedSystem
        if "plugin" in manifest:
            system, settings = load_plugged(task, folder, manifest, lexicon)
        else:
            kind = task.own_system(manifest["system"])
            settings = kind.settings_type.parse(manifest["settings"])
            system = kind.load(folder, settings, lexicon)
        model = cls(task, manifest["system"], system, settings, lexicon, version, folder=folder)
        if probe:
            model._warn_if_changed(manifest["probes"])
        return model

    def _probe(self, inputs: Sequence[Row]) -> list[Any]:
        return [output[self.task.label] for output in self.predict(inputs)]

    def _warn_if_changed(self, probes: Mapping[str, Any]) -> None:
        for then, now in zip(probes["outputs"], self._probe(probes["inputs"]), strict=True):
            if then != now:
                message = f"{self.name} wrote '{then}' when it was saved and now writes '{now}': review it again"
                warnings.warn(message, ChangedOutputsWarning, stacklevel=3)
                return


class Shard:
    """Some items of a model's input. The unusable and the pinned ones need no system."""

    def __init__(self, model: Model, gathered: Sequence[Gathered]) -> None:
        self._gathered = gathered
        self._known = [_known_result(model, each) for each in gathered]
        self.for_the_system = [each.item for each, known in zip(gathered, self._known, strict=True) if known is None]

    def with_results(self, served: Results) -> Iterator[Answered]:
        """Every item with its result. `served` has one for each of `for_the_system`."""
        remaining = iter(served)
        for each, known in zip(self._gathered, self._known, strict=True):
            yield each, known or next(remaining)


def _known_result(model: Model, gathered: Gathered) -> Title | Judgement | None:
    if gathered.reason:
        rejected: Title | Judgement = model.task.reject(gathered.reason)
        return rejected
    if not model.pins:
        return None
    pinned = find_pin(model.pins, model.task.item_kind.source(gathered.item), gathered.item)
    return Title(pinned, 1.0, "pinned", PINNED_REASON) if pinned else None
