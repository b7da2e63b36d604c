"""The models that are being served, kept in step with the registry. A request never waits for it."""

import threading
from collections.abc import Mapping
from dataclasses import replace

from shelftalk.common.errors import InputError, OutageError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.lifecycle.loading.approval import Approval, find_approval
from shelftalk.lifecycle.loading.references import NoSuchModelError, find_version, needs_no_version, open_registry
from shelftalk.lifecycle.review.queries import ReviewQueries
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon, default_lexicon


class Models:
    def __init__(self, workspace: Workspace, reference: str, own_words: Mapping[str, Lexicon]) -> None:
        self._workspace, self._reference, self._own_words = workspace, reference, own_words
        # A model is replaced and never changed, so a request ends on the one that it began with.
        self.current: dict[str, Model | str] = {}  # or why the task has none
        self.stale: dict[str, str] = {}  # why a task's model may be out of date
        self._had_registry = False
        self._approvals: dict[str, Approval] = {}  # of champions, by their runs

    def load(self) -> None:
        for task in TASKS.values():
            self._update(task)
        if not any(isinstance(found, Model) for found in self.current.values()):
            raise InputError(f"nothing to serve: {self.current['voice']}")

    def follow(self, seconds_between: float, stop: threading.Event) -> None:
        while not stop.wait(seconds_between):
            self.look()

    def look(self) -> None:
        for name, task in TASKS.items():
            try:
                self._update(task)
            except Exception as error:
                if name not in self.stale:
                    tell(f"{name}: cannot follow the registry, so the model stays as it is: {error}")
                self.stale[name] = type(error).__name__
            else:
                if self.stale.pop(name, None):
                    tell(f"{name}: following the registry again")

    def _update(self, task: Task) -> None:
        before = self.current.get(task.name)
        try:
            now: Model | str = self._wanted(task, before if isinstance(before, Model) else None)
        except NoSuchModelError as error:
            now = str(error)
        self.current[task.name] = now
        if _described(now) != (before and _described(before)):
            tell(f"{task.name}: {_described(now)}")

    def _wanted(self, task: Task, loaded: Model | None) -> Model:
        reference, registry = self._reference, open_registry(task, self._workspace)
        if self._had_registry and not registry:
            raise OutageError(f"{self._workspace.file('mlflow')} is gone")
        self._had_registry = bool(registry)
        # As in a refresh. A challenger does not stand in, as people have not passed it.
        if reference == "champion" and not (registry and "champion" in registry.aliases()):
            reference = task.baseline or reference
        queries = ReviewQueries(self._workspace, task)
        own_words = self._own_words.get(task.name)
        if needs_no_version(task, reference, registry, own_words):
            if not loaded or (loaded.system_name, loaded.version) != (reference, None):
                loaded = Model.untrained(task, reference, own_words or default_lexicon())
            return replace(loaded, pins=queries.pins())
        version = find_version(task, reference, registry)
        assert registry
        if not loaded or (loaded.version, loaded.run_id) != (version.number, version.run_id):
            loaded = registry.load(version)
        approval = Approval()
        if version.number == registry.aliases().get("champion"):
            approval = find_approval(replace(loaded, pins={}), version, queries, self._approvals.get(version.run_id))
            self._approvals[version.run_id] = approval
        return replace(loaded, marks=approval.marks, pins=queries.pins())


def _described(found: Model | str) -> str:
    return f"serving {found.name}" if isinstance(found, Model) else f"not served. {found}"
