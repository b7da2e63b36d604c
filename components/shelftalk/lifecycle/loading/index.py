"""All that loading a model needs from the databases.

MLflow and SQLAlchemy take seconds to import. So they are imported only when the workspace's index has no answer.
"""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from shelftalk.common.errors import OutageError
from shelftalk.core.task import Task
from shelftalk.lifecycle.review.champion_periods import Action, champion_periods
from shelftalk.lifecycle.review.outputs import RoundOutputs
from shelftalk.registry.version import RegisteredModel
from shelftalk.storage.index import IndexedQuery
from shelftalk.storage.pairing import OWN, check_pairing
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS

if TYPE_CHECKING:
    from shelftalk.lifecycle.review.queries import ReviewQueries


class StoredEvent(NamedTuple):
    """The columns of an `Event` that tell how a version became the champion."""

    action: str
    version: int | None
    round_id: int | None
    applied: bool


class TaskIndex:
    """Its answers are always the databases' own. It creates no database, so an empty workspace stays empty."""

    def __init__(self, task: Task, workspace: Workspace) -> None:
        self._task = task
        self.workspace = workspace
        self._had_registry = False
        name = task.name
        self._versions = IndexedQuery(workspace, "mlflow", f"{name}-versions", RegisteredModel, self._read_versions)
        self._pins = IndexedQuery(workspace, "reviews", f"{name}-pins", dict[str, str], self._read_pins)
        self._events = IndexedQuery(workspace, "reviews", f"{name}-events", list[StoredEvent], self._read_events)
        self._round = IndexedQuery(workspace, "reviews", f"{name}-round", RoundOutputs, self._read_round)

    def registered(self) -> RegisteredModel:
        if not self.workspace.is_remote("mlflow"):  # a remote one is checked as it is read
            check_pairing(self.workspace, OWN)
        if self.workspace.has("mlflow"):
            self._had_registry = True
            return self._versions.answer()
        if self._had_registry:  # a server must not take this for a workspace with nothing trained
            raise OutageError(f"{self.workspace.file('mlflow')} is gone")
        return RegisteredModel()

    def pins(self) -> dict[str, str]:
        """People's own titles, by the digest of their source."""
        return self._pins.answer() if self.workspace.has("reviews") else {}

    def promotion_of(self, champion: int) -> StoredEvent | None:
        """None if the gate did not make it the champion."""
        events = self._events.answer() if self.workspace.has("reviews") else []
        if events and not events[-1].applied and events[-1].version != champion:
            events = events[:-1]  # the alias is about to move, or a crash kept it from moving
        periods = champion_periods(events)
        if periods and periods[-1].version == champion and periods[-1].action != Action.BY_HAND:
            return periods[-1]
        return None

    def round_outputs(self, round_id: int) -> RoundOutputs:
        return self._round.answer(round_id)

    def update(self) -> None:
        """Asks all that loading a model would."""
        self.pins()
        champion = self.registered().champion
        promotion = self.promotion_of(champion.number) if champion else None
        if promotion and promotion.round_id:
            self.round_outputs(promotion.round_id)

    def _read_versions(self) -> RegisteredModel:
        from shelftalk.registry.client import read_registered_model

        return read_registered_model(self.workspace, self._task)

    def _read_pins(self) -> dict[str, str]:
        return self._queries.pins()

    def _read_events(self) -> list[StoredEvent]:
        events = self._queries.events()
        return [StoredEvent(event.action, event.version, event.round_id, event.applied) for event in events]

    def _read_round(self, round_id: int) -> RoundOutputs:
        return self._queries.round_outputs(round_id)

    @property
    def _queries(self) -> "ReviewQueries":
        """Opened anew each time, as a restored database may need a migration."""
        from shelftalk.lifecycle.review.queries import ReviewQueries

        return ReviewQueries(self.workspace, self._task)


def update_index(workspace: Workspace) -> None:
    """After a change, so that the next command starts quickly. A remote registry has no index."""
    if workspace.is_remote("mlflow"):
        return
    for task in TASKS.values():
        # The work is done, and must not fail for a cache. A command that needs the answer reports the error.
        with suppress(Exception):
            TaskIndex(task, workspace).update()
