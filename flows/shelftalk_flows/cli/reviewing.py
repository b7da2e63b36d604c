"""The `review` commands. They start no flow."""

from argparse import Namespace
from functools import cache, partial
from urllib.parse import urlsplit

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.lifecycle.loading.references import open_registry
from shelftalk.lifecycle.review import corrections, raters
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.rounds import no_round, progress, require_round
from shelftalk.storage.s3 import locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon
from shelftalk_flows.config import Config


def review_open(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    from shelftalk.data.read import Source
    from shelftalk.data.rows import screened
    from shelftalk.lifecycle.gate.history import Champions
    from shelftalk.lifecycle.gate.opening import open_review

    task, rows = get_task(arguments.task), None
    if arguments.data:
        items = Source(arguments.data, config, table=task.table)
        rows = [row for row, fault in screened(items, task.table) if not fault]
    champions = Champions.of_trained(task, workspace)
    size = config.review["trial"] if arguments.trial else config.review[task.name]
    choices = {"trial": arguments.trial, "replace": arguments.replace}
    round_, new = open_review(champions, size, config.seed, reference=arguments.model, rows=rows, **choices)
    challenger, *rivals = (champions.version(number).title for number in round_.versions.values())
    kind, against = "Trial round" if round_.trial else "Round", f" against {' and '.join(rivals)}" if rivals else ""
    print(f"{kind} {round_.id} is {'open' if new else 'still open'}, for {challenger}{against}: {progress(round_)}")
    newest = champions.registry.aliases().get("challenger")
    if not arguments.model and newest != round_.versions["challenger"]:
        print(f"The challenger, version {newest}, waits for it to end. --replace closes it without a verdict.")
    elif round_.trial and not arguments.trial:
        print("A full round can follow it. --replace closes it without a verdict.")
    here = workspace.flag()
    print(f"\nRate in a browser:  shelftalk review serve{here}")
    print(f"Or in a sheet:      shelftalk review export {task.name} -o sheet.csv{here}")
    print(f"Then:               shelftalk promote {task.name}{here}")


def review_serve(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    from shelftalk.serving.review_site.server import serve

    lexicon_of = cache(partial(version_lexicon, config, workspace))
    serve(_reviews(workspace), lexicon_of, arguments.host, arguments.port, links_only=arguments.links_only)


def review_invite(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    rater, address = raters.rater_name(arguments.name), arguments.url.rstrip("/")
    if not address.startswith(("http://", "https://")) or urlsplit(address).path:
        raise InputError(f"--url takes the page's address, as in http://host:8765, not {arguments.url!r}")
    with _reviews(workspace).transaction() as session:
        secret = raters.invite(session, rater)
    print(f"{address}/join/{secret}", flush=True)
    tell(f"Whoever has this link rates as {rater}. It is not shown again, and any earlier link of theirs has ended.")


def review_export(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    from shelftalk.lifecycle.review.sheets import export_sheet

    task = get_task(arguments.task)
    with _reviews(workspace, task).transaction() as session:
        round_ = require_round(session, task.name)
        export_sheet(round_, locate(arguments.output))
    print(f"Wrote {arguments.output}: {len(round_.items):,} titles of round {round_.id}")
    if added := sum(item.product.reserve for item in round_.items):
        print(f"The first {added:,} are the extension. The others are rated, and may all stay blank.")
    question = task.question
    print(f"\n{question.prompt}")
    for name, meaning in ({f"{c.score} {c.name}": c.meaning for c in question.choices} | dict(question.issues)).items():
        print(f"  {name}: {meaning}")


def review_import(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    from shelftalk.lifecycle.review.sheets import import_sheet, read_sheet

    task, rater = get_task(arguments.task), raters.rater_name(arguments.rater)
    sheet = read_sheet(locate(arguments.file), config)
    with _reviews(workspace, task).transaction() as session:
        round_ = require_round(session, task.name)
        imported = import_sheet(round_, sheet, rater, replace=arguments.replace, not_a_copy=arguments.not_a_copy)
        will_wait = []
        if any(rating.correction for item in round_.real_items if (rating := item.rating_by(rater))):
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
    with _reviews(workspace).transaction() as session:
        unpinned = corrections.unpin(session, task, arguments.id)
    for title in unpinned.pins:
        print(f"No longer pinned: {title}")
    for title in unpinned.waiting:
        print(f"No longer waiting: {title}")


def version_lexicon(config: Config, workspace: Workspace, task_name: str, number: int) -> Lexicon:
    """The word lists that the version was made with, or the configured ones if it has been deleted."""
    task = get_task(task_name)
    registry = open_registry(task, workspace)
    version = registry.get(number) if registry else None
    return registry.lexicon(version) if registry and version else config.lexicon(task)


def _reviews(workspace: Workspace, task: Task | None = None) -> Reviews:
    """A mistyped workspace is not created."""
    if not workspace.has("mlflow") and not workspace.has("reviews"):
        raise no_round(task.name) if task else InputError(f"nothing is trained in the workspace {workspace.root}")
    return Reviews(workspace)
