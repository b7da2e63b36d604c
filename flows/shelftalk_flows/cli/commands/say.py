"""The command that writes one spoken title. It should answer in about a second, so it imports little."""

from argparse import Namespace

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.lifecycle.loading.references import ALIASES, best_reference
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk_flows.cli.models import load_model
from shelftalk_flows.config import Config


def say(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task("voice")
    reference = arguments.model or best_reference(task, workspace)
    model = load_model(task, reference, config, workspace)
    product = {column: getattr(arguments, column) for column in task.inputs}
    [output] = model.predict([product], max_words=arguments.max_words)
    if output["status"] == "rejected":
        raise InputError(output["reason"])
    print(output[task.label], flush=True)
    alias = f"the {reference}, " if reference in ALIASES else ""
    export = f", from {reference}" if model.export_digest else ""
    why = f"; {output['status']}: {output['reason']}" if output["reason"] else ""
    tell(f"(by {alias}{model.name}{export}{why})")
