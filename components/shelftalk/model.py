"""A trained system as users get it: screened input, checked output, and a folder that runs no code."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from shelftalk import __version__
from shelftalk.batching import Gathered, shards_of
from shelftalk.catalog.rows import find_pin, screened
from shelftalk.crew import Crew, Served
from shelftalk.files import check_format
from shelftalk.memo import Memo
from shelftalk.progress import Counter
from shelftalk.settings import Settings, merge
from shelftalk.spool import in_order
from shelftalk.system import Row, System, Task, Untrained
from shelftalk.text.lexicon import Lexicon, default_lexicon

FORMAT = 2
MANIFEST = "shelftalk.json"


class ChangedOutputsWarning(UserWarning):
    """A stored model no longer writes what it wrote when it was saved."""


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text())
    check_format(manifest["format"], FORMAT, f"the model in {folder}")
    return _from_format_1(manifest) if manifest["format"] == 1 else manifest


def _from_format_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """Its word lists lack those that the readings need, and its pointer follows no plan."""
    stored = manifest["words"]
    words = merge(default_lexicon().model_dump(), stored, extend_lists=True)
    # A user's own terms replace the built-in ones, except for the lists that format 1 did not have.
    words["terms"] = default_lexicon().terms.model_dump() | stored["terms"]
    no_plan = {"cover": None} if manifest["system"] == "ebert-pointer" else {}
    return manifest | {"words": words, "settings": manifest["settings"] | no_plan}


def status_of(output: Row) -> str:
    """A judge's output has no such column."""
    if "status" in output:
        return str(output["status"])
    return "good" if output["good"] else "rejected" if output["issues"].startswith("rejected") else "bad"


@dataclass
class Model:
    task: Task
    system_name: str
    system: System
    settings: Settings
    lexicon: Lexicon
    version: int | None = None  # in the registry
    run_id: str = ""  # that registered it, which tells it from another workspace's version of that number
    folder: Path | None = None  # that it was loaded from
    marks: tuple[str, ...] = ()  # how a champion falls short of a full review, such as "provisional"
    pins: Mapping[str, str] = field(default_factory=dict)  # a source's digest, to a person's own title

    @property
    def name(self) -> str:
        name = self.system_name if self.version is None else f"{self.system_name}:{self.version}"
        return name + "".join(f" ({mark})" for mark in self.marks)

    def predict(self, items: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """One output row for each item, in order. An unusable item gets the status `rejected` and a reason."""
        items = list(items)
        return list(self.stream(items, len(items)))

    def stream(
        self, items: Iterable[Mapping[str, Any]], count: int, memo: Memo | None = None, crew: Crew | None = None
    ) -> Iterator[dict[str, Any]]:
        """`predict` for `count` items that need not fit in memory. A `memo` is for a task that writes titles."""
        crew = crew or Crew(lambda rows: partial(self.serve, rows))
        serving = (crew.remembering(memo, self.task.cache_key) if memo else crew).begin
        begun = ((shard, self.begin(shard, serving)) for shard in shards_of(self.gather(items)))

        def placed_outputs() -> Iterator[tuple[int, dict[str, Any]]]:
            counter = Counter("row", count)
            done = 0
            for shard, outputs in crew.in_order(begun):
                yield from zip((each.place for each in shard), outputs, strict=True)
                done += sum(each.rows for each in shard)
                counter.reached(done)

        return in_order(placed_outputs())

    def gather(self, items: Iterable[Mapping[str, Any]]) -> Iterator[Gathered]:
        """What each output row is made from. It holds all that the row needs of the other items."""
        return self.task.gather(screened(items, self.task.table, self.task.inputs))

    def begin(
        self, shard: Sequence[Gathered], serving: Callable[[Sequence[Row]], Callable[[], Served]]
    ) -> Iterator[dict[str, Any]]:
        """Gives `serving` the items that need the system. Reading the output rows waits for it."""
        settled = [(each.item, self._without_the_system(each.item, each.reason)) for each in shard]
        return self._outputs(settled, serving([row for row, output in settled if not output]))

    def serve(self, rows: Sequence[Row]) -> Served:
        """The system's checked output for usable items."""
        return self.task.serve(rows, self.system.predict(rows), self.lexicon) if rows else []

    def _outputs(
        self, settled: Sequence[tuple[Row, dict[str, Any] | None]], wait: Callable[[], Served]
    ) -> Iterator[dict[str, Any]]:
        served = iter(wait())
        for row, output in settled:
            values = {**row, **(output or next(served)), "model": self.name}
            yield {column: values[column] for column in self.task.outputs}

    def _without_the_system(self, row: Row, unusable: str) -> dict[str, Any] | None:
        if unusable and self.task.reject:
            return self.task.reject(unusable)
        if unusable:
            return {self.task.label: "", "confidence": 0.0, "status": "rejected", "reason": unusable}
        if pinned := self.pins and find_pin(self.pins, self.task.source(row), row):
            return {self.task.label: pinned, "confidence": 1.0, "status": "pinned", "reason": "a person's own title"}
        return None

    def _probe(self, inputs: Sequence[Row]) -> list[Any]:
        return [output[self.task.label] for output in self.predict(inputs)]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.system.save(folder)
        # As users will load it, which may be in another precision.
        loaded = replace(self, system=self.system.load(folder, self.settings, self.lexicon))
        manifest = {
            "format": FORMAT,
            "written_by": __version__,
            "task": self.task.name,
            "system": self.system_name,
            "settings": self.settings.model_dump(),
            "words": self.lexicon.model_dump(),
            "probes": {"inputs": self.task.probes, "outputs": loaded._probe(self.task.probes)},
        }
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))

    @classmethod
    def untrained(cls, task: Task, name: str, lexicon: Lexicon) -> Self:
        kind = task.system(name)
        assert issubclass(kind, Untrained)
        return cls(task, name, kind(lexicon), kind.settings_type(), lexicon)

    @classmethod
    def load(cls, folder: Path, tasks: Mapping[str, Task], version: int | None = None, *, probe: bool = True) -> Self:
        manifest = read_manifest(folder)
        task = tasks[manifest["task"]]
        kind = task.system(manifest["system"])
        settings, lexicon = kind.settings_type.parse(manifest["settings"]), Lexicon.parse(manifest["words"])
        model = cls(task, manifest["system"], kind.load(folder, settings, lexicon), settings, lexicon, version)
        model.folder, probes = folder, manifest["probes"] if probe else {"inputs": [], "outputs": []}
        for then, now in zip(probes["outputs"], model._probe(probes["inputs"]), strict=True):
            if then != now:
                message = f"{model.name} wrote '{then}' when it was saved and now writes '{now}': review it again"
                warnings.warn(message, ChangedOutputsWarning, stacklevel=2)
                break
        return model
