"""From "champion", "challenger", a version number, a system's name or an exported folder to a model."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.settings import unknown
from shelftalk.core.model import ChangedOutputsWarning, Model
from shelftalk.core.task import Task
from shelftalk.lifecycle.loading.approval import Approval, find_approval
from shelftalk.lifecycle.loading.folders import exported_folder, is_export, is_path
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.registry.exported import ExportedModel
from shelftalk.registry.version import RegisteredModel, Version
from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from shelftalk.text.lexicon import Lexicon, default_lexicon

ALIASES = ("champion", "challenger")


class NoSuchModelError(InputError):
    pass


class Loaded(NamedTuple):
    model: Model  # with its pins and marks
    approval: Approval  # empty unless it is the champion


class ModelLoader:
    """It keeps its last model, so a server can ask again and again, and loads only what has changed.

    A version keeps the word lists it was made with; `own_words` is for a system that needs no training.
    """

    def __init__(self, task: Task, workspace: Workspace, own_words: Lexicon | None = None) -> None:
        self._task = task
        self._workspace = workspace
        self._own_words = own_words
        self._index = TaskIndex(task, workspace)
        self._last: Model | None = None  # without pins or marks
        self._approvals: dict[str, Approval] = {}  # of champions, by their runs

    def load(self, reference: str, *, without_champion: str | None = None) -> Loaded:
        """`without_champion` is the system that stands in for "champion" while there is none."""
        registered = self._index.registered()
        if reference == "champion" and without_champion and not registered.champion:
            reference = without_champion
        approval = Approval()
        if self._needs_no_version(reference, registered):
            model = self._load_untrained(reference)
        else:
            version = find_version(self._task, reference, registered, self._workspace.team)
            model = self._load_version(version)
            if version == registered.champion:
                approval = find_approval(model, version, self._index, self._approvals.get(version.run_id))
                self._approvals[version.run_id] = approval
        return Loaded(replace(model, marks=approval.marks, pins=self._index.pins()), approval)

    def _needs_no_version(self, reference: str, registered: RegisteredModel) -> bool:
        if reference not in self._task.untrained:
            return False
        return bool(self._own_words) or all(version.system != reference for version in registered.versions)

    def _load_untrained(self, system: str) -> Model:
        if self._last is None or (self._last.system_name, self._last.version) != (system, None):
            self._last = Model.untrained(self._task, system, self._own_words or default_lexicon())
        return self._last

    def _load_version(self, version: Version) -> Model:
        if self._last is None or (self._last.version, self._last.run_id) != (version.number, version.run_id):
            self._last = version.load(self._workspace)
        return self._last


class ExportLoader:
    """Like `ModelLoader`, for an exported folder. It reads no workspace, so the pins are the folder's own."""

    def __init__(self, task: Task, folder: Path) -> None:
        self._task = task
        self._folder = folder
        self._last: Model | None = None

    def load(self) -> Model:
        exported = ExportedModel.open(self._folder)
        if exported.contents.task != self._task.name:
            raise NoSuchModelError(f"the export is a {exported.contents.task} model, not a {self._task.name} model")
        if self._last is None or self._last.export_digest != exported.digest:
            self._last = exported.load()
        return self._last


def find_folder(reference: str, workspace: Workspace) -> Path | None:
    """The exported folder that the reference means, or None if it is a model's name."""
    return exported_folder(reference, workspace, ALIASES)


def load_reference(task: Task, reference: str, workspace: Workspace, own_words: Lexicon | None = None) -> Model:
    """For one use. It warns of a champion that no longer writes what people rated."""
    if folder := find_folder(reference, workspace):
        return ExportLoader(task, folder).load()
    model, approval = ModelLoader(task, workspace, own_words).load(reference)
    if approval.changed:
        advice = f"review it again with `shelftalk review open {task.name} --model champion`"
        message = f"{model.system_name}:{model.version} {approval.change}: {advice}"
        warnings.warn(message, ChangedOutputsWarning, stacklevel=2)
    return model


def load_pins(task: Task, workspace: Workspace) -> dict[str, str]:
    return TaskIndex(task, workspace).pins()


def best_reference(task: Task, workspace: Workspace, among: Sequence[str] = ALIASES) -> str:
    """The first of these aliases that is set, or else the best system that needs no training."""
    aliases = TaskIndex(task, workspace).registered().aliases
    return next((alias for alias in among if alias in aliases), task.untrained[0])


def find_version(task: Task, reference: str, registered: RegisteredModel, team: Team) -> Version:
    """A system's name means its newest version."""
    number = str(registered.aliases.get(reference, reference))
    for version in registered.versions:
        if str(version.number) == number or version.system == reference:
            return version
    raise NoSuchModelError(_why_missing(task, team.prefixed(task.model_name), reference, registered))


def _why_missing(task: Task, name: str, reference: str, registered: RegisteredModel) -> str:
    train = f"shelftalk train {task.name} --data FILE"
    if reference in ALIASES:
        message = f"{name} has no {reference} yet."
        if reference == "champion":
            message += f" A challenger becomes one when people have rated it: `shelftalk review open {task.name}`."
        if "challenger" in registered.aliases:
            return f"{message} To use the challenger now, pass --model challenger"
        instead = f", or use --model {task.untrained[0]}" if task.untrained else ""
        return f"{message} Train a challenger with `{train}` and pass --model challenger{instead}"
    if reference in task.system_names():
        return f"no version of {reference} is trained yet: run `{train} --system {reference}`"
    if reference.isdigit():
        numbers = ", ".join(str(version.number) for version in registered.versions)
        return f"{name} has no version {reference}; it has {numbers or 'none'}"
    if is_path(reference) or is_export(reference):
        return (
            f"{reference} is a folder, and only a registered version can be reviewed or promoted: "
            "give its number or alias, in the workspace that trained it"
        )
    return unknown("model", reference, [*ALIASES, *task.system_names()])
