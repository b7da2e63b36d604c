"""The commands that write a store's work to one file, and read it into another store. They start no flow."""

from argparse import Namespace

from shelftalk.lifecycle.backup.layout import Contents
from shelftalk.lifecycle.backup.restoring import restore_backup
from shelftalk.lifecycle.backup.saving import save_backup
from shelftalk.storage.s3 import locate
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.printing import print_table
from shelftalk_flows.config import Config


def backup(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    file = locate(arguments.output)
    contents = save_backup(workspace, file)
    print(f"Wrote {file}")
    _print_contents(contents)


def restore(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    contents = restore_backup(workspace, locate(arguments.file))
    server = f" and {workspace.team.mlflow}" if workspace.team.mlflow else ""
    print(f"Restored into {workspace}{server}")
    _print_contents(contents)


def _print_contents(contents: Contents) -> None:
    lines = []
    for task, model in contents.models.items():
        if model.versions:
            aliases = "".join(f", {alias} {number}" for alias, number in sorted(model.aliases.items()))
            lines.append([f"{task} versions", f"{len(model.versions):,}{aliases}"])
    lines.append(["runs", f"{len(contents.runs):,}"])
    for table in ("rounds", "ratings", "pins"):
        lines.append([table, f"{contents.reviews_rows.get(table, 0):,}"])
    if replies := contents.reviews_rows.get("teacher_replies"):
        lines.append(["teacher's replies", f"{replies:,}, model-labelled"])
    print_table(lines)
