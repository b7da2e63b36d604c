"""Why a version must stay."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from shelftalk.core.task import Task
from shelftalk.lifecycle.refresh.state import RefreshState
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.queries import events_of
from shelftalk.lifecycle.review.tables import Round
from shelftalk.registry.removal.entries import Entries, Entry
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS

_STAGES_IN_USE = ("Staging", "Production")


@dataclass(frozen=True)
class Need:
    entry: Entry
    reasons: list[str]  # none if the version may go


def find_needs(workspace: Workspace, entries: Entries) -> list[Need]:
    """For every version of every task."""
    needs = []
    refresh = RefreshState(workspace)
    for task in TASKS.values():
        recorded = _in_rounds_and_history(workspace, task)
        if unreviewed := refresh.tasks[task.name].unreviewed:
            recorded[unreviewed].append("refresh will open a round for it")
        for entry in entries.of_task(task):
            reasons = [*_in_use(entry), *(recorded[entry.version.number] or _reviewed_elsewhere(entry))]
            needs.append(Need(entry, reasons or _not_ours_to_delete(entry, entries)))
    _keep_what_they_were_made_from(needs, entries)
    return needs


def _in_rounds_and_history(workspace: Workspace, task: Task) -> defaultdict[int, list[str]]:
    """Reasons, by the version's number."""
    reasons: defaultdict[int, list[str]] = defaultdict(list)
    if not workspace.has("reviews"):
        return reasons
    query = select(Round.id, Round.versions).where(Round.task == task.name).order_by(Round.id)
    with Reviews(workspace).reading() as session:
        rounds = session.execute(query).all()
        events = events_of(session, task)
    champions = {number for event in events for number in (event.version, event.previous, event.best) if number}
    for number in champions:
        reasons[number].append("in the history of champions")
    for round_ in rounds:
        for number in set(round_.versions.values()):
            reasons[number].append(f"round {round_.id}")
    return reasons


def _in_use(entry: Entry) -> list[str]:
    reasons = [f"alias {alias}" for alias in entry.aliases]
    if entry.stage in _STAGES_IN_USE:
        reasons.append(f"stage {entry.stage}")
    return reasons


def _reviewed_elsewhere(entry: Entry) -> list[str]:
    """On a server, its round and history may lie in another workspace."""
    if entry.tags.get("review") or entry.tags.get("round"):
        return ["its tags say that it has been in a round or been champion"]
    return []


def _not_ours_to_delete(entry: Entry, entries: Entries) -> list[str]:
    version = entry.version
    if not entries.was_made_by_training(version):
        return ["it was registered by hand, or its files lie elsewhere"]
    if entries.is_in_training(version):
        return ["its training has not ended"]
    others = entries.users_of_files(entry.model, version.run_id) - {(entry.model, version.number)}
    return [f"version {number} of {model} has the same files" for model, number in sorted(others)]


def _keep_what_they_were_made_from(needs: Sequence[Need], entries: Entries) -> None:
    """A recipe names its judge and its start by number. Without them, the next training would redo a kept version."""
    waiting = [need for need in needs if need.reasons]
    while waiting:
        kept = waiting.pop().entry
        for role, digest in entries.made_from(kept.version).items():
            for need in needs:
                if need.entry.version.digest == digest and not need.reasons:
                    need.reasons.append(f"the {role} of {kept.model} {kept.version.name}")
                    waiting.append(need)
