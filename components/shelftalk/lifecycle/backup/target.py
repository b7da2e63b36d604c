"""Whether a store may take a backup. A restore never overwrites work, or mixes with it."""

from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.backup.checking import Backup
from shelftalk.lifecycle.backup.ratings import count_work
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.registry.client import Registry
from shelftalk.registry.missing import has_model
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.transfer.writing import Restore, find_restores, restorer_of
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS

# The tables that a refusal tells of. The others have rows only together with one of these.
_WORK = {"rounds": "rounds", "ratings": "ratings", "pins": "pins", "events": "changes of champion"}


def check_target(tracker: Tracker, backup: Backup) -> Restore | None:
    """Raises if the store has work of its own. Gives this backup's restore that was stopped there, if any."""
    earlier = [restore for restore in find_restores(tracker) if restore.is_of(backup.archive.manifest.id)]
    stopped = next((restore for restore in earlier if not restore.finished), None)
    try:
        _check_models(tracker, backup, stopped)
        if tracker.workspace.has("reviews"):
            with Reviews(tracker.workspace).reading() as session:
                check_ratings(tracker.workspace, session, backup, may_have_them=bool(stopped))
    except InputError as refusal:
        if earlier and not stopped:
            raise InputError(f"this backup has been restored here before, and {refusal}") from None
        raise
    return stopped


def check_ratings(workspace: Workspace, session: Session, backup: Backup, *, may_have_them: bool) -> None:
    """`may_have_them` says that a stopped restore may have copied the backup's own."""
    counts = count_work(session)
    if not counts or (may_have_them and backup.ratings.are_in(session)):
        return
    found = ", ".join(f"{words}: {counts[table]:,}" for table, words in _WORK.items() if table in counts)
    instead = _another_store(workspace)
    raise InputError(f"{workspace} has reviews already ({found}). A restore never mixes with them: name {instead}")


def _check_models(tracker: Tracker, backup: Backup, stopped: Restore | None) -> None:
    for task in TASKS.values():
        registry = Registry(tracker, task)
        if not has_model(tracker.client, registry.name):
            continue
        if stopped and restorer_of(tracker, registry.name) == stopped.run_id:
            continue
        place = tracker.workspace.team.mlflow or tracker.workspace
        instead = "another team.prefix" if tracker.workspace.team.mlflow else _another_store(tracker.workspace)
        if registry.versions():
            raise InputError(
                f"{place} has versions of {registry.name} already. A restore never mixes with them: name {instead}"
            )
        if task.name in backup.contents.models and backup.contents.models[task.name].last_number:
            raise InputError(
                f"{place} has the model {registry.name} already, which may have used up the backup's version numbers. "
                f"It has no versions now: delete it in MLflow, or name {instead}"
            )


def _another_store(workspace: Workspace) -> str:
    return "an empty team.database" if workspace.team.database else "a new folder with --workspace"
