"""What one refresh leaves for the next."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from shelftalk.lifecycle.refresh.reference import ExportHistory
from shelftalk.storage.files import atomic_write, check_format, fetched, remove
from shelftalk.storage.s3 import Place
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS

FORMAT = 3


@dataclass
class TaskState:
    """What is remembered of one task. Snapshots are given by their file names."""

    last: str | None = None  # the snapshot whose titles were last published
    reference: ExportHistory = field(default_factory=ExportHistory)
    model: str = ""  # the key of the model that wrote them
    baseline: str | None = None  # the snapshot at the last training, or else the first
    fallback: float = 0.0  # that model's share of fallbacks then, or when it took over
    reasons: list[str] = field(default_factory=list)  # for a training that has not finished
    drifted: list[str] = field(default_factory=list)  # the products for that training, and then for the raters
    to_label: list[str] = field(default_factory=list)  # drifted products that wait for the teacher
    unreviewed: int | None = None  # a challenger that has had no round yet


def _read_task_state(stored: dict[str, Any]) -> TaskState:
    stored.pop("rows", None)  # of format 1, which has no reference
    reference = ExportHistory(**stored.pop("reference", {}))
    return TaskState(**stored, reference=reference)


class RefreshState:
    def __init__(self, workspace: Workspace) -> None:
        self.snapshots = workspace.store / "refresh" / "snapshots"
        self._file = workspace.store / "refresh" / "state.json"
        self._titles = workspace.root / "refresh" / "titles"
        stored = {}
        if self._file.exists():
            with fetched(self._file) as file:
                stored = json.loads(file.read_text())
        check_format(stored.get("format", FORMAT), FORMAT, self._file)
        stored_tasks = stored.get("tasks", {})
        self.tasks = {name: _read_task_state(stored_tasks.get(name, {})) for name in TASKS}

    def snapshot(self, name: str | None) -> Place | None:
        return self.snapshots / name if name and (self.snapshots / name).exists() else None

    def titles(self, model: str) -> Path:
        """The folder of a model's cache."""
        return self._titles / model

    def save(self) -> None:
        tasks = {name: asdict(state) for name, state in self.tasks.items()}
        with atomic_write(self._file) as draft:
            draft.write_text(json.dumps({"format": FORMAT, "tasks": tasks}, indent=1))

    def prune(self, also_keep: set[Place | None]) -> None:
        """Deletes the refresh's snapshots and caches that no task needs. A version's training data lies elsewhere."""
        needed = {name for each in self.tasks.values() for name in (each.last, each.baseline, each.model)}
        for path in (*self.snapshots.rglob("*.parquet"), *self._titles.glob("*")):
            if path.name not in needed and path not in also_keep:
                remove(path)
