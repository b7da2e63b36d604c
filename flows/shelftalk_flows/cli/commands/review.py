"""The `review` commands that need only the reviews database: invite, export, import and unpin."""

from argparse import Namespace
from urllib.parse import urlsplit

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.lifecycle.review import corrections, raters
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.rounds import no_round, progress, require_round
from shelftalk.lifecycle.review.sheets import export_sheet, import_sheet, read_sheet
from shelftalk.storage.s3 import locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.text.clean import one_line
from shelftalk_flows.cli.models import version_lexicon
from shelftalk_flows.config import Config


def review_invite(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    rater = raters.rater_name(arguments.name)
    address = arguments.url.rstrip("/")
    if not address.startswith(("http://", "https://")) or urlsplit(address).path:
        raise InputError(f"--url takes the page's address, as in http://host:8765, not {arguments.url!r}")
    with open_reviews(workspace).transaction() as session:
        secret = raters.invite(session, rater, engineer=arguments.engineer)
    print(f"{address}/join/{secret}", flush=True)
    rights = "opens Overview and Titles, pins titles and rates" if arguments.engineer else "rates"
    tell(f"Whoever has this link {rights} as {rater}. It is not shown again, and any earlier link of theirs has ended.")


def review_export(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    with open_reviews(workspace, task).transaction() as session:
        round_ = require_round(session, task.name)
        export_sheet(round_, locate(arguments.output))
    print(f"Wrote {arguments.output}: {len(round_.items):,} titles of round {round_.id}")
    if added := sum(item.product.reserve for item in round_.items):
        print(f"The first {added:,} are the extension. The others are rated, and may all stay blank.")
    question = task.question
    print(f"\n{question.prompt}")
    for choice in question.choices:
        print(f"  {choice.score} {choice.name}: {choice.meaning}")
    for issue, meaning in question.issues.items():
        print(f"  {issue}: {meaning}")


def review_import(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    rater = raters.rater_name(arguments.rater)
    sheet = read_sheet(locate(arguments.file), config)
    with open_reviews(workspace, task).transaction() as session:
        round_ = require_round(session, task.name)
        imported = import_sheet(round_, sheet, rater, replace=arguments.replace, not_a_copy=arguments.not_a_copy)
        will_wait = []
        ratings = [item.rating_by(rater) for item in round_.real_items]
        if any(rating and rating.correction for rating in ratings):
            lexicon = version_lexicon(config, workspace, task.name, round_.versions["challenger"])
            will_wait = corrections.foresee_waiting(round_, rater, task, lexicon)
    print(
        f"Scores by {rater}: {imported.added:,} added, {imported.changed:,} changed, "
        f"{imported.unchanged:,} unchanged, {imported.removed:,} removed"
    )
    if imported.kept:
        print(f"Kept their {imported.kept:,} other scores, which the sheet lacks. --replace removes them.")
    if will_wait:
        print("These corrections are stored, but will wait for you instead of being pinned:")
    for correction in will_wait:
        print(f"  {one_line(correction.key)}: {' / '.join(correction.titles)} ({correction.why_not})")
    done = progress(round_)
    if rater in done.not_counted:
        print(f"The scores by {rater} are not counted, and their corrections will not be pinned.")
    print(f"Round {round_.id}: {done}")
    if done.complete:
        print(f"It is complete: shelftalk promote {task.name}{workspace.flag()}")


def review_unpin(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    with open_reviews(workspace).transaction() as session:
        unpinned = corrections.unpin(session, task, arguments.id)
    for title in unpinned.pins:
        print(f"No longer pinned: {title}")
    for title in unpinned.waiting:
        print(f"No longer waiting: {title}")


def open_reviews(workspace: Workspace, task: Task | None = None) -> Reviews:
    """A mistyped workspace is not created."""
    if not workspace.has("mlflow") and not workspace.has("reviews"):
        if task:
            raise no_round(task.name)
        raise InputError(f"nothing is trained in the workspace {workspace.root}")
    return Reviews(workspace)
