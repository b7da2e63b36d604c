"""The page's routes. A rating is on the disk before its reply is sent."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, FastAPI, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlalchemy.orm import Session
from starlette.exceptions import HTTPException

from shelftalk.errors import InputError
from shelftalk.review.database import Reviews
from shelftalk.review.page.guards import HEADERS, refusal
from shelftalk.review.questions import LONGEST_CORRECTION, QUESTIONS
from shelftalk.review.raters import LONGEST_NAME, invited_rater, rater_name
from shelftalk.review.ratings import rate, rated_by, take_back, waiting_for
from shelftalk.review.rounds import open_round, open_tasks, progress
from shelftalk.review.tables import Item, Round

_NAME_COOKIE, _SECRET_COOKIE = "shelftalk_rater", "shelftalk_secret"
_COOKIE_SECONDS = 90 * 24 * 3600
_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)

Text = Annotated[str, Form()]
routes = APIRouter()


def make_app(reviews: Reviews, *, links_only: bool) -> FastAPI:
    """Unless `links_only`, it answers on loopback alone and takes a rater's word for their name."""
    app = FastAPI(openapi_url=None)
    app.state.reviews, app.state.links_only = reviews, links_only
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
            return _go("/name")
        rater, tasks = _rater(request, session), open_tasks(session)
    return _go(f"/rate/{tasks[0]}") if len(tasks) == 1 else _page("rounds", rater=rater, tasks=tasks)


@routes.get("/name")
def ask_name(request: Request) -> Response:
    return _go("/") if request.app.state.links_only else _page("name", longest=LONGEST_NAME)


@routes.post("/name")
def take_name(request: Request, name: Text) -> Response:
    return _remember(request, _NAME_COOKIE, quote(rater_name(name), safe=""))


@routes.get("/join/{secret}")
def join(request: Request, secret: str) -> Response:
    with request.app.state.reviews.transaction() as session:
        rater = invited_rater(session, secret)
    if rater is None:
        raise HTTPException(403, "This link is not valid. Ask for a new one.")
    if request.app.state.links_only:
        return _remember(request, _SECRET_COOKIE, secret)
    return take_name(request, rater)


@routes.get("/rate/{task}")
def next_title(request: Request, task: str) -> Response:
    with request.app.state.reviews.transaction() as session:
        round_ = open_round(session, task)
        if round_ is None or not request.cookies.keys() & {_NAME_COOKIE, _SECRET_COOKIE}:
            return _go("/")
        return _title_page(request, round_, _rater(request, session))


@routes.post("/rate/{task}")
def save(
    request: Request,
    task: str,
    item: Text,
    score: Text,
    correction: Text = "",
    issues: Annotated[list[str] | None, Form()] = None,
) -> Response:
    with request.app.state.reviews.transaction() as session:
        rater = _rater(request, session)
        round_, found = _find(session, task, item)
        try:
            rate(found, rater, QUESTIONS[task].answer(found.title, score, " ".join(issues or []), correction))
        except InputError as error:
            return _title_page(request, round_, rater, found, correction, issues, f"Not saved: {error}.")
    return _go(f"/rate/{task}")


@routes.post("/undo/{task}")
def undo(request: Request, task: str, item: Text) -> Response:
    with request.app.state.reviews.transaction() as session:
        rater = _rater(request, session)
        round_, found = _find(session, task, item)
        rating = take_back(found, rater)
        entered = (rating.correction, rating.issues) if rating else ("", [])
        return _title_page(request, round_, rater, found, *entered)


def _rater(request: Request, session: Session) -> str:
    if request.app.state.links_only:
        rater = invited_rater(session, request.cookies.get(_SECRET_COOKIE, ""))
        if rater is None:
            raise HTTPException(403, "Open your personal link to rate titles. Whoever runs this review can make one.")
        return rater
    if _NAME_COOKIE not in request.cookies:
        raise HTTPException(403, "Give your name first.")
    return rater_name(unquote(request.cookies[_NAME_COOKIE]))


def _find(session: Session, task: str, code: str) -> tuple[Round, Item]:
    round_ = open_round(session, task)
    for item in round_.items if round_ else ():
        if round_ and item.code == code:
            return round_, item
    raise HTTPException(409, "Not saved: that title's round has closed. Your earlier ratings are kept.")


def _title_page(
    request: Request,
    round_: Round,
    rater: str,
    item: Item | None = None,
    correction: str = "",
    issues: list[str] | None = None,
    error: str = "",
) -> Response:
    done, waiting = rated_by(round_, rater), waiting_for(round_, rater)
    item = item or next(iter(waiting), None)
    return _page(
        "title" if item else "finished",
        400 if error else 200,
        task=round_.task,
        question=QUESTIONS[round_.task],
        rater=rater,
        can_rename=not request.app.state.links_only,
        item=item,
        last=done[-1] if done else None,
        done=len(done),
        total=len({*done, *waiting, item} - {None}),
        complete=progress(round_).complete,
        correction=correction,
        longest=LONGEST_CORRECTION,
        ticked=issues or [],
        error=error,
    )


def _page(name: str, status: int = 200, **values: Any) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(f"{name}.html").render(values), status)


def _message(status: int, text: str) -> Response:
    return _page("message", status, text=text)


def _go(path: str) -> Response:
    return RedirectResponse(path, 303)


def _remember(request: Request, cookie: str, value: str) -> Response:
    response = _go("/")
    response.set_cookie(cookie, value, _COOKIE_SECONDS, httponly=True, secure=request.url.scheme == "https")
    return response
