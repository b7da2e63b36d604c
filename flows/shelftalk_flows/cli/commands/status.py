"""The command that shows versions, the open round and the history."""

import json
from argparse import Namespace
from typing import Any

from shelftalk.lifecycle.gate.status import describe
from shelftalk.lifecycle.review.rounds import RoundProgress
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.clean import one_line
from shelftalk_flows.cli.printing import print_table
from shelftalk_flows.config import Config

_CORRECTIONS_SHOWN = 20


def status(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    tasks = {name: describe(task, workspace) for name, task in TASKS.items()}
    if arguments.json:
        print(json.dumps({"workspace": str(workspace.root), "tracking_uri": workspace.url("mlflow"), "tasks": tasks}))
        return
    print(f"Workspace: {workspace.store}\nMLflow: {workspace.url('mlflow')}")
    for name, task_status in tasks.items():
        if task_status["versions"]:
            _print_task(task_status)
            _print_corrections(name, task_status["corrections"])
        else:
            print(f"\n{task_status['model']}: nothing is trained yet")


def _print_task(task_status: dict[str, Any]) -> None:
    champion = str(task_status["champion"] or "none") + "".join(f" ({mark})" for mark in task_status["marks"])
    print(f"\n{task_status['model']}: champion {champion}, challenger {task_status['challenger'] or 'none'}")
    if task_status["warning"]:
        print(task_status["warning"])
    print_table([_version_line(version) for version in task_status["versions"]])
    if task_status["round"]:
        _print_round(task_status["round"])
    else:
        print("No review round is open.")
    if task_status["history"]:
        print("History:")
        print_table([_history_line(event) for event in task_status["history"]])


def _version_line(version: dict[str, Any]) -> list[str]:
    return [f"version {version['version']}", version["system"], one_line(version.get("model_labelled", ""))]


def _print_round(round_: dict[str, Any]) -> None:
    done = RoundProgress(*(round_[name] for name in RoundProgress._fields))
    marks = "".join(f", {mark}" for mark in ("trial", "extended", "complete") if round_[mark])
    print(f"Round {round_['id']}, for version {round_['versions']['challenger']}{marks}: {done}")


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
