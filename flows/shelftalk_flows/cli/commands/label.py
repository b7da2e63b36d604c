"""The command that has a language model draft labels."""

import shlex
from argparse import Namespace

from shelftalk.common.progress import tell
from shelftalk.lifecycle.teaching.files import check_request
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk_flows.cli.prefect_setup import prefect_flow
from shelftalk_flows.config import Config


def label(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    check_request(config, task, arguments.input, arguments.output, arguments.count)  # before Prefect starts
    with prefect_flow("label:label_flow", arguments, workspace) as flow:
        labelled = flow(task.name, arguments.input, arguments.output, arguments.count)
    print(labelled.report, end="")
    if labelled.accepted:
        command = shlex.join(["shelftalk", "train", task.name, "--data", arguments.input, "--labels", arguments.output])
        tell(f"Read the drafts, and then train: {command}{workspace.flag()}")
