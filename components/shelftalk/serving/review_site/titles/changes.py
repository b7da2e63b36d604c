"""The routes by which the Titles page pins, unpins and takes back. Each answers with JSON that holds the row's HTML."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.current_titles.browsing import END
from shelftalk.lifecycle.current_titles.copies import Copy, current_copies
from shelftalk.lifecycle.current_titles.editing import NewerPinError
from shelftalk.lifecycle.current_titles.titles import UnreadableIndexError, Written
from shelftalk.lifecycle.review.pinning import FailedCheckError, check_pin
from shelftalk.serving.review_site.access import Engineer
from shelftalk.serving.review_site.replies import render
from shelftalk.serving.review_site.titles.page import row_constants
from shelftalk.serving.review_site.titles.rows import OpenOutput
from shelftalk.serving.review_site.titles.state import WRITING_TASKS, State, TitlesState
from shelftalk.text.clean import one_line

routes = APIRouter()


class RowForm(BaseModel):
    """One row, as a tab shows it."""

    task: str
    output: str  # the name of its copy, which no other output has
    number: int = Field(ge=0, le=END)
    source: str
    seen: str = ""  # the stamp of its pins


class PinForm(RowForm):
    title: str = ""
    reason: str = ""  # to overrule the fact check
    is_full: bool = False  # the engineer's word for a title that may have been shortened


class UndoForm(RowForm):
    ticket: str


Change = Callable[[OpenOutput, Written], str]  # it gives a ticket to undo it with, or an empty one


@routes.post("/pin")
def pin(request: Request, state: State, engineer: Engineer, form: Annotated[PinForm, Form()]) -> Response:
    def change(output: OpenOutput, written: Written) -> str:
        if written.status == "rejected":
            raise InputError(f"the product is rejected, so it can have no title: {written.reason}")
        shown = output.show(written)
        if shown.stamp != form.seen:  # before the check, whose faults would be about a row that is out of date
            raise NewerPinError
        if shown.may_be_shortened and not form.is_full:
            raise InputError("this title may have been shortened. Write it in full, and tick the box to say so")
        force = one_line(form.reason) or None
        checked = check_pin(output.titles.task, written.rows, form.title, output.lexicon, by=engineer, force=force)
        return state.editor.pin(written, form.seen, checked)

    return _answer(request, state, form, change)


@routes.post("/unpin")
def unpin(request: Request, state: State, form: Annotated[RowForm, Form()]) -> Response:
    def change(output: OpenOutput, written: Written) -> str:
        return state.editor.unpin(output.titles.task, written, form.seen)

    return _answer(request, state, form, change)


@routes.post("/undo")
def undo(request: Request, state: State, form: Annotated[UndoForm, Form()]) -> Response:
    def change(_: OpenOutput, written: Written) -> str:
        state.editor.undo(written, form.ticket)
        return ""

    return _answer(request, state, form, change)


@routes.get("/row")
def row(request: Request, state: State, form: Annotated[RowForm, Query()]) -> Response:
    """For a row that shares its source, and so its pin, with one that was changed."""
    return _answer(request, state, form, lambda *_: "")


def _answer(request: Request, state: TitlesState, form: RowForm, change: Change) -> Response:
    try:
        copy = _current_copy(state, form)
        with state.open(copy) as output:
            written = _find_row(output, form)
            ticket = change(output, written)
        return JSONResponse({"ticket": ticket, **_as_it_stands(request, state, copy, form)})
    except NewerPinError as error:
        return _refuse(409, error, **_as_it_stands(request, state, copy, form))
    except FailedCheckError as error:
        return _refuse(422, f"{error.faults}. If the title is right, give a reason", needs_reason=True)
    except InputError as error:
        return _refuse(400, error)
    except UnreadableIndexError:
        return _refuse(409, "the index of these titles is gone. Reload the page")


def _refuse(status: int, reason: object, **more: Any) -> Response:
    return JSONResponse({"error": f"Not saved: {reason}.", **more}, status)


def _current_copy(state: TitlesState, form: RowForm) -> Copy:
    copies = current_copies(state.site.workspace, form.task) if form.task in WRITING_TASKS else []
    for copy in copies:
        if copy.name == form.output:
            return copy
    raise InputError("newer titles have taken the place of these. Reload the page to see them")


def _find_row(output: OpenOutput, form: RowForm) -> Written:
    written = output.titles.get(form.number)
    if written is None or written.source != form.source:
        raise InputError("this product is no longer shown, as a review round may have opened. Reload the page")
    return written


def _as_it_stands(request: Request, state: TitlesState, copy: Copy, form: RowForm) -> dict[str, Any]:
    with state.open(copy) as output:
        shown = output.show(_find_row(output, form))
        pinned = output.titles.count_statuses()["pinned"]
    html = render(request, "titles_row", row=shown, **row_constants(copy))
    return {"row": bytes(html.body).decode(), "pinned": pinned}
