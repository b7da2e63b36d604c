"""The command that frees the space of versions that nothing needs."""

from argparse import Namespace

from shelftalk.lifecycle.pruning.pruner import PrunePlan, Pruner
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.printing import print_table
from shelftalk_flows.config import Config

_MEGABYTE = 10**6


def prune(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if not workspace.has("mlflow"):  # an empty workspace stays empty
        print(f"Nothing to prune: {workspace} has no versions.")
        return
    pruner = Pruner(workspace)
    if not arguments.delete:
        plan = pruner.plan()
        _print_plan(plan)
        if plan.unneeded:
            command = f"shelftalk prune --delete{workspace.flag()}"
            print(f"Nothing was deleted. To free {_megabytes(plan.size)} for good: {command}")
        return
    with pruner.locked():
        plan = pruner.plan()
        _print_plan(plan)
        freed = pruner.delete(plan)
    if plan.unneeded:
        print(f"Freed {_megabytes(freed.size)}, from {freed.versions:,} of the versions. Their runs and scores stay.")


def _print_plan(plan: PrunePlan) -> None:
    if plan.kept:
        print("These stay:")
        print_table([[need.entry.model, need.entry.version.name, "; ".join(need.reasons)] for need in plan.kept])
        print()
    if not plan.unneeded:
        print("Nothing to prune.")
        return
    lines = []
    for each in plan.unneeded:
        note = "" if each.entry else "left by a prune that was stopped"
        lines.append([each.removal.model, each.removal.name, _megabytes(each.size), note])
    lines += [["snapshot", name, _megabytes(size), ""] for name, size in plan.snapshots.items()]
    print("Nothing needs these:")
    print_table(lines)
    print(flush=True)  # before the progress of any deleting


def _megabytes(size: int) -> str:
    return f"{size / _MEGABYTE:,.2f} MB"
