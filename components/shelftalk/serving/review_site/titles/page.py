"""The route that shows the Titles page."""

from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from shelftalk.common.errors import InputError
from shelftalk.common.settings import unknown
from shelftalk.core.results import Status
from shelftalk.data.rows import MAX_CHARACTERS
from shelftalk.inference.doubts import UNSURE_BELOW
from shelftalk.lifecycle.current_titles.browsing import END, Browser, Selection, View
from shelftalk.lifecycle.current_titles.copies import Command, Copy, current_copies
from shelftalk.lifecycle.current_titles.indexes import Build
from shelftalk.lifecycle.current_titles.search import LONGEST_QUERY
from shelftalk.lifecycle.current_titles.titles import UnreadableIndexError
from shelftalk.serving.review_site.replies import render
from shelftalk.serving.review_site.titles.state import WRITING_TASKS, State, TitlesState

_SECONDS_TO_WAIT = 2  # for an index. A small one is then there, and its progress is never shown.

routes = APIRouter()


class Address(BaseModel):
    """What the page's address asks for."""

    task: str = ""
    output: Command | Literal[""] = ""
    view: View = "unsure"
    q: str = ""
    status: Status | Literal["", "unpinned"] = ""
    after: int = Field(default=0, ge=0, le=END)
    before: int = Field(default=0, ge=0, le=END)

    def link(self, **changes: Any) -> str:
        """To the first page, unless the changes name another."""
        changed = self.model_copy(update={"after": 0, "before": 0} | changes)
        return f"/titles?{urlencode(changed.model_dump(exclude_defaults=True))}"


@routes.get("")
def titles_page(request: Request, state: State, address: Annotated[Address, Query()]) -> Response:
    if address.task and address.task not in WRITING_TASKS:
        raise InputError(unknown("task with titles", address.task, WRITING_TASKS))
    if len(address.q) > LONGEST_QUERY:
        raise InputError(f"a search may have {LONGEST_QUERY} characters")
    workspace = state.site.workspace
    tasks = [address.task] if address.task else list(WRITING_TASKS)
    found = [copy for task in tasks for copy in current_copies(workspace, task)]
    copy = _choose(found, address.output)
    address.task = copy.task if copy else tasks[0]
    address.q = address.q.strip()
    frame: dict[str, Any] = {
        "address": address,
        "tasks": WRITING_TASKS,
        "copies": [each for each in found if each.task == address.task],
        "copy": copy,
    }
    if copy is None:
        return render(request, "titles_none", workspace=workspace, **frame)

    address.output = copy.command  # so that the page's links stay with it when another command writes titles
    build = state.indexes.prepare(copy, _SECONDS_TO_WAIT)
    if build is None:
        try:
            return render(request, "titles", **frame, **_content(state, copy, address))
        except UnreadableIndexError as error:
            state.indexes.discard(copy)
            build = Build(error=str(error))
    return render(request, "titles_building", 500 if build.error else 200, build=build, **frame)


def _choose(copies: list[Copy], command: str) -> Copy | None:
    """The newest of that command, or else the newest of all."""
    return max(copies, key=lambda copy: (copy.command == command, copy.written_at), default=None)


def _content(state: TitlesState, copy: Copy, address: Address) -> dict[str, Any]:
    with state.open(copy) as output:
        titles = output.titles
        browser = Browser(titles, Selection(address.view, address.q, address.status))
        page = browser.page(after=address.after, before=address.before)
        return {
            "heading": titles.heading,
            "page": page,
            "rows": [output.show(written) for written in map(titles.get, page.numbers) if written],
            "statuses": titles.count_statuses(),
            "hidden": titles.count_hidden(),
            "longest_query": LONGEST_QUERY,
            "end": END,
            **row_constants(copy),
        }


def row_constants(copy: Copy) -> dict[str, Any]:
    """What the template of a row needs, apart from the row."""
    task = WRITING_TASKS[copy.task]
    return {
        "has_listings": task.item_kind.has_listings,
        "longest_title": MAX_CHARACTERS[task.label],
        # Only a confidence that is a chance can be held against a fixed limit.
        "unsure_below": UNSURE_BELOW if task.metrics.calibrated_to else 0,
    }
