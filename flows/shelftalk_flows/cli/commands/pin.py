"""The command that pins one title by hand. It starts no flow."""

from argparse import Namespace

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.read import Source
from shelftalk.data.rows import source_digest
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.lifecycle.loading.references import ALIASES
from shelftalk.lifecycle.review.correction_check import as_reason, correction_faults
from shelftalk.lifecycle.review.corrections import pin_title
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.pinning import find_product, title_to_pin
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon
from shelftalk_flows.cli.models import version_lexicon
from shelftalk_flows.config import Config


def pin(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    if not isinstance(task, WritingTask):
        raise InputError(f"{task.name} models write no titles, so there is none to pin")
    by = one_line(arguments.by)
    reason = one_line(arguments.force or "")
    if not by or (arguments.force is not None and not reason):
        raise InputError("a pin is recorded with words: --by and --force cannot be empty")
    title = title_to_pin(task, arguments.title)
    key = arguments.id.strip()
    rows = find_product(task, Source(arguments.file, config, table=task.table), key, arguments.file)
    faults = as_reason(correction_faults(task, title, rows, _lexicon(task, config, workspace)))
    if faults and not reason:
        raise InputError(f"not pinned, as {faults}. If the title is right, add --force REASON")
    with Reviews(workspace).transaction() as session:
        earlier = pin_title(session, task, key, source_digest(rows, task.inputs), title, by, reason=reason)
    print(f"Pinned for {one_line(key)}, in the workspace {workspace}: {title}")
    if faults:
        print(f"The check was overruled: {faults}.")
    if earlier and earlier != title:
        print(f"It replaces: {earlier}")


def _lexicon(task: Task, config: Config, workspace: Workspace) -> Lexicon:
    """The user's own word lists if the settings name any, or else those of the model in use."""
    if config.own_lists(task):
        return config.lexicon(task)
    aliases = TaskIndex(task, workspace).registered().aliases
    for alias in ALIASES:
        if alias in aliases:
            return version_lexicon(config, workspace, task.name, aliases[alias])
    return config.lexicon(task)
