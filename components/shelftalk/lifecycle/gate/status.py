"""Where a task stands: its versions, aliases, open round and history."""

from typing import TYPE_CHECKING, Any

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.storage.workspace import Workspace

if TYPE_CHECKING:
    from shelftalk.lifecycle.gate.history import Champions
    from shelftalk.registry.lookup import Version


def describe(task: Task, workspace: Workspace) -> dict[str, Any]:
    nothing: dict[str, Any] = dict.fromkeys(("champion", "challenger", "round"))
    found = {"model": task.model_name, **nothing, "provisional": False, "marks": [], "warning": None}
    found |= {"versions": [], "history": [], "corrections": []}
    # An empty workspace stays empty, and does not wait for MLflow's import.
    return found | _stored(task, workspace) if workspace.has("mlflow") else found


def _stored(task: Task, workspace: Workspace) -> dict[str, Any]:
    from shelftalk.lifecycle.gate.history import Champions
    from shelftalk.lifecycle.review.rounds import open_round, progress
    from shelftalk.lifecycle.review.waiting import waiting_corrections

    champions = Champions(task, workspace)
    with champions.locked() as session:
        versions, aliases = champions.registry.versions(), champions.registry.aliases()
        round_, events = open_round(session, task.name), champions.events(session)
        corrections = waiting_corrections(session, task)
    champion = next((version for version in versions if version.number == aliases.get("champion")), None)
    recorded = ("action", "version", "previous", "by", "reason")
    found: dict[str, Any] = {
        "champion": aliases.get("champion"),
        "challenger": aliases.get("challenger"),
        "corrections": corrections,
        "versions": [{"version": v.number, "system": v.system, "run_id": v.run_id} for v in versions],
        "history": [
            {"at": f"{event.at:%Y-%m-%dT%H:%M:%SZ}", "round": event.round_id}
            | {name: getattr(event, name) for name in recorded}
            for event in events
        ],
    }
    if champion:
        found |= _about_the_champion(champions, champion)
    if round_:
        done = progress(round_)
        about = {"id": round_.id, "trial": round_.trial, "extended": round_.extended, "versions": round_.versions}
        found["round"] = about | done._asdict() | {"complete": done.complete}
    return found


def _about_the_champion(champions: "Champions", version: "Version") -> dict[str, Any]:
    try:
        approval = champions.approval(champions.registry.load(version))
    except InputError as error:  # the status is needed most when something is broken
        marks = ["provisional"] if version.provisional else []
        warning = f"The champion cannot be loaded: {error}"
    else:
        marks = list(approval.marks)
        warning = f"The champion {approval.change}." if approval.changed else ""
    return {"provisional": version.provisional, "marks": marks, "warning": warning or None}
