"""What serving needs from the reviews database. SQLAlchemy takes half a second to import, so it is plain SQL."""

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from shelftalk.core.task import Task
from shelftalk.lifecycle.review.outputs import RoundOutputs
from shelftalk.storage.workspace import Workspace

if TYPE_CHECKING:
    from shelftalk.lifecycle.review.database import Reviews

REVIEWS_FORMAT = "2"  # the newest migration


class StoredEvent(NamedTuple):
    action: str
    version: int | None
    round_id: int | None
    applied: bool


class ReviewQueries:
    """Not for use inside a transaction of `Reviews`, whose lock it may wait for."""

    def __init__(self, workspace: Workspace, task: Task) -> None:
        self._workspace = workspace
        self._task = task

    def pins(self) -> dict[str, str]:
        """People's own titles, by the digest of their source."""
        return dict(self._select("SELECT source_digest, title FROM pins WHERE task = ?", self._task.name))

    def events(self) -> list[StoredEvent]:
        query = "SELECT action, version, round_id, applied FROM events WHERE task = ? ORDER BY id"
        return [StoredEvent(*row) for row in self._select(query, self._task.name)]

    def round_outputs(self, round_id: int) -> RoundOutputs:
        query = 'SELECT CAST("rows" AS TEXT), CAST(outputs AS TEXT) FROM products WHERE round_id = ? ORDER BY id'
        found = self._select(query, round_id)
        return RoundOutputs(
            products=[json.loads(rows) for rows, _ in found],
            outputs=[json.loads(outputs)["challenger"] for _, outputs in found],
        )

    def _select(self, query: str, *values: Any) -> list[Any]:
        if not self._workspace.has("reviews"):
            return []
        if not self._workspace.team.database and self._is_migrated():
            return self._workspace.select("reviews", query, *values)
        placeholder = "%s" if self._workspace.team.database else "?"
        with self._reviews.transaction() as session:
            return [tuple(row) for row in session.connection().exec_driver_sql(query.replace("?", placeholder), values)]

    def _is_migrated(self) -> bool:
        select = self._workspace.select
        begun = select("reviews", "SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'")
        return bool(begun) and select("reviews", "SELECT * FROM alembic_version") == [(REVIEWS_FORMAT,)]

    @cached_property
    def _reviews(self) -> "Reviews":
        from shelftalk.lifecycle.review.database import Reviews

        return Reviews(self._workspace)
