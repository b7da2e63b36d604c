"""The routes of the Overview page, and of the pages of closed rounds behind it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.exceptions import HTTPException

from shelftalk.lifecycle.overview.closed_rounds import read_closed_rounds
from shelftalk.lifecycle.overview.open_rounds import read_open_rounds
from shelftalk.lifecycle.overview.registry_state import RegistryState
from shelftalk.lifecycle.overview.tasks import read_tasks
from shelftalk.lifecycle.overview.verdicts import read_verdict
from shelftalk.serving.review_site.mlflow_links import MlflowLinks
from shelftalk.serving.review_site.replies import render
from shelftalk.serving.review_site.site import Site, ThisSite

_ROUNDS_ON_THE_OVERVIEW = 8
_ROUNDS_ON_A_PAGE = 50
_LARGEST_ID = 2**31 - 1  # that a database takes

routes = APIRouter()


@routes.get("")
def overview(request: Request, site: ThisSite) -> Response:
    reading = site.registry.latest()
    with site.reviews.reading() as session:
        open_rounds = read_open_rounds(session)
        closed = read_closed_rounds(session)
        tasks = read_tasks(session, reading.value, open_rounds, closed)
        verdicts = [read_verdict(session, each.last_judged) for each in tasks if each.last_judged]
    return render(
        request,
        "overview",
        workspace=site.workspace,
        reading=reading,
        mlflow=_links(site, reading.value),
        tasks=tasks,
        open_rounds=open_rounds,
        verdicts=verdicts,
        closed=closed[:_ROUNDS_ON_THE_OVERVIEW],
        closed_count=len(closed),
    )


@routes.get("/rounds")
def closed_rounds(request: Request, site: ThisSite, before: Annotated[int, Query(ge=1)] = _LARGEST_ID) -> Response:
    with site.reviews.reading() as session:
        closed = [round_ for round_ in read_closed_rounds(session) if round_.id < before]
    return render(request, "closed_rounds", closed=closed[:_ROUNDS_ON_A_PAGE], has_more=len(closed) > _ROUNDS_ON_A_PAGE)


@routes.get("/rounds/{round_id}")
def closed_round(request: Request, site: ThisSite, round_id: int) -> Response:
    with site.reviews.reading() as session:
        verdict = read_verdict(session, round_id) if 0 < round_id <= _LARGEST_ID else None
    if verdict is None:
        raise HTTPException(404, f"There is no closed round {round_id}. An open round is shown once it has closed.")
    return render(request, "closed_round", verdict=verdict)


def _links(site: Site, registry: RegistryState | None) -> MlflowLinks | None:
    """None unless a server is known to show the store."""
    if site.mlflow_address and registry and registry.experiment_id:
        return MlflowLinks(site.mlflow_address, registry.experiment_id, site.workspace.team)
    return None
