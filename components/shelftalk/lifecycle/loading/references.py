"""From "champion", "challenger", a version number or a system's name to a model."""

import warnings
from collections.abc import Sequence

from shelftalk.common.errors import InputError
from shelftalk.common.settings import unknown
from shelftalk.core.model import ChangedOutputsWarning, Model
from shelftalk.core.task import Task
from shelftalk.lifecycle.loading.approval import find_approval
from shelftalk.lifecycle.review.queries import ReviewQueries
from shelftalk.registry.lookup import LocalLookup, Lookup, Version
from shelftalk.storage.workspace import Workspace
from shelftalk.text.lexicon import Lexicon, default_lexicon

ALIASES = ("champion", "challenger")


class NoSuchModelError(InputError):
    pass


def open_registry(task: Task, workspace: Workspace) -> Lookup | None:
    """None in an empty workspace, which stays empty."""
    if not workspace.has("mlflow"):
        return None
    if not workspace.team.database:
        return LocalLookup(workspace, task)
    from shelftalk.registry.tracking import Tracker
    from shelftalk.registry.versions import Registry

    return Registry(Tracker(workspace), task)


def best_reference(task: Task, workspace: Workspace, among: Sequence[str] = ALIASES) -> str:
    """The first of these aliases that is set, or else the best system that needs no training."""
    registry = open_registry(task, workspace)
    aliases = registry.aliases() if registry else {}
    return next((alias for alias in among if alias in aliases), task.untrained[0])


def load_reference(task: Task, reference: str, workspace: Workspace, own_words: Lexicon | None = None) -> Model:
    """A version keeps the word lists it was made with; `own_words` is for a system that needs no training."""
    registry = open_registry(task, workspace)
    queries = ReviewQueries(workspace, task)
    if needs_no_version(task, reference, registry, own_words):
        model = Model.untrained(task, reference, own_words or default_lexicon())
    else:
        version = find_version(task, reference, registry)
        assert registry
        model = registry.load(version)
        if version.number == registry.aliases().get("champion"):
            approval = find_approval(model, version, queries)
            model.marks = approval.marks
            if approval.changed:
                advice = f"review it again with `shelftalk review open {task.name} --model champion`"
                warnings.warn(f"{version.name} {approval.change}: {advice}", ChangedOutputsWarning, stacklevel=2)
    model.pins = queries.pins()
    return model


def needs_no_version(task: Task, reference: str, registry: Lookup | None, own_words: Lexicon | None) -> bool:
    if reference not in task.untrained:
        return False
    return bool(own_words) or not (registry and any(version.system == reference for version in registry.versions()))


def find_version(task: Task, reference: str, registry: Lookup | None) -> Version:
    versions, aliases = (registry.versions(), registry.aliases()) if registry else ([], {})
    for version in versions:
        if str(aliases.get(reference, reference)) == str(version.number) or reference == version.system:
            return version
    raise NoSuchModelError(_why_missing(task, reference, aliases, [version.number for version in versions]))


def load_pins(task: Task, workspace: Workspace) -> dict[str, str]:
    return ReviewQueries(workspace, task).pins()


def _why_missing(task: Task, reference: str, aliases: dict[str, int], numbers: list[int]) -> str:
    train = f"`shelftalk train {task.name} --data FILE`"
    if reference in ALIASES:
        message = f"{task.model_name} has no {reference} yet."
        if reference == "champion":
            message += f" A challenger becomes one when people have rated it: `shelftalk review open {task.name}`."
        if "challenger" in aliases:
            return f"{message} To use the challenger now, pass --model challenger"
        instead = f", or use --model {task.untrained[0]}" if task.untrained else ""
        return f"{message} Train a challenger with {train} and pass --model challenger{instead}"
    if reference in task.systems:
        return f"no version of {reference} is trained yet: run {train[:-1]} --system {reference}`"
    if reference.isdigit():
        return f"{task.model_name} has no version {reference}; it has {', '.join(map(str, numbers)) or 'none'}"
    return unknown("model", reference, [*ALIASES, *task.systems])
