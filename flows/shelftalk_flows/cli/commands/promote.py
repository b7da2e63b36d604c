"""The commands that move the champion."""

import getpass
from argparse import Namespace

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.promotion import PromotionRequest
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk_flows.cli.prefect_setup import prefect_flow
from shelftalk_flows.config import Config

NOT_PROMOTED = 3  # the exit code


def promote(arguments: Namespace, config: Config, workspace: Workspace) -> int:
    task = get_task(arguments.task)
    if arguments.override is not None and not arguments.by:
        raise InputError("an override is recorded with a name: add --by NAME")
    # These two refuse bad input before Prefect starts.
    request = PromotionRequest(arguments.by or getpass.getuser(), arguments.override, arguments.model)
    Champions.of_trained(task, workspace)
    with prefect_flow("promote:promote_flow", arguments, workspace, lane="gate") as flow:
        decision = flow(task.name, request.by, request.override, request.reference)
    print(decision.verdict)
    return 0 if decision.promoted else NOT_PROMOTED


def rollback(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    champions = Champions.of_trained(task, workspace)
    version = champions.roll_back(arguments.by or getpass.getuser(), arguments.reason)
    print(f"Rolled back: the champion of {champions.registry.name} is {version.title} again.")
