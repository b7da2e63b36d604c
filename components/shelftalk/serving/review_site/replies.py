"""The kinds of reply that the site gives: a page, a message or a redirect."""

from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
_TEMPLATES.filters["number"] = "{:,}".format
_TEMPLATES.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}"
_TEMPLATES.filters["moment"] = "{:%Y-%m-%d %H:%M} UTC".format


def render(request: Request, name: str, status: int = 200, **values: Any) -> Response:
    """Every template also gets `engineer`, which is the visitor's name if they are one, and the path's first part."""
    template = _TEMPLATES.get_template(f"{name}.html")
    section, _, _ = request.scope["path"].lstrip("/").partition("/")
    return HTMLResponse(template.render(values, engineer=request.state.engineer, section=section), status)


def message(request: Request, status: int, text: str) -> Response:
    return render(request, "message", status, text=text)


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)
