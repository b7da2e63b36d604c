"""What a rater sees of a round: the next title, or the last page."""

from typing import Any, NamedTuple

from fastapi import Request, Response
from sqlalchemy.orm import Session

from shelftalk.core.question import LONGEST_CORRECTION
from shelftalk.lifecycle.review.correction_check import as_reason, faults_to_tell
from shelftalk.lifecycle.review.ratings import rated_by, waiting_for
from shelftalk.lifecycle.review.rounds import open_tasks, progress, require_round
from shelftalk.lifecycle.review.tables import Item, Round
from shelftalk.serving.review_site.replies import render
from shelftalk.serving.review_site.site import Site, site_of
from shelftalk.tasks.table import TASKS

_FAULTS_SHOWN = 3


class Entry(NamedTuple):
    """A title, and what its form holds."""

    item: Item
    correction: str
    issues: list[str]
    error: str = ""
    asked: bool = False  # whether the rater was asked about a stray key. Once is enough, as "d3" may be meant.


def round_page(request: Request, session: Session, round_: Round, rater: str, entry: Entry | None = None) -> Response:
    """It shows `entry`, or else the next title that waits for the rater."""
    site = site_of(request)
    done = rated_by(round_, rater)
    waiting = waiting_for(round_, rater)
    last = done[-1] if done else None
    all_items = {*done, *waiting}
    if entry:
        all_items.add(entry.item)
    values = {
        "task": round_.task,
        "question": round_.question,
        "has_listings": TASKS[round_.task].item_kind.has_listings,
        "rater": rater,
        "can_rename": not site.links_only,
        "last": last,
        "done": len(done),
        "total": len(all_items),
        "warning": "" if entry else _about_last_correction(site, round_, rater, last),
    }
    if entry is None and not waiting:
        return _last_page(request, session, round_, rater, values)
    entry = entry or _entry_for(waiting[0], rater)
    added = _products_to_announce(round_, done)
    status = 400 if entry.error else 200
    return render(request, "title", status, entry=entry, added=added, longest=LONGEST_CORRECTION, **values)


def correction_warning(site: Site, round_: Round, item: Item, correction: str) -> str:
    """The rest of a sentence about the correction. Empty if there is nothing to tell."""
    lexicon = site.lexicon_of(round_.task, round_.versions["challenger"])
    faults = faults_to_tell(TASKS[round_.task], item, correction, lexicon)
    if not faults:
        return ""
    return f"is kept for an engineer to decide, because {as_reason(faults[:_FAULTS_SHOWN])}."


def _about_last_correction(site: Site, round_: Round, rater: str, last: Item | None) -> str:
    """For a rater who scored before the check could answer, or whose browser runs no scripts."""
    rating = last.rating_by(rater) if last else None
    if not (last and rating and rating.correction):
        return ""
    warning = correction_warning(site, round_, last, rating.correction)
    return f"Your last correction {warning}" if warning else ""


def _entry_for(item: Item, rater: str) -> Entry:
    """Filled with what the rater had entered, if they took their rating back."""
    draft = item.draft_by(rater)
    return Entry(item, draft.correction, draft.issues) if draft else Entry(item, "", [])


def _products_to_announce(round_: Round, done: list[Item]) -> int:
    """How many products an extension has added. The page says so until the rater has rated one of them."""
    if any(item.product.reserve for item in done):
        return 0
    return sum(product.reserve for product in round_.products)


def _last_page(request: Request, session: Session, round_: Round, rater: str, values: dict[str, Any]) -> Response:
    others = (require_round(session, task) for task in open_tasks(session) if task != round_.task)
    elsewhere = {other.task: len(items) for other in others if (items := waiting_for(other, rater))}
    so_far = progress(round_)
    return render(
        request,
        "finished",
        elsewhere=elsewhere,
        complete=so_far.complete,
        not_counted=so_far.not_counted.get(rater, ""),
        may_grow=round_.can_extend,
        **values,
    )
