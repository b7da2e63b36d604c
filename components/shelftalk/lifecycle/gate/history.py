"""The champions of one task, and the only way in which they change.

MLflow's aliases have no transactions. So a change is first recorded in the reviews database, and then applied to the
alias. One that a crash left in between is applied by the next command that looks.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.lifecycle.gate.description import CHOSEN_ELSEWHERE, describe_history
from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.loading.approval import Approval, find_approval, gated_elsewhere
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.lifecycle.review.champion_periods import Action, champion_periods
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.queries import ReviewQueries, events_of
from shelftalk.lifecycle.review.tables import Event, Round
from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.version import Version
from shelftalk.storage.workspace import Workspace

_REVIEW_TAGS: dict[str, str] = {Action.PROMOTED: "full", Action.PROVISIONAL: "provisional"}


class Champions:
    def __init__(self, task: Task, workspace: Workspace) -> None:
        self.task = task
        self.workspace = workspace
        self.tracker = Tracker(workspace)
        self.registry = Registry(self.tracker, task)
        self.reviews = Reviews(workspace)
        self.queries = ReviewQueries(workspace, task)

    @classmethod
    def of_trained(cls, task: Task, workspace: Workspace) -> Self:
        if workspace.has("mlflow"):
            champions = cls(task, workspace)
            if champions.registry.versions():
                return champions
        name = workspace.team.prefixed(task.model_name)
        registry = workspace.team.mlflow or workspace
        raise InputError(f"{name} has no version in {registry}: train one with `shelftalk run`")

    @contextmanager
    def locked(self) -> Iterator[Session]:
        """Inside, the alias and the history agree, and nobody else can change either or add a rating."""
        with self.workspace.lock("champion"):
            self._settle()
            with self.reviews.transaction() as session:
                yield session
            self._settle()

    def events(self, session: Session) -> list[Event]:
        return events_of(session, self.task)

    def current_period(self, session: Session) -> Event | None:
        """The event that made today's champion."""
        periods = champion_periods(self.events(session))
        return periods[-1] if periods else None

    def version(self, number: int) -> Version:
        if found := self.registry.get(number):
            return found
        raise InputError(f"version {number} of {self.registry.name} is no longer in the registry")

    def approval(self, champion: Model) -> Approval:
        """It runs the model, so no lock may be held."""
        assert champion.version
        return find_approval(champion, self.version(champion.version), TaskIndex(self.task, self.workspace))

    def writes_as_in(self, model: Model, round_: Round) -> bool:
        """Whether it writes all that the round's challenger did. It runs the model, so no lock may be held."""
        return not self.queries.round_outputs(round_.id).count_changed(model)

    def record(
        self,
        session: Session,
        action: Action,
        version: int | None,
        by: str,
        reason: str,
        round_id: int | None = None,
        best: int | None = None,
    ) -> Event:
        """Unless `best` is given, the best champion so far stays who it was."""
        period = self.current_period(session)
        best_so_far = period.best if period else None
        event = Event(
            task=self.task.name,
            action=action,
            version=version,
            previous=period.version if period else None,
            best=best or best_so_far,
            by=by,
            reason=reason,
            round_id=round_id,
        )
        session.add(event)
        return event

    def step_back(self, session: Session, by: str, reason: str, round_id: int | None = None) -> Event:
        """Ends the champion's period. The champion before returns, if there is one and it is still registered."""
        earlier = self._earlier_period(session)
        restored = self.registry.get(earlier.version) if earlier else None
        event = self.record(session, Action.ROLLED_BACK, restored.number if restored else None, by, reason, round_id)
        if earlier and (refusal := self._refusal_since(session, earlier)):
            event.applied = True  # the alias passes over it
            return self.step_back(session, by, f"provisional, and refused by round {refusal.id}", round_id)
        return event

    def roll_back(self, by: str, reason: str) -> Version:
        with self.locked() as session:
            earlier = self._earlier_period(session)
            if earlier is None or earlier.version is None:
                raise InputError(f"{self.registry.name} has no earlier champion to go back to")
            version = self.version(earlier.version)
            if refusal := self._refusal_since(session, earlier):
                raise InputError(
                    f"{version.name} passed only a trial, and round {refusal.id} has refused it since. "
                    f"To use it all the same: `promote --override REASON --model {version.number}`"
                )
            self.step_back(session, by, reason)
        return version

    def _earlier_period(self, session: Session) -> Event | None:
        """The event that made the champion before today's."""
        periods = champion_periods(self.events(session))
        return periods[-2] if len(periods) > 1 else None

    def _refusal_since(self, session: Session, period: Event) -> Round | None:
        """The full round that outweighs the trial which began this period."""
        if period.action != Action.PROVISIONAL:
            return None
        query = select(Round).where(
            Round.task == self.task.name,
            Round.outcome == RoundOutcome.REFUSED,
            Round.trial.is_(False),
            Round.closed_at > period.at,
        )
        for round_ in session.scalars(query):
            if round_.versions["challenger"] == period.version:
                return round_
        return None

    def _settle(self) -> None:
        """Makes the alias and the history agree."""
        with self.reviews.transaction() as session:
            applied_before = sum(event.applied for event in self.events(session))
            self._apply_last_event(session)
            self._record_move_by_hand(session)
            has_moved = sum(event.applied for event in self.events(session)) > applied_before
        if has_moved:
            describe_history(self.tracker, self.task, self.reviews)

    def _apply_last_event(self, session: Session) -> None:
        events = self.events(session)
        if not events or events[-1].applied:
            return
        period = self.current_period(session)
        version = self.registry.get(events[-1].version)
        review = _REVIEW_TAGS.get(period.action, "override") if period else ""
        self.registry.set_champion(version.number if version else None, review)
        events[-1].applied = True

    def _record_move_by_hand(self, session: Session) -> None:
        period = self.current_period(session)
        recorded = period.version if period else None
        alias = self.registry.aliases().get("champion")
        if alias != recorded:
            version = self.registry.get(alias)
            elsewhere = version and gated_elsewhere(version, self.workspace)
            reason = CHOSEN_ELSEWHERE if elsewhere else "the alias was changed in MLflow"
            event = self.record(session, Action.BY_HAND, alias, "unknown", reason)
            event.applied = True
