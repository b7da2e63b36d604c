"""The page's routes. A rating is on the disk before its reply is sent."""

from collections.abc import Awaitable, Callable
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, FastAPI, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.orm import Session
from starlette.exceptions import HTTPException

from shelftalk.common.errors import InputError
from shelftalk.core.question import LONGEST_CORRECTION
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.raters import LONGEST_NAME, invited_rater, rater_name
from shelftalk.lifecycle.review.ratings import rate, take_back
from shelftalk.lifecycle.review.rounds import open_round, open_tasks
from shelftalk.lifecycle.review.tables import Item, Round
from shelftalk.serving.review_site.guards import HEADERS, refusal
from shelftalk.serving.review_site.stray_keys import without_stray_keys
from shelftalk.serving.review_site.views import Entry, LexiconOf, correction_warning, render, round_page

_NAME_COOKIE = "shelftalk_rater"
_SECRET_COOKIE = "shelftalk_secret"
_COOKIE_SECONDS = 90 * 24 * 3600
_STRAY_KEY = (
    "Not saved yet: a score's key seems to have gone into your correction, and was taken out. "
    "Check the correction, and give your score again."
)

Text = Annotated[str, Form()]
routes = APIRouter()


def make_app(reviews: Reviews, lexicon_of: LexiconOf, *, links_only: bool) -> FastAPI:
    """Unless `links_only`, it answers on loopback alone and takes a rater's word for their name."""
    app = FastAPI(openapi_url=None)
    app.state.reviews = reviews
    app.state.lexicon_of = lexicon_of
    app.state.links_only = links_only
    app.include_router(routes)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        refused = refusal(request, links_only)
        response = _message(*refused) if refused else await answer(request)
        response.headers.update(HEADERS)
        return response

    app.exception_handler(HTTPException)(lambda _, error: _message(error.status_code, error.detail))
    app.exception_handler(InputError)(lambda _, error: _message(400, f"Not saved: {error}."))
    app.exception_handler(RequestValidationError)(lambda *_: _message(400, "Not saved: the form was incomplete."))
    return app


@routes.get("/")
def home(request: Request) -> Response:
    with request.app.state.reviews.transaction() as session:
        if not request.app.state.links_only and _NAME_COOKIE not in request.cookies:
            return _redirect("/name")
        rater = _rater(request, session)
        tasks = open_tasks(session)
    return _redirect(f"/rate/{tasks[0]}") if len(tasks) == 1 else render("rounds", rater=rater, tasks=tasks)


@routes.get("/name")
def ask_name(request: Request) -> Response:
    return _redirect("/") if request.app.state.links_only else render("name", longest=LONGEST_NAME)


@routes.post("/name")
def take_name(request: Request, name: Text) -> Response:
    return _set_cookie_and_go_home(request, _NAME_COOKIE, quote(rater_name(name), safe=""))


@routes.get("/join/{secret}")
def join(request: Request, secret: str) -> Response:
    with request.app.state.reviews.transaction() as session:
        rater = invited_rater(session, secret)
    if rater is None:
        raise HTTPException(403, "This link is not valid. Ask for a new one.")
    if request.app.state.links_only:
        return _set_cookie_and_go_home(request, _SECRET_COOKIE, secret)
    return take_name(request, rater)


@routes.get("/rate/{task}")
def next_title(request: Request, task: str) -> Response:
    with request.app.state.reviews.transaction() as session:
        round_ = open_round(session, task)
        has_cookie = _NAME_COOKIE in request.cookies or _SECRET_COOKIE in request.cookies
        if round_ is None or not has_cookie:
            return _redirect("/")
        return round_page(request, session, round_, _rater(request, session))


@routes.post("/rate/{task}")
def save(
    request: Request,
    task: str,
    item: Text,
    score: Text,
    correction: Text = "",
    issues: Annotated[list[str] | None, Form()] = None,
    asked: Text = "",
) -> Response:
    with request.app.state.reviews.transaction() as session:
        rater = _rater(request, session)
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
    return _redirect(f"/rate/{task}")


@routes.post("/check/{task}")
def check(request: Request, task: str, item: Text, correction: Text = "") -> Response:
    """What the page says under the field while a correction is typed. It stores nothing."""
    if len(correction) > LONGEST_CORRECTION:
        raise HTTPException(413, "That is too long to be a correction.")
    with request.app.state.reviews.transaction() as session:
        _rater(request, session)
        round_, found = _find_item(session, task, item)
        is_a_change = correction.split() not in ([], found.title.split())
        if not (round_.question.takes_corrections and is_a_change):
            return PlainTextResponse("")
        warning = correction_warning(request, round_, found, correction)
    if warning:
        return PlainTextResponse(f"This correction {warning}")
    return PlainTextResponse("The check finds nothing wrong in your change.")


@routes.post("/undo/{task}")
def undo(request: Request, task: str, item: Text, rated_at: Text) -> Response:
    """`rated_at` names one rating, so a form that the browser sends again cannot take back a newer one."""
    with request.app.state.reviews.transaction() as session:
        rater = _rater(request, session)
        _, found = _find_item(session, task, item)
        rating = found.rating_by(rater)
        if rating and rating.rated_at.isoformat() == rated_at:
            take_back(found, rating)
    return _redirect(f"/rate/{task}")


def _rater(request: Request, session: Session) -> str:
    if request.app.state.links_only:
        rater = invited_rater(session, request.cookies.get(_SECRET_COOKIE, ""))
        if rater is None:
            raise HTTPException(403, "Open your personal link to rate titles. Whoever runs this review can make one.")
        return rater
    if _NAME_COOKIE not in request.cookies:
        raise HTTPException(403, "Give your name first.")
    return rater_name(unquote(request.cookies[_NAME_COOKIE]))


def _find_item(session: Session, task: str, code: str) -> tuple[Round, Item]:
    round_ = open_round(session, task)
    if round_:
        for item in round_.items:
            if item.code == code:
                return round_, item
    raise HTTPException(409, "Not saved: that title's round has closed. Your earlier ratings are kept.")


def _message(status: int, text: str) -> Response:
    return render("message", status, text=text)


def _redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def _set_cookie_and_go_home(request: Request, cookie: str, value: str) -> Response:
    response = _redirect("/")
    response.set_cookie(cookie, value, _COOKIE_SECONDS, httponly=True, secure=request.url.scheme == "https")
    return response
