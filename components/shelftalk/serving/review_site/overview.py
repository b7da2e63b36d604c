"""The route of the Overview page."""

from fastapi import APIRouter, Request, Response

from shelftalk.serving.review_site.replies import render

routes = APIRouter()


@routes.get("")
def overview(request: Request) -> Response:
    return render(request, "overview")
