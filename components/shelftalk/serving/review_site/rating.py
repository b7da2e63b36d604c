"""The raters' routes. A rating is on the disk before its reply is sent."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import PlainTextResponse
from sqlalchemy.orm import Session
from starlette.exceptions import HTTPException

from shelftalk.common.errors import InputError
from shelftalk.core.question import LONGEST_CORRECTION
from shelftalk.lifecycle.review.ratings import rate, take_back
from shelftalk.lifecycle.review.rounds import open_round, open_tasks
from shelftalk.lifecycle.review.tables import Item, Round
from shelftalk.serving.review_site.access import has_signed_in, require_rater
from shelftalk.serving.review_site.replies import redirect, render
from shelftalk.serving.review_site.site import ThisSite
from shelftalk.serving.review_site.stray_keys import without_stray_keys
from shelftalk.serving.review_site.views import Entry, correction_warning, round_page

_STRAY_KEY = (
    "Not saved yet: a score's key seems to have gone into your correction, and was taken out. "
    "Check the correction, and give your score again."
)

Text = Annotated[str, Form()]
routes = APIRouter()


@routes.get("/")
def home(request: Request, site: ThisSite) -> Response:
    with site.reviews.transaction() as session:
        if not site.links_only and not has_signed_in(request):
            return redirect("/name")
        rater = require_rater(request, session)
        tasks = open_tasks(session)
    return redirect(f"/rate/{tasks[0]}") if len(tasks) == 1 else render(request, "rounds", rater=rater, tasks=tasks)


@routes.get("/rate/{task}")
def next_title(request: Request, site: ThisSite, task: str) -> Response:
    with site.reviews.transaction() as session:
        round_ = open_round(session, task)
        if round_ is None or not has_signed_in(request):
            return redirect("/")
        return round_page(request, session, round_, require_rater(request, session))


@routes.post("/rate/{task}")
def save(
    request: Request,
    site: ThisSite,
    task: str,
    item: Text,
    score: Text,
    correction: Text = "",
    issues: Annotated[list[str] | None, Form()] = None,
    asked: Text = "",
) -> Response:
    with site.reviews.transaction() as session:
        rater = require_rater(request, session)
        round_, found = _find_item(session, task, item)
        question = round_.question
        entry = Entry(found, correction, issues or [], asked=bool(asked))
        try:
            answer = question.answer(found.title, score, " ".join(entry.issues), correction)
        except InputError as error:
            return round_page(request, session, round_, rater, entry._replace(error=f"Not saved: {error}."))
        meant = without_stray_keys(answer.correction, [found.title, *found.product.source], question)
        if meant != answer.correction and not asked:
            entry = entry._replace(correction=meant, error=_STRAY_KEY, asked=True)
            return round_page(request, session, round_, rater, entry)
        rate(found, rater, answer)
    return redirect(f"/rate/{task}")


@routes.post("/check/{task}")
def check(request: Request, site: ThisSite, task: str, item: Text, correction: Text = "") -> Response:
    """What the page says under the field while a correction is typed. It stores nothing."""
    if len(correction) > LONGEST_CORRECTION:
        raise HTTPException(413, "That is too long to be a correction.")
    with site.reviews.transaction() as session:
        require_rater(request, session)
        round_, found = _find_item(session, task, item)
        is_a_change = correction.split() not in ([], found.title.split())
        if not (round_.question.takes_corrections and is_a_change):
            return PlainTextResponse("")
        warning = correction_warning(site, round_, found, correction)
    if warning:
        return PlainTextResponse(f"This correction {warning}")
    return PlainTextResponse("The check finds nothing wrong in your change.")


@routes.post("/undo/{task}")
def undo(request: Request, site: ThisSite, task: str, item: Text, rated_at: Text) -> Response:
    """`rated_at` names one rating, so a form that the browser sends again cannot take back a newer one."""
    with site.reviews.transaction() as session:
        rater = require_rater(request, session)
        _, found = _find_item(session, task, item)
        rating = found.rating_by(rater)
        if rating and rating.rated_at.isoformat() == rated_at:
            take_back(found, rating)
    return redirect(f"/rate/{task}")


def _find_item(session: Session, task: str, code: str) -> tuple[Round, Item]:
    round_ = open_round(session, task)
    if round_:
        for item in round_.items:
            if item.code == code:
                return round_, item
    raise HTTPException(409, "Not saved: that title's round has closed. Your earlier ratings are kept.")
