"""Where a task stands: its versions, aliases, open round and history."""

from typing import Any

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.rounds import open_round, progress
from shelftalk.lifecycle.review.tables import Event, Round
from shelftalk.lifecycle.review.waiting import waiting_corrections
from shelftalk.registry.version import Version
from shelftalk.storage.pairing import OWN, check_pairing
from shelftalk.storage.workspace import Workspace


def describe(task: Task, workspace: Workspace) -> dict[str, Any]:
    """A task's part of `status --json`."""
    status: dict[str, Any] = {
        "model": workspace.team.prefixed(task.model_name),
        "champion": None,
        "challenger": None,
        "round": None,
        "provisional": False,
        "marks": [],
        "warning": None,
        "versions": [],
        "history": [],
        "corrections": [],
    }
    if not workspace.has("mlflow"):  # an empty workspace stays empty
        check_pairing(workspace, OWN)
        return status

    champions = Champions(task, workspace)
    with champions.locked() as session:
        registered = champions.registry.read()
        round_ = open_round(session, task.name)
        status["history"] = [_describe_event(event) for event in champions.events(session)]
        status["corrections"] = waiting_corrections(session, task)
    status["champion"] = registered.aliases.get("champion")
    status["challenger"] = registered.aliases.get("challenger")
    status["versions"] = [_describe_version(version) for version in registered.versions]
    if round_:
        status["round"] = _describe_round(round_)
    if registered.champion:
        status |= _describe_champion(champions, registered.champion)
    return status


def _describe_version(version: Version) -> dict[str, Any]:
    described = {"version": version.number, "system": version.system, "run_id": version.run_id}
    if version.model_labelled:
        described["model_labelled"] = version.model_labelled
    return described


def _describe_event(event: Event) -> dict[str, Any]:
    return {
        "at": f"{event.at:%Y-%m-%dT%H:%M:%SZ}",
        "round": event.round_id,
        "action": event.action,
        "version": event.version,
        "previous": event.previous,
        "by": event.by,
        "reason": event.reason,
    }


def _describe_round(round_: Round) -> dict[str, Any]:
    done = progress(round_)
    return {
        "id": round_.id,
        "trial": round_.trial,
        "extended": round_.extended,
        "versions": round_.versions,
        **done._asdict(),
        "complete": done.complete,
    }


def _describe_champion(champions: Champions, version: Version) -> dict[str, Any]:
    try:
        approval = champions.approval(champions.registry.load(version))
    except InputError as error:  # the status is needed most when something is broken
        marks = ["provisional"] if version.provisional else []
        warning = f"The champion cannot be loaded: {error}"
    else:
        marks = list(approval.marks)
        warning = f"The champion {approval.change}." if approval.changed else ""
    return {"provisional": version.provisional, "marks": marks, "warning": warning or None}
