"""The command that pins one title by hand. It starts no flow."""

from argparse import Namespace

from shelftalk.data.read import Source
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.pinning import check_can_pin, check_pin, find_product, lexicon_in_use
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.text.clean import one_line
from shelftalk_flows.config import Config


def pin(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    check_can_pin(task, arguments.by, arguments.force)
    key = arguments.id.strip()
    rows = find_product(task, Source(arguments.file, config, table=task.table), key, arguments.file)
    lexicon = lexicon_in_use(task, workspace, config.own_lexicon(task))
    checked = check_pin(task, rows, arguments.title, lexicon, by=arguments.by, force=arguments.force)
    with Reviews(workspace).transaction() as session:
        earlier = checked.store(session)
    print(f"Pinned for {one_line(key)}, in the workspace {workspace}: {checked.title}")
    if checked.overruled:
        print(f"The check was overruled: {checked.overruled}.")
    if earlier and earlier != checked.title:
        print(f"It replaces: {earlier}")
