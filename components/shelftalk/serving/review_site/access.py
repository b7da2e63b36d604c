"""Who a visitor is: a rater, and perhaps an engineer. Also the routes by which they say so."""

import getpass
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy.orm import Session
from starlette.exceptions import HTTPException

from shelftalk.lifecycle.review.raters import LONGEST_NAME, find_invitation, rater_name
from shelftalk.serving.review_site.replies import redirect, render
from shelftalk.serving.review_site.site import ThisSite, site_of

_NAME_COOKIE = "shelftalk_rater"
_SECRET_COOKIE = "shelftalk_secret"
_COOKIE_SECONDS = 90 * 24 * 3600

routes = APIRouter()


def has_signed_in(request: Request) -> bool:
    """Whether the browser has sent a name, or a link's secret where links are required. It may not be valid."""
    return (_SECRET_COOKIE if site_of(request).links_only else _NAME_COOKIE) in request.cookies


def require_rater(request: Request, session: Session) -> str:
    if site_of(request).links_only:
        invitation = find_invitation(session, request.cookies.get(_SECRET_COOKIE, ""))
        if invitation is None:
            raise HTTPException(403, "Open your personal link to rate titles. Whoever runs this review can make one.")
        return invitation.rater
    if not has_signed_in(request):
        raise HTTPException(403, "Give your name first.")
    return rater_name(unquote(request.cookies[_NAME_COOKIE]))


def find_engineer(request: Request) -> str | None:
    """The visitor's name, if they may open the engineer's pages."""
    site = site_of(request)
    if not site.links_only:
        return _login_name()
    if not has_signed_in(request):
        return None
    with site.reviews.reading() as session:
        invitation = find_invitation(session, request.cookies[_SECRET_COOKIE])
    return invitation.rater if invitation and invitation.engineer else None


def require_engineer(request: Request) -> str:
    name: str | None = request.state.engineer
    if name is None:
        raise HTTPException(403, "This page needs an engineer's link. Whoever runs this site can make one.")
    return name


Engineer = Annotated[str, Depends(require_engineer)]


@routes.get("/name")
def ask_name(request: Request, site: ThisSite) -> Response:
    return redirect("/") if site.links_only else render(request, "name", longest=LONGEST_NAME)


@routes.post("/name")
def take_name(request: Request, name: Annotated[str, Form()]) -> Response:
    return _with_cookie(request, redirect("/"), _NAME_COOKIE, quote(rater_name(name), safe=""))


@routes.get("/join/{secret}")
def join(request: Request, site: ThisSite, secret: str) -> Response:
    with site.reviews.reading() as session:
        invitation = find_invitation(session, secret)
    if invitation is None:
        raise HTTPException(403, "This link is not valid. Ask for a new one.")
    first_page = redirect("/overview" if invitation.engineer else "/")
    if site.links_only:
        return _with_cookie(request, first_page, _SECRET_COOKIE, secret)
    return _with_cookie(request, first_page, _NAME_COOKIE, quote(invitation.rater, safe=""))


def _login_name() -> str:
    """As the commands record it."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "engineer"


def _with_cookie(request: Request, response: Response, cookie: str, value: str) -> Response:
    response.set_cookie(cookie, value, _COOKIE_SECONDS, httponly=True, secure=request.url.scheme == "https")
    return response
