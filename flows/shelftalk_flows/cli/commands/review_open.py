"""The command that draws a review round. Unlike the other `review` commands, it needs MLflow and the models."""

from argparse import Namespace

from shelftalk.data.read import Source
from shelftalk.data.rows import screened
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.opening import open_review
from shelftalk.lifecycle.review.rounds import progress
from shelftalk.lifecycle.review.tables import Round
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk_flows.config import Config


def review_open(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    rows = None
    if arguments.data:
        items = Source(arguments.data, config, table=task.table)
        rows = [row for row, fault in screened(items, task.table) if not fault]
    champions = Champions.of_trained(task, workspace)
    size = config.review["trial"] if arguments.trial else config.review[task.name]
    round_, is_new = open_review(
        champions,
        size,
        config.seed,
        reference=arguments.model,
        rows=rows,
        trial=arguments.trial,
        replace=arguments.replace,
    )
    _print_round(champions, round_, is_new)
    newest = champions.registry.aliases().get("challenger")
    if not arguments.model and newest != round_.versions["challenger"]:
        print(f"The challenger, version {newest}, waits for it to end. --replace closes it without a verdict.")
    elif round_.trial and not arguments.trial:
        print("A full round can follow it. --replace closes it without a verdict.")
    here = workspace.flag()
    print(f"\nRate in a browser:  shelftalk review serve{here}")
    print(f"Or in a sheet:      shelftalk review export {task.name} -o sheet.csv{here}")
    print(f"Then:               shelftalk promote {task.name}{here}")


def _print_round(champions: Champions, round_: Round, is_new: bool) -> None:
    challenger, *rivals = (champions.version(number).title for number in round_.versions.values())
    kind = "Trial round" if round_.trial else "Round"
    state = "open" if is_new else "still open"
    against = f" against {' and '.join(rivals)}" if rivals else ""
    print(f"{kind} {round_.id} is {state}, for {challenger}{against}: {progress(round_)}")
