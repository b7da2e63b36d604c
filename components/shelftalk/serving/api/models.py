"""The models being served, kept in step with the registry or an exported folder. No request waits for that."""

import threading
from collections.abc import Callable, Mapping
from functools import partial

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.lifecycle.loading.references import ExportLoader, ModelLoader, NoSuchModelError, find_folder
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon


class Models:
    def __init__(self, workspace: Workspace, reference: str, own_words: Mapping[str, Lexicon]) -> None:
        folder = find_folder(reference, workspace)  # once, so that a folder which appears later changes nothing
        self._source = "the exported folder" if folder else "the registry"
        self._loaders: dict[str, Callable[[], Model]] = {}
        for name, task in TASKS.items():
            if folder:
                self._loaders[name] = ExportLoader(task, folder).load
            else:
                loader = ModelLoader(task, workspace, own_words.get(name))
                self._loaders[name] = partial(_load_by_name, loader, reference, task)
        # A model is replaced and never changed, so a request ends on the one that it began with.
        self.current: dict[str, Model | str] = {}  # or why the task has none
        self.stale: dict[str, str] = {}  # why a task's model may be out of date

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
                    tell(f"{name}: cannot follow {self._source}, so the model stays as it is: {error}")
                self.stale[name] = type(error).__name__
            else:
                if self.stale.pop(name, None):
                    tell(f"{name}: following {self._source} again")

    def _update(self, task: Task) -> None:
        before = self.current.get(task.name)
        now = self._load_current(task)
        self.current[task.name] = now
        if before is None or _described(now) != _described(before):
            tell(f"{task.name}: {_described(now)}")

    def _load_current(self, task: Task) -> Model | str:
        try:
            return self._loaders[task.name]()
        except NoSuchModelError as error:
            return str(error)


def _load_by_name(loader: ModelLoader, reference: str, task: Task) -> Model:
    # As in a refresh. A challenger does not stand in, as people have not passed it.
    return loader.load(reference, without_champion=task.baseline).model


def _described(found: Model | str) -> str:
    if not isinstance(found, Model):
        return f"not served. {found}"
    # Two exports may have one name.
    export = f", from the export {found.export_digest}" if found.export_digest else ""
    return f"serving {found.name}{export}"
