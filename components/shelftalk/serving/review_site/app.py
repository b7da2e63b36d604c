"""The site: its pages, and what stands before all of them."""

from collections.abc import Awaitable, Callable

from fastapi import Depends, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from shelftalk.common.errors import InputError, OutageError
from shelftalk.common.progress import tell
from shelftalk.serving.review_site import access, overview, rating
from shelftalk.serving.review_site.guards import HEADERS, refusal
from shelftalk.serving.review_site.replies import message
from shelftalk.serving.review_site.site import Site, site_of
from shelftalk.serving.review_site.titles import changes as titles_changes
from shelftalk.serving.review_site.titles import page as titles_page
from shelftalk.serving.review_site.titles.state import TitlesState
from shelftalk.storage.outage import raise_outage

Answer = Callable[[Request], Awaitable[Response]]


def make_app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.include_router(access.routes)
    app.include_router(rating.routes)
    engineers_only = [Depends(access.require_engineer)]
    app.include_router(overview.routes, prefix="/overview", dependencies=engineers_only)
    app.state.titles = TitlesState(site)
    app.include_router(titles_page.routes, prefix="/titles", dependencies=engineers_only)
    app.include_router(titles_changes.routes, prefix="/titles", dependencies=engineers_only)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    app.middleware("http")(_guard)
    app.exception_handler(HTTPException)(lambda request, error: message(request, error.status_code, error.detail))
    app.exception_handler(InputError)(_refuse_input)
    app.exception_handler(RequestValidationError)(_refuse_form)
    return app


async def _guard(request: Request, answer: Answer) -> Response:
    request.state.engineer = None
    if refused := refusal(request, site_of(request).links_only):
        response = message(request, *refused)
    else:
        try:
            response = await _answer_or_raise_outage(request, answer)
        except OutageError as outage:
            tell(f"A page was not served: {outage}")  # not on the page, as it may name the team's servers
            response = message(request, 503, "The store cannot be reached. Try again in a moment.")
    response.headers.update(HEADERS)
    return response


async def _answer_or_raise_outage(request: Request, answer: Answer) -> Response:
    try:
        request.state.engineer = await run_in_threadpool(access.find_engineer, request)
        return await answer(request)
    except Exception as error:
        await run_in_threadpool(raise_outage, error, site_of(request).workspace.team)
        raise


def _refuse_input(request: Request, error: InputError) -> Response:
    outcome = "Not saved" if request.method == "POST" else "Not shown"
    return message(request, 400, f"{outcome}: {error}.")


def _refuse_form(request: Request, error: RequestValidationError) -> Response:
    reason = "the form was incomplete" if request.method == "POST" else "a part of the address is not valid"
    return _refuse_input(request, InputError(reason))
