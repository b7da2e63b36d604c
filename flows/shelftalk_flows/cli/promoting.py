"""The commands that move the champion, and the one that shows it."""

import getpass
import json
from argparse import Namespace
from typing import Any

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.gate.status import describe
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS, get_task
from shelftalk.text.clean import one_line
from shelftalk_flows.cli.prefect_setup import prefect_running
from shelftalk_flows.cli.printing import print_table
from shelftalk_flows.config import Config

NOT_PROMOTED = 3
_CORRECTIONS_SHOWN = 20


def promote(arguments: Namespace, config: Config, workspace: Workspace) -> int:
    from shelftalk.lifecycle.gate.history import Champions
    from shelftalk.lifecycle.gate.promotion import Request

    task = get_task(arguments.task)
    if arguments.override is not None and not arguments.by:
        raise InputError("an override is recorded with a name: add --by NAME")
    request = Request(arguments.by or getpass.getuser(), arguments.override, arguments.model)
    Champions.of_trained(task, workspace)
    with prefect_running(arguments, workspace, "gate") as setup:
        from shelftalk_flows.flows.promote import promote_flow

        decision = promote_flow(arguments.task, request.by, request.override, request.reference, setup)
    print(decision.verdict)
    return 0 if decision.promoted else NOT_PROMOTED


def rollback(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    from shelftalk.lifecycle.gate.history import Champions

    task = get_task(arguments.task)
    version = Champions.of_trained(task, workspace).roll_back(arguments.by or getpass.getuser(), arguments.reason)
    print(f"Rolled back: the champion of {task.model_name} is {version.title} again.")


def status(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    tasks = {name: describe(task, workspace) for name, task in TASKS.items()}
    if arguments.json:
        print(json.dumps({"workspace": str(workspace.root), "tracking_uri": workspace.url("mlflow"), "tasks": tasks}))
        return
    print(f"Workspace: {workspace.store}\nMLflow: {workspace.url('mlflow')}")
    for name, found in tasks.items():
        if found["versions"]:
            _print_task(found)
            _print_corrections(name, found["corrections"])
        else:
            print(f"\n{found['model']}: nothing is trained yet")


def _print_task(found: dict[str, Any]) -> None:
    from shelftalk.lifecycle.review.rounds import RoundProgress

    champion = str(found["champion"] or "none") + "".join(f" ({mark})" for mark in found["marks"])
    print(f"\n{found['model']}: champion {champion}, challenger {found['challenger'] or 'none'}")
    if found["warning"]:
        print(found["warning"])
    print_table([[f"version {version['version']}", version["system"]] for version in found["versions"]])
    if round_ := found["round"]:
        done = RoundProgress(*(round_[name] for name in RoundProgress._fields))
        marks = "".join(f", {mark}" for mark in ("trial", "extended", "complete") if round_[mark])
        print(f"Round {round_['id']}, for version {round_['versions']['challenger']}{marks}: {done}")
    else:
        print("No review round is open.")
    if found["history"]:
        print("History:")
        print_table([_history_line(event) for event in found["history"]])


def _print_corrections(task: str, corrections: list[dict[str, Any]]) -> None:
    if not corrections:
        return
    print("Corrections that wait:")
    for each in corrections[-_CORRECTIONS_SHOWN:]:
        print(f"  {one_line(each['id'])}: {one_line(each['title'])}")
        print(f"    for {one_line(each['shown'])}")
        print(f"    by {', '.join(each['by'])} in round {each['round']}; not pinned, as {one_line(each['why'])}")
    if len(corrections) > _CORRECTIONS_SHOWN:
        print(f"  `status --json` has the {len(corrections) - _CORRECTIONS_SHOWN:,} older ones too.")
    print(
        f'  Accept one with `shelftalk pin {task} FILE ID "TITLE" --by NAME`, or drop it with `review unpin {task} ID`.'
    )


def _history_line(event: dict[str, Any]) -> list[str]:
    move = f"{event['previous'] or 'none'} -> {event['version'] or 'none'}"
    reason = one_line(event["reason"]) + (f" (round {event['round']})" if event["round"] else "")
    return [event["at"], move, event["action"], one_line(event["by"]), reason]
