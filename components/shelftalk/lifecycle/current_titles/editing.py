"""Pinning and unpinning a row of an output, and taking that back. No change overwrites a pin that was not seen."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import inspect
from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.lifecycle.current_titles.decisions import pins_of, stamp, waiting_for
from shelftalk.lifecycle.current_titles.titles import Written
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.pinning import CheckedPin
from shelftalk.lifecycle.review.tables import Base, Pin, WaitingCorrection

_CHANGES_KEPT = 1_000


class NewerPinError(InputError):
    def __init__(self) -> None:
        super().__init__("this product's pin was changed meanwhile, and is shown as it now stands")


@dataclass
class _Change:
    """What it takes to put a product back as it was."""

    task: Task
    written: Written
    pins: list[dict[str, Any]]
    dismissed: list[dict[str, Any]] = field(default_factory=list)  # the corrections that waited
    stamp: str = ""  # of the pins that it left behind


class Editor:
    """Each change needs `seen`, the `stamp` of the pins that its author saw. It gives a ticket for `undo`."""

    def __init__(self, reviews: Reviews) -> None:
        self._reviews = reviews
        self._changes: dict[str, _Change] = {}  # by their tickets, the oldest first
        self._lock = threading.Lock()

    def pin(self, written: Written, seen: str, checked: CheckedPin) -> str:
        task = checked.task
        with self._if_unchanged(task, written, seen) as (session, pins):
            change = _Change(task, written, [_cells(pin) for pin in pins])
            change.dismissed = [_cells(each) for each in waiting_for(session, task, written.key, written.source)]
            checked.store(session)
            change.stamp = stamp(pins_of(session, task, written.sources))
        return self._keep(change)

    def unpin(self, task: Task, written: Written, seen: str) -> str:
        """By its source and not by its id, which another file may give to another product."""
        with self._if_unchanged(task, written, seen) as (session, pins):
            if not pins:
                raise InputError("this title is not pinned")
            change = _Change(task, written, [_cells(pin) for pin in pins], stamp=stamp([]))
            for pin in pins:
                session.delete(pin)
        return self._keep(change)

    def undo(self, written: Written, ticket: str) -> None:
        change = self._changes.get(ticket)
        if change is None or change.written != written:
            raise InputError("the site no longer knows that change, so unpin or correct the title instead")
        with self._if_unchanged(change.task, written, change.stamp) as (session, pins):
            for pin in pins:
                session.delete(pin)
            session.flush()
            session.add_all(Pin(**cells) for cells in change.pins)
            session.add_all(WaitingCorrection(**cells) for cells in change.dismissed)
        with self._lock:
            self._changes.pop(ticket, None)

    @contextmanager
    def _if_unchanged(self, task: Task, written: Written, seen: str) -> Iterator[tuple[Session, list[Pin]]]:
        with self._reviews.transaction() as session:
            pins = pins_of(session, task, written.sources)
            if stamp(pins) != seen:
                raise NewerPinError
            yield session, pins

    def _keep(self, change: _Change) -> str:
        ticket = secrets.token_hex()
        with self._lock:
            self._changes[ticket] = change
            if len(self._changes) > _CHANGES_KEPT:
                del self._changes[next(iter(self._changes))]
        return ticket


def _cells(record: Base) -> dict[str, Any]:
    """Without its id, which the database may give to another record once this one is deleted."""
    columns = inspect(type(record)).column_attrs
    return {column.key: getattr(record, column.key) for column in columns if column.key != "id"}
