"""The command that hands over one model."""

from argparse import Namespace

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.handover.destination import find_destination
from shelftalk.lifecycle.handover.readme import README
from shelftalk.lifecycle.handover.writing import export_model
from shelftalk.lifecycle.loading.folders import as_reference
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk_flows.cli.models import load_model
from shelftalk_flows.config import Config


def export(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    folder = find_destination(arguments.output, task)
    model = load_model(task, arguments.model, config, workspace)
    if model.export_digest:
        raise InputError(f"{arguments.model} is an export already: copy that folder instead")
    registered = TaskIndex(task, workspace).registered()
    version = registered.get(model.version)  # none for a system that needs no training
    is_champion = version is not None and version == registered.champion
    export_model(model, folder, is_champion=is_champion, model_labelled=version.model_labelled if version else "")
    pins = f", with people's own titles for {len(model.pins):,} of your products" if model.pins else ""
    print(f"Exported {model.name} to {folder}{pins}")
    print(f"Use it with --model {as_reference(arguments.output)}. Its {README} says how to run it on another machine.")
