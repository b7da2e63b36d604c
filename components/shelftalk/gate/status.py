"""Where a task stands: its versions, aliases, open round and history."""

from typing import Any

from shelftalk.system import Task
from shelftalk.workspace import Workspace


def describe(task: Task, workspace: Workspace) -> dict[str, Any]:
    nothing: dict[str, Any] = dict.fromkeys(("champion", "challenger", "round"))
    found = {"model": task.model_name, **nothing, "provisional": False, "versions": [], "history": []}
    # An empty workspace stays empty, and does not wait for MLflow's import.
    return found | _stored(task, workspace) if workspace.has("mlflow") else found


def _stored(task: Task, workspace: Workspace) -> dict[str, Any]:
    from shelftalk.gate.history import Champions
    from shelftalk.review.rounds import open_round, progress

    champions = Champions(task, workspace)
    with champions.locked() as session:
        versions, aliases = champions.registry.versions(), champions.registry.aliases()
        round_, events = open_round(session, task.name), champions.events(session)
    recorded = ("action", "version", "previous", "by", "reason")
    found: dict[str, Any] = {
        "champion": aliases.get("champion"),
        "challenger": aliases.get("challenger"),
        "provisional": any(version.provisional and version.number == aliases.get("champion") for version in versions),
        "versions": [{"version": v.number, "system": v.system, "run_id": v.run_id} for v in versions],
        "history": [
            {"at": f"{event.at:%Y-%m-%dT%H:%M:%SZ}", "round": event.round_id}
            | {name: getattr(event, name) for name in recorded}
            for event in events
        ],
    }
    if round_:
        done = progress(round_)
        about = {"id": round_.id, "trial": round_.trial, "extended": round_.extended, "versions": round_.versions}
        found["round"] = about | done._asdict() | {"complete": done.complete}
    return found
